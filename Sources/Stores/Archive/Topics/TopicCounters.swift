import Platform
import SearchText

/// Shares the counting of threads among the cores, each of which has a counter of its own.
final class TopicCounters: Sendable {
  private let shares: [String: Double]
  private let idle = Locked<[TopicCounter]>([])
  private let coreCount: Int

  init(shares: [String: Double], sparingCores: Int = 0) {
    self.shares = shares
    coreCount = max(1, CurrentProcess.usefulThreadCount - sparingCores)
  }

  /// The outputs are in no order.
  func map<Thread: Sendable, Output: Sendable>(
    _ threads: [Thread], _ transform: @escaping @Sendable (Thread, inout TopicCounter, Stemmer) -> Output
  ) throws -> [Output] {
    let waiting = Locked(threads.indices)
    let parts = try [Int](0..<min(coreCount, threads.count)).map(onThreads: coreCount) { [self] _ in
      var counter = idle.withLock { $0.popLast() } ?? TopicCounter(shares: shares)
      let stemmer = Stemmer()
      var outputs: [Output] = []
      while let place = waiting.withLock({ $0.popFirst() }) {
        outputs.append(transform(threads[place], &counter, stemmer))
      }
      idle.withLock { $0.append(counter) }
      return outputs
    }
    return parts.flatMap(\.self)
  }
}
