import Archive
import Basics
import HackerNews
import Platform

package struct ImportReport: Sendable {
  package var read = 0
  package var added = 0
  package var updated = 0
  package var badRecords = 0
  /// Fields that could not be read, of items that were kept.
  package var badFields = 0
  /// Files that could not be read, or not to their end, and those without any item.
  package var failedFiles = 0
  package var files: [(path: String, summary: DumpSummary)] = []

  package var hasFaults: Bool { badRecords + badFields + failedFiles > 0 }
}

/// Streams dumps into the archive. One thread parses and folds while the other writes.
package struct Importer {
  package enum Event: Sendable {
    case progress
    /// Of a record or a field, with its place.
    case fault(String)
    case failedFile(String)
    case finishedFile(name: String, DumpSummary)
  }

  package typealias Listener = (Event, ImportReport) throws -> Void

  private enum Message<Element: Sendable>: Sendable {
    case batch([Element])
    case badRecord(String)
    case badField(String)
    case failedFile(String)
    case finishedFile(path: String, DumpSummary)
  }

  /// A batch becomes one transaction and one index segment; these bound its memory.
  private static let batchItems = 50000
  private static let batchBytes = 16 << 20

  private let paths: [String]
  private let options: DumpOptions

  package init(paths: [String], options: DumpOptions) {
    self.paths = paths
    self.options = options
  }

  package func store(with writer: ArchiveWriter, listener: Listener) throws -> ImportReport {
    CurrentProcess.keepFreedMemory()
    return try writer.inBulk { try storeAll(with: writer, listener: listener) }
  }

  private func storeAll(with writer: ArchiveWriter, listener: Listener) throws -> ImportReport {
    var mayLinkComments = false
    let report = try run(preparing: { Arrival($0, from: .dump) }, listener: listener) { arrivals, report in
      try writer.store(arrivals, at: 0) { change in
        if change.isNew { report.added += 1 } else if change.isUpdate { report.updated += 1 }
        mayLinkComments = mayLinkComments || change.after.kids != nil || change.after.parent == nil
      }
    }
    if mayLinkComments { try writer.linkParentlessComments() }
    try writer.judgeDumpedPoints()
    try writer.refreshVocabularyIfStale()
    return report
  }

  /// Reads everything in the same way, and only shows the items.
  package func preview(listener: Listener, show: ([Item]) throws -> Void) throws -> ImportReport {
    try run(preparing: { $0 }, listener: listener) { items, _ in try show(items) }
  }

  private func run<Element: Sendable>(
    preparing prepare: @escaping @Sendable (Item) -> Element, listener: Listener,
    take: ([Element], inout ImportReport) throws -> Void
  ) throws -> ImportReport {
    let messages = Channel<Message<Element>>(capacity: 1)
    defer { messages.close() }
    _ = try Worker { [paths, options] in
      Self.read(paths, options: options, preparing: prepare, into: messages)
    }

    var report = ImportReport()
    while let message = messages.receive() {
      switch message {
      case .batch(let elements):
        try take(elements, &report)
        report.read += elements.count
        try listener(.progress, report)
      case .badRecord(let text):
        report.badRecords += 1
        try listener(.fault(text), report)
      case .badField(let text):
        report.badFields += 1
        try listener(.fault(text), report)
      case .failedFile(let text):
        report.failedFiles += 1
        try listener(.failedFile(text), report)
      case .finishedFile(let path, let summary):
        report.files.append((path, summary))
        try listener(.finishedFile(name: ByteSource.name(of: path), summary), report)
      }
    }
    return report
  }

  private struct Abandoned: Error {}

  private static func read<Element: Sendable>(
    _ paths: [String], options: DumpOptions, preparing prepare: (Item) -> Element,
    into messages: Channel<Message<Element>>
  ) {
    var batch: [Element] = []
    var size = 0
    // Freeing a batch takes time too. Holding on to it leaves that to this thread, which has time to spare.
    var sent: [[Element]] = []
    func send(_ message: Message<Element>) throws {
      guard messages.send(message) else { throw Abandoned() }
    }
    func add(_ item: Item) throws {
      batch.append(prepare(item))
      // A story's terms, with their starts and in two indexes, are many times its own size.
      let length = (item.text?.utf8.count ?? 0) + (item.title?.utf8.count ?? 0)
      size += item.isPost ? 5 * length : length
      guard batch.count >= batchItems || size >= batchBytes else { return }
      try send(.batch(batch))
      sent = sent.suffix(1) + [batch]
      (batch, size) = ([], 0)
    }
    for path in paths {
      let name = ByteSource.name(of: path)
      do {
        let summary = try DumpReader.read(path: path, options: options) { record in
          switch record {
          case .item(let item): try add(item)
          case .bad(let place, let reason): try send(.badRecord("\(name), \(place): \(reason)"))
          case .badField(let place, let reason):
            try send(.badField("\(name), \(place): \(reason); the item is kept without it"))
          }
        }
        try send(.finishedFile(path: path, summary))
      } catch {
        guard messages.send(.failedFile("\(error)")) else { return }
      }
    }
    messages.send(.batch(batch))
    messages.close()
  }
}
