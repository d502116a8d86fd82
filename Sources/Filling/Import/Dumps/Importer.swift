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
  /// The days whose points the files seem to have frozen.
  package var unsettledDays = 0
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
    /// One among others that is no dump, such as a README.
    case passedOverFile(name: String)
    case finishedFile(name: String, DumpSummary)
  }

  package typealias Listener = (Event, ImportReport) throws -> Void

  private let paths: [String]
  private let options: DumpOptions
  private let isOffLimits: @Sendable (String) -> Bool

  /// A file in a folder is left alone if it `isOffLimits`.
  package init(
    paths: [String], options: DumpOptions, isOffLimits: @escaping @Sendable (String) -> Bool = { _ in false }
  ) {
    self.isOffLimits = isOffLimits
    self.paths = paths
    self.options = options
  }

  package func store(with writer: ArchiveWriter, listener: Listener) throws -> ImportReport {
    try writer.inBulk { try storeAll(with: writer, as: $0, listener: listener) }
  }

  private func storeAll(with writer: ArchiveWriter, as load: BulkLoad, listener: Listener) throws
    -> ImportReport
  {
    var mayLinkComments = false
    var report = try run(
      preparing: { Arrival($0, from: .dump) }, against: writer.foreignIds, listener: listener
    ) { arrivals, report in
      var refusals: [String] = []
      try load.storeDumped(arrivals) { change in
        if change.isNew { report.added += 1 } else if change.isUpdate { report.updated += 1 }
        mayLinkComments = mayLinkComments || change.after.kids != nil || change.after.parent == nil
        if change.isRefused {
          refusals.append(ForeignIds.contradiction(of: change.after, by: change.offered))
        }
      }
      report.read -= refusals.count
      for refusal in refusals {
        report.badRecords += 1
        try listener(.fault(refusal), report)
      }
    }
    if mayLinkComments { try writer.linkParentlessComments() }
    report.unsettledDays = try writer.judgeDumpedPoints()
    try load.finish()
    return report
  }

  /// Reads everything in the same way, and only shows the items.
  package func preview(against foreignIds: ForeignIds?, listener: Listener, show: ([Item]) throws -> Void)
    throws
    -> ImportReport
  {
    try run(preparing: { $0 }, against: foreignIds, listener: listener) { items, _ in try show(items) }
  }

  private func run<Element: Sendable>(
    preparing prepare: @escaping @Sendable (Item) -> Element, against foreignIds: ForeignIds?,
    listener: Listener, take: ([Element], inout ImportReport) throws -> Void
  ) throws -> ImportReport {
    let messages = Channel<DumpFeed<Element>.Message>(capacity: 1)
    let refusedNames = Locked<Set<String>>([])
    defer { messages.close() }
    _ = try Worker(yieldsToOthers: true) { [paths, options, isOffLimits] in
      DumpFeed(options: options, preparing: prepare, into: messages, refusedNames: refusedNames).read(
        paths, except: isOffLimits)
    }

    var report = ImportReport()
    var accepted: [Element] = []
    func takeAccepted() throws {
      report.read += accepted.count
      try take(accepted, &report)
      accepted = []
    }
    func takeBatch(_ parts: [DumpFeed<Element>.Part]) throws {
      var acceptedIds: Set<Int> = []
      for part in parts {
        // A file is also held against the ones before it.
        if part.opening.contains(where: { acceptedIds.contains($0.id) }) {
          try takeAccepted()
          acceptedIds = []
        }
        if let objection = try foreignIds?.objection(to: part.opening) {
          refusedNames.withLock { _ = $0.insert(part.name) }
          report.failedFiles += 1
          try listener(
            .failedFile("\(part.name) was not imported, as its ids are not the site's: \(objection)"), report)
        }
        guard refusedNames.withLock({ !$0.contains(part.name) }) else { continue }
        if accepted.isEmpty { accepted = part.elements } else { accepted += part.elements }
        acceptedIds.formUnion(part.opening.map(\.id))
      }
      try takeAccepted()
    }

    while let message = messages.receive() {
      switch message {
      case .batch(let parts):
        try takeBatch(parts)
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
      case .passedOverFile(let name): try listener(.passedOverFile(name: name), report)
      case .finishedFile(let name, let summary):
        report.files.append((name == RawFile.name(of: "-") ? "-" : name, summary))
        try listener(.finishedFile(name: name, summary), report)
      }
    }
    report.files.removeAll { file in refusedNames.withLock { $0.contains(RawFile.name(of: file.path)) } }
    return report
  }
}
