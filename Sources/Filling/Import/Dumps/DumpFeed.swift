import Archive
import Basics
import HackerNews
import Platform

/// Reads dumps on a thread of its own, and hands their items over in batches.
final class DumpFeed<Element: Sendable> {
  /// Items of one file.
  struct Part: Sendable {
    let name: String
    var elements: [Element] = []
    /// The file's first items, if they are in this part. The file is judged by them.
    var opening: [Item] = []
  }

  enum Message: Sendable {
    case batch([Part])
    case badRecord(String)
    case badField(String)
    case failedFile(String)
    case passedOverFile(name: String)
    case finishedFile(name: String, DumpSummary)
  }

  private struct Abandoned: Error {}
  private struct Unwanted: Error {}

  private static var openingCount: Int { 50 }

  private let options: DumpOptions
  private let prepare: (Item) -> Element
  private let messages: Channel<Message>
  private let refusedNames: Locked<Set<String>>
  private var batch: [Part] = []
  private var size = BatchSize()
  /// Freeing a batch takes time too. Holding on to it leaves that to this thread, which has time to spare.
  private var sent: [Part] = []

  /// A file is read no further once it is among `refusedNames`.
  init(
    options: DumpOptions, preparing prepare: @escaping (Item) -> Element, into messages: Channel<Message>,
    refusedNames: Locked<Set<String>>
  ) {
    self.options = options
    self.prepare = prepare
    self.messages = messages
    self.refusedNames = refusedNames
  }

  func read(_ paths: [String], except isOffLimits: @escaping (String) -> Bool) {
    var files = DumpFiles(isOffLimits: isOffLimits, read: read, report: report)
    // Only `Abandoned` comes this far, and then nobody is listening.
    for path in paths { guard (try? files.walk(path)) != nil else { return } }
    messages.send(.batch(batch))
    messages.close()
  }

  private func report(_ mishap: DumpFiles.Mishap) throws {
    switch mishap {
    case .passedOver(let name): try send(.passedOverFile(name: name))
    case .failure(let error): try send(.failedFile("\(error)"))
    }
  }

  private func read(_ file: RawFile) throws {
    try sendBatchIfFull()
    batch.append(Part(name: file.name))
    do {
      try send(.finishedFile(name: file.name, try readItems(of: file)))
    } catch is Unwanted {
      return
    } catch let error as RowNumbers {
      batch.removeLast()
      throw error
    }
  }

  private func readItems(of file: RawFile) throws -> DumpSummary {
    let name = file.name
    var count = 0
    return try DumpReader.read(file, options: options) { record in
      switch record {
      case .item(let item):
        count += 1
        add(item, isOpening: count <= Self.openingCount)
        if count >= Self.openingCount { try sendBatchIfFull(within: name) }
      case .bad(let place, let reason): try send(.badRecord("\(name), \(place): \(reason)"))
      case .badField(let place, let reason):
        try send(.badField("\(name), \(place): \(reason); the item is kept without it"))
      }
    }
  }

  private func add(_ item: Item, isOpening: Bool) {
    batch[batch.count - 1].elements.append(prepare(item))
    if isOpening { batch[batch.count - 1].opening.append(item) }
    size.add(item)
  }

  private func sendBatchIfFull(within name: String) throws {
    guard try sendBatchIfFull() else { return }
    batch = [Part(name: name)]
    if refusedNames.withLock({ $0.contains(name) }) { throw Unwanted() }
  }

  @discardableResult private func sendBatchIfFull() throws -> Bool {
    guard size.isFull else { return false }
    try send(.batch(batch))
    // With that, the writer is done with the one before, and no more than two are ever in memory.
    messages.waitUntilEmpty()
    sent = batch
    (batch, size) = ([], BatchSize())
    return true
  }

  private func send(_ message: Message) throws {
    guard messages.send(message) else { throw Abandoned() }
  }
}
