import Archive
import Basics
import HackerNews
import Platform

package struct ImportReport: Sendable {
  package var read = 0
  package var added = 0
  package var updated = 0
  package var badRecords = 0
  /// Files that could not be read, or not to their end.
  package var failedFiles = 0
}

/// Streams dumps into the archive. One thread parses and folds while the other writes.
package struct Importer {
  private enum Message: Sendable {
    case batch([Arrival])
    case badRecord(String)
    case failedFile(String)
  }

  /// A batch becomes one transaction and one index segment; these bound its memory.
  private static let batchItems = 50000
  private static let batchBytes = 16 << 20

  private let writer: ArchiveWriter
  private let dateOrder: Timestamp.FieldOrder?

  package init(writer: ArchiveWriter, dateOrder: Timestamp.FieldOrder?) {
    self.writer = writer
    self.dateOrder = dateOrder
  }

  /// `onProblem` gets the report so far and what went wrong, and whether that cost a whole file.
  package func run(
    paths: [String], onProgress: (ImportReport) -> Void,
    onProblem: (ImportReport, _ message: String, _ isWholeFile: Bool) -> Void
  ) throws -> ImportReport {
    CurrentProcess.keepFreedMemory()
    let messages = Channel<Message>(capacity: 1)
    defer { messages.close() }
    _ = try Worker { [dateOrder] in Self.read(paths, dateOrder: dateOrder, into: messages) }

    var report = ImportReport()
    var mayLinkComments = false
    while let message = messages.receive() {
      switch message {
      case .batch(let arrivals):
        try writer.store(arrivals, at: 0) { change in
          if change.isNew { report.added += 1 } else if change.isUpdate { report.updated += 1 }
          mayLinkComments = mayLinkComments || change.after.kids != nil || change.after.parent == nil
        }
        report.read += arrivals.count
        onProgress(report)
      case .badRecord(let text):
        report.badRecords += 1
        onProblem(report, text, false)
      case .failedFile(let text):
        report.failedFiles += 1
        onProblem(report, text, true)
      }
    }
    if mayLinkComments { try writer.linkParentlessComments() }
    try writer.refreshVocabularyIfStale()
    return report
  }

  private static func read(
    _ paths: [String], dateOrder: Timestamp.FieldOrder?, into messages: Channel<Message>
  ) {
    struct Abandoned: Error {}
    var batch: [Arrival] = []
    var size = 0
    // Freeing a batch takes time too. Holding on to it leaves that to this thread, which has time to spare.
    var sent: [[Arrival]] = []
    func send(_ message: Message) throws {
      guard messages.send(message) else { throw Abandoned() }
    }
    for path in paths {
      do {
        try DumpReader.read(path: path, dateOrder: dateOrder) { record in
          switch record {
          case .bad(let place, let reason):
            try send(.badRecord("\(path == "-" ? "standard input" : path), \(place): \(reason)"))
          case .item(let item):
            batch.append(Arrival(item, from: .dump))
            // A story's terms, with their starts and in two indexes, are many times its own size.
            let length = (item.text?.utf8.count ?? 0) + (item.title?.utf8.count ?? 0)
            size += item.isPost ? 5 * length : length
            guard batch.count >= batchItems || size >= batchBytes else { return }
            try send(.batch(batch))
            sent = sent.suffix(1) + [batch]
            batch = []
            size = 0
          }
        }
      } catch {
        guard messages.send(.failedFile("\(error)")) else { return }
      }
    }
    messages.send(.batch(batch))
    messages.close()
  }
}
