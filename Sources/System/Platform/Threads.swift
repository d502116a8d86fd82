import Basics
import CPlatform

/// A thread for work that blocks, which must stay off Swift's cooperative pool.
package final class Worker: Sendable {
  private final class Job {
    let body: @Sendable () -> Void
    init(_ body: @escaping @Sendable () -> Void) { self.body = body }
  }

  private let ended = Channel<Bool>()

  /// One that `yieldsToOthers` leaves a core to the thread that everything waits for.
  package init(yieldsToOthers: Bool = false, _ body: @escaping @Sendable () -> Void) throws {
    let job = Unmanaged.passRetained(
      Job { [ended] in
        if yieldsToOthers { hn_lower_thread_priority() }
        body()
        ended.close()
      })
    #if canImport(Darwin)
      var thread: pthread_t?
    #else
      var thread = pthread_t()
    #endif
    let code = pthread_create(
      &thread, nil,
      { argument in
        pthread_detach(pthread_self())
        let pointer: UnsafeMutableRawPointer? = argument
        if let pointer { Unmanaged<Job>.fromOpaque(pointer).takeRetainedValue().body() }
        return nil
      }, job.toOpaque())
    guard code == 0 else {
      job.release()
      throw Failure.system("cannot start a thread", code: code)
    }
  }

  package func join() {
    _ = ended.receive()
  }
}

/// A piece of work on another thread, whose result is wanted later.
package struct Errand<Value: Sendable> {
  private let worker: Worker
  private let outcome = Locked<Result<Value, any Error>>(.failure(Failure("the work has not ended")))

  package init(yieldsToOthers: Bool = false, _ work: @escaping @Sendable () throws -> Value) throws {
    worker = try Worker(yieldsToOthers: yieldsToOthers) { [outcome] in
      let result = Result(catching: work)
      outcome.withLock { $0 = result }
    }
  }

  package func join() { worker.join() }

  /// Waits for it.
  package func result() throws -> Value {
    join()
    return try outcome.withLock { $0 }.get()
  }
}

extension Array where Element: Sendable {
  /// Like `map`, on this thread and others. Of several errors, the earliest element's is thrown.
  package func map<Output: Sendable>(
    onThreads threadCount: Int, _ transform: @escaping @Sendable (Element) throws -> Output
  ) throws -> [Output] {
    guard count > 1 else { return try map(transform) }
    let waiting = Locked(indices)
    let results = Channel<(index: Int, output: Result<Output, any Error>)>()
    let work: @Sendable () -> Void = {
      while let index = waiting.withLock({ $0.popFirst() }) {
        results.send((index, Result { try transform(self[index]) }))
      }
    }
    let helpers = try (1..<Swift.min(threadCount, count)).map { _ in try Worker(work) }
    work()
    for helper in helpers { helper.join() }
    return try results.receiveAll().sorted { $0.index < $1.index }.map { try $0.output.get() }
  }
}

/// A queue between threads. It is `@unchecked Sendable` because `mutex` guards all of its state.
package final class Channel<Element: Sendable>: @unchecked Sendable {
  private let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
  private let changed = UnsafeMutablePointer<pthread_cond_t>.allocate(capacity: 1)
  private let capacity: Int
  private var elements: [Element] = []
  private var closed = false

  package init(capacity: Int = .max) {
    self.capacity = capacity
    pthread_mutex_init(mutex, nil)
    pthread_cond_init(changed, nil)
  }

  deinit {
    pthread_cond_destroy(changed)
    pthread_mutex_destroy(mutex)
    changed.deallocate()
    mutex.deallocate()
  }

  package var isClosed: Bool { locked { closed } }

  /// Waits for room, then adds `element`. Returns false if the channel is closed.
  @discardableResult package func send(_ element: Element) -> Bool {
    changing {
      while elements.count >= capacity, !closed { pthread_cond_wait(changed, mutex) }
      if !closed { elements.append(element) }
      return !closed
    }
  }

  /// Waits until all that was sent has been received, or the channel is closed.
  package func waitUntilEmpty() {
    locked { while !elements.isEmpty, !closed { pthread_cond_wait(changed, mutex) } }
  }

  /// Waits for the next element. Returns nil once the channel is closed and empty.
  package func receive() -> Element? {
    changing {
      while elements.isEmpty, !closed { pthread_cond_wait(changed, mutex) }
      return elements.isEmpty ? nil : elements.removeFirst()
    }
  }

  /// Takes all that has arrived, first waiting up to `seconds` if that is nothing.
  package func receiveAll(waiting seconds: Double = 0) -> [Element] {
    changing {
      if elements.isEmpty, !closed, seconds > 0 {
        let end = epochMilliseconds() + Int(seconds * 1000) + 1
        var deadline = timespec(tv_sec: end / 1000, tv_nsec: end % 1000 * 1_000_000)
        pthread_cond_timedwait(changed, mutex, &deadline)
      }
      defer { elements = [] }
      return elements
    }
  }

  package func close() {
    changing { closed = true }
  }

  private func locked<Result>(_ body: () -> Result) -> Result {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    return body()
  }

  private func changing<Result>(_ body: () -> Result) -> Result {
    defer { pthread_cond_broadcast(changed) }
    return locked(body)
  }
}

/// A pipe that no child inherits by accident.
package func makePipe() throws -> (readingEnd: Int32, writingEnd: Int32) {
  var ends: [Int32] = [-1, -1]
  guard pipe(&ends) == 0 else { throw Failure.system("cannot make a pipe") }
  for end in ends { _ = fcntl(end, F_SETFD, FD_CLOEXEC) }
  return (ends[0], ends[1])
}

/// A pipe that never blocks, through which one thread wakes another from `poll`.
package func makeWakePipe() throws -> (readingEnd: Int32, writingEnd: Int32) {
  let pipe = try makePipe()
  for end in [pipe.readingEnd, pipe.writingEnd] { _ = fcntl(end, F_SETFL, O_NONBLOCK) }
  return pipe
}
