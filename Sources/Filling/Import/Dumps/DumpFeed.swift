import Basics
import HackerNews
import Platform

/// Reads dumps on a thread of its own, and hands their items over in batches.
final class DumpFeed<Element: Sendable> {
  /// Items of one file.
  struct Part: Sendable {
    let path: String
    var elements: [Element] = []
    /// The file's first items, if they are in this part. The file is judged by them.
    var opening: [Item] = []
  }

  enum Message: Sendable {
    case batch([Part])
    case badRecord(String)
    case badField(String)
    case failedFile(String)
    case finishedFile(path: String, DumpSummary)
  }

  private struct Abandoned: Error {}
  private struct Unwanted: Error {}

  /// A batch becomes one transaction and one index segment; these bound its memory.
  private static var batchItems: Int { 50000 }
  private static var batchBytes: Int { 16 << 20 }
  private static var openingCount: Int { 50 }

  private let options: DumpOptions
  private let prepare: (Item) -> Element
  private let messages: Channel<Message>
  private let refusedPaths: Locked<Set<String>>
  private var batch: [Part] = []
  private var itemCount = 0
  private var size = 0
  /// Freeing a batch takes time too. Holding on to it leaves that to this thread, which has time to spare.
  private var sent: [[Part]] = []

  /// A file is read no further once it is among `refusedPaths`.
  init(
    options: DumpOptions, preparing prepare: @escaping (Item) -> Element, into messages: Channel<Message>,
    refusedPaths: Locked<Set<String>>
  ) {
    self.options = options
    self.prepare = prepare
    self.messages = messages
    self.refusedPaths = refusedPaths
  }

  func read(_ paths: [String]) {
    for path in paths {
      do {
        try sendBatchIfFull()
        batch.append(Part(path: path))
        try send(.finishedFile(path: path, try read(path)))
      } catch is Unwanted {
        continue
      } catch {
        if error is RowNumbers { batch.removeLast() }
        guard messages.send(.failedFile("\(error)")) else { return }
      }
    }
    messages.send(.batch(batch))
    messages.close()
  }

  private func read(_ path: String) throws -> DumpSummary {
    let name = ByteSource.name(of: path)
    var count = 0
    return try DumpReader.read(path: path, options: options) { record in
      switch record {
      case .item(let item):
        count += 1
        add(item, isOpening: count <= Self.openingCount)
        if count >= Self.openingCount { try sendBatchIfFull(within: path) }
      case .bad(let place, let reason): try send(.badRecord("\(name), \(place): \(reason)"))
      case .badField(let place, let reason):
        try send(.badField("\(name), \(place): \(reason); the item is kept without it"))
      }
    }
  }

  private func add(_ item: Item, isOpening: Bool) {
    batch[batch.count - 1].elements.append(prepare(item))
    if isOpening { batch[batch.count - 1].opening.append(item) }
    itemCount += 1
    // A story's terms, with their starts and in two indexes, are many times its own size.
    let length = (item.text?.utf8.count ?? 0) + (item.title?.utf8.count ?? 0)
    size += item.isPost ? 5 * length : length
  }

  private func sendBatchIfFull(within path: String) throws {
    guard try sendBatchIfFull() else { return }
    batch = [Part(path: path)]
    if refusedPaths.withLock({ $0.contains(path) }) { throw Unwanted() }
  }

  @discardableResult private func sendBatchIfFull() throws -> Bool {
    guard itemCount >= Self.batchItems || size >= Self.batchBytes else { return false }
    try send(.batch(batch))
    sent = sent.suffix(1) + [batch]
    (batch, itemCount, size) = ([], 0, 0)
    return true
  }

  private func send(_ message: Message) throws {
    guard messages.send(message) else { throw Abandoned() }
  }
}
