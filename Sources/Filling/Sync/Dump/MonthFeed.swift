import Archive
import Basics
import HackerNews
import Import
import Platform

/// Gets months ready for the writer: one thread downloads, and another converts, parses and folds.
final class MonthFeed: Sendable {
  /// A month's messages are a sample, batches and an end. A failure takes the place of all that are left.
  enum Message: Sendable {
    case sample([Item])
    case batch([Arrival])
    case end
    case failure(any Error)
  }

  private struct Unwanted: Error {}

  static let monthsOnDisk = 3
  private static let sampleSize = 10

  private let source: any DumpSource
  private let highestId: Int
  /// An element for each month that is on disk, so that the next one waits.
  private let onDisk = Channel<Bool>(capacity: monthsOnDisk)
  private let downloads = Channel<(month: DumpMonth, outcome: Result<Void, any Error>)>()
  private let messages = Channel<Message>(capacity: 1)
  private let unwanted = Locked<DumpMonth?>(nil)
  private let workers = Locked<[Worker]>([])

  /// Ids above `highestId` are left out, as the site has none.
  init(_ months: [DumpMonth], from source: any DumpSource, highestId: Int) throws {
    self.source = source
    self.highestId = highestId
    for work in [{ self.download(months) }, { self.prepareAll() }] as [@Sendable () -> Void] {
      let worker = try Worker(yieldsToOthers: true, work)
      workers.withLock { $0.append(worker) }
    }
  }

  /// Nil if none has come in a moment.
  func nextMessage() -> Message? { messages.receiveAll(waiting: 0.1).first }

  /// Brings the month's end sooner. Batches may still come before it.
  func abandon(_ month: DumpMonth) { unwanted.withLock { $0 = month } }

  /// To be called once for each month, in order. It makes room for another.
  func release(_ month: DumpMonth) {
    source.discard(month)
    _ = onDisk.receive()
  }

  func stop() {
    onDisk.close()
    downloads.close()
    messages.close()
    for worker in workers.withLock({ $0 }) { worker.join() }
  }

  private func download(_ months: [DumpMonth]) {
    for month in months where onDisk.send(true) {
      downloads.send((month, Result { try source.download(month) { onDisk.isClosed } }))
    }
  }

  private func prepareAll() {
    // Freeing a batch takes time too. Holding on to it leaves that to this thread, which has time to spare.
    var sent: [Arrival] = []
    while let (month, outcome) = downloads.receive(), !messages.isClosed {
      do {
        try outcome.get()
        try prepare(month, holding: &sent)
        messages.send(.end)
      } catch {
        messages.send(error is Unwanted ? .end : .failure(error))
      }
    }
  }

  private func prepare(_ month: DumpMonth, holding sent: inout [Arrival]) throws {
    let lines = try source.lines(of: month)
    messages.send(.sample(try lines.sample(count: Self.sampleSize)))
    var batch: [Arrival] = []
    var size = BatchSize()
    func sendBatch() throws {
      guard unwanted.withLock({ $0 != month }), messages.send(.batch(batch)) else { throw Unwanted() }
      messages.waitUntilEmpty()
      (sent, batch, size) = (batch, [], BatchSize())
    }
    try lines.forEachItem { item in
      // What is left out here, the APIs bring.
      guard item.type != nil, item.id <= highestId, month.holds(item) else { return }
      batch.append(Arrival(item, from: .dump))
      size.add(item)
      if size.isFull { try sendBatch() }
    }
    if !batch.isEmpty { try sendBatch() }
  }
}

extension DumpMonth {
  func holds(_ item: Item) -> Bool { item.utcDay.map(days.contains) ?? false }
}
