import Basics
import HackerNews

/// A Parquet file's columns, and the SQL that selects what they say about items.
struct ParquetLayout {
  typealias TypedName = (name: String, type: String)

  private let columns: [TypedName]

  init(columns: [TypedName]) { self.columns = columns }

  /// Firebase's fields that the file lacks. With none, it is laid out as ClickHouse and the public dump have it.
  var missingNames: [String] { Column.firebaseNames.subtracting(columns.map(\.name)).sorted() }

  var unreadNames: [String] { columns.filter { !Self.isNeeded($0) }.map(\.name) }

  var selection: String {
    let isSiteLayout = missingNames.isEmpty
    return columns.compactMap { column -> String? in
      let name = DuckDB.quoted(name: column.name)
      // An unknown column's name helps to tell whether the file is from Hacker News at all.
      guard Self.isNeeded(column) else { return isSiteLayout ? nil : "true AS \(name)" }
      let value = column.type.hasPrefix("TIMESTAMP") ? "floor(epoch(\(name)))::BIGINT" : name
      return "\(isSiteLayout ? Self.asFirebaseHasIt(value, named: column.name) : value) AS \(name)"
    }.joined(separator: ", ")
  }

  private static func isNeeded(_ column: TypedName) -> Bool {
    Column(column.name).field != nil || column.type.hasPrefix("STRUCT")
  }

  private static let typeName = """
    CASE "type"::VARCHAR WHEN '1' THEN 'story' WHEN '2' THEN 'comment' WHEN '3' THEN 'poll' WHEN '4' THEN 'pollopt'
      WHEN '5' THEN 'job' WHEN '0' THEN NULL ELSE nullif("type"::VARCHAR, '') END
    """

  /// In that layout, what Firebase leaves out is a zero or is empty.
  private static func asFirebaseHasIt(_ value: String, named name: String) -> String {
    func count(keptAtZeroFor types: String) -> String {
      let isMeant =
        "\(typeName) IN (\(types)) AND NOT coalesce(\"deleted\"::BOOLEAN OR \"dead\"::BOOLEAN, false)"
      return "CASE WHEN \(value)::VARCHAR != '0' OR \(isMeant) THEN \(value) END"
    }
    return switch name {
    case "type": typeName
    case "dead", "deleted": "nullif(\(value)::BOOLEAN, false)"
    case "score": count(keptAtZeroFor: "'story', 'poll', 'pollopt'")
    case "descendants": count(keptAtZeroFor: "'story', 'poll'")
    case "by", "title", "url", "text": "nullif(\(value)::VARCHAR, '')"
    default: "CASE WHEN \(value)::VARCHAR NOT IN ('0', '', '[]') THEN \(value) END"
    }
  }
}
