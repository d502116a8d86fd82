import Basics
import HackerNews

/// Reads the rows of a table, from CSV or from SQLite.
struct DumpTable {
  private let sink: DumpSink
  private let columns: [Column]
  private let surroundings: Surroundings

  init(names: [String], tableName: String = "", sink: DumpSink) {
    self.sink = sink
    columns = names.map { sink.columns.named($0) }
    surroundings = Surroundings(name: tableName)
  }

  /// Whether the names are those of something that identifies a story, and of one more thing about it.
  static func isHeader(_ names: [String]) -> Bool {
    let fields = Set(names.prefix(1000).compactMap { Column($0).field })
    return fields.count > 1
      && !fields.isDisjoint(with: [.id, .siteId, .commentId, .itemId, .page, .story, .url])
  }

  /// How many fields a row must have. Spreadsheets drop empty ones at the end, but a cut-off row lacks more.
  var neededCount: Int { (columns.lastIndex { $0.field != nil && !$0.isVague } ?? 0) + 1 }

  func evidentDateOrder(in row: [String]) -> Timestamp.FieldOrder? {
    zip(columns, row).lazy.filter { $0.0.field == .time }.compactMap { Timestamp.evidentOrder(of: $0.1) }
      .first
  }

  func read(_ row: [String], at place: @autoclosure () -> String) throws {
    let record = Record(columns.enumerated().lazy.map { ($1, Cell.text(row[safe: $0] ?? "")) })
    // Its own columns, such as a time without a zone, say less than the JSON.
    if let json = record.embeddedJSON {
      let place = place()
      var walk = JSONWalk(sink) { _ in place }
      return try walk.read(json, in: surroundings, mustHoldItems: true)
    }
    if let broken = record.values.first(where: { $0.field == .json && !$0.column.isVague }) {
      return try broken.cell.isNull
        ? sink.passOverNull() : sink.refuse("\(broken.column.name) is not an item in JSON", at: place())
    }
    // ClickHouse can put a row of types below the names.
    guard sink.itemCount > 0 || record.first(.id)?.token?.hasPrefix("UInt") != true else { return }
    try sink.take(record, in: surroundings, isTableRow: true, at: place())
  }
}
