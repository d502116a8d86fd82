import Basics
import HackerNews
import Import
import JSON
import Platform
import Storage

package struct ImportRequest: ServiceRequest {
  private enum YesOrNo: String, CaseIterable {
    case yes, no
  }

  package static let fields: [Field<Self>] = [
    Field(\.paths, Parameter.text("files", as: "FILE").repeated.asWords("a file").required),
    Field(\.isDryRun, .flag("dry_run", "Show the first items as they are understood, and store nothing")),
    Field(\.dateOrder, .dateOrder),
    Field(
      \.escapes, .choice("escapes", "Whether \\n in a TSV file is a line break, as ClickHouse writes it")),
  ]

  package var isDryRun = false
  fileprivate var paths: [String] = []
  private var dateOrder: Timestamp.FieldOrder?
  private var escapes: YesOrNo?

  package init() {}

  fileprivate func importer(beside location: ArchiveLocation) -> Importer {
    var options = DumpOptions(dateOrder: dateOrder)
    options.hasEscapes = escapes.map { $0 == .yes }
    return Importer(paths: paths, options: options) { location.owns($0) }
  }
}

package struct ImportOutcome: Sendable {
  package let report: ImportReport
  /// Nil unless it was a dry run.
  fileprivate let firstItems: [Item]?

  package var json: JSONObject {
    let files = report.files.map { path, summary -> JSONObject in
      [
        "path": path, "format": summary.format, "read": summary.itemCount,
        "unread_columns": summary.unreadColumns, "unread_tables": summary.unreadTables,
      ]
    }
    let items = firstItems?.map { item in
      var object = item.firebaseJSON
      object.add("story", item.story)
      return object
    }
    return [
      "read": report.read, "added": report.added, "updated": report.updated, "bad": report.badRecords,
      "failed_files": report.failedFiles, "bad_fields": report.badFields, "dry_run": firstItems != nil,
      "unsettled_days": report.unsettledDays, "files": files, "items": items,
    ]
  }
}

extension Services {
  private static let previewedItems = 5

  /// A dry run shows the first items as they come.
  package func importItems(_ request: ImportRequest, listener: Importer.Listener, show: (Item) throws -> Void)
    throws -> ImportOutcome
  {
    if let own = request.paths.first(where: owns) { throw Failure.usage("\(own) is the archive itself") }
    // A mistyped name alone should not leave an empty archive behind.
    if let first = request.paths.first, !request.paths.contains(where: { $0 == "-" || Files.exists($0) }) {
      throw Failure.system("cannot read \(first)", code: ENOENT)
    }
    guard request.isDryRun else {
      let report = try request.importer(beside: location).store(
        with: writer(for: .alone, waits: true), listener: listener)
      keepUpWithMeaning()
      return ImportOutcome(report: report, firstItems: nil)
    }
    var firstItems: [Item] = []
    let foreignIds = location.hasArchive ? try openReader().foreignIds : nil
    let report = try request.importer(beside: location).preview(against: foreignIds, listener: listener) {
      items in
      let shown = items.prefix(Self.previewedItems - firstItems.count)
      firstItems += shown
      try shown.forEach(show)
    }
    return ImportOutcome(report: report, firstItems: firstItems)
  }
}
