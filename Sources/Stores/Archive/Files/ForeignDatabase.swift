import HackerNews
import Platform
import SQLite

/// Another program's database, opened only to be read.
package struct ForeignDatabase {
  private let connection: Connection

  package init(path: String) throws {
    // Unless there is a log to read, this keeps SQLite from leaving files beside it.
    let hasLog = ["-wal", "-journal"].contains { Files.exists(path + $0) }
    connection = try Connection(path: path, mode: .readOnly, parameters: hasLog ? "" : "immutable=1")
    try connection.execute(script: "PRAGMA trusted_schema = OFF")
  }

  /// The names of the tables or the views, without SQLite's own.
  package func names(ofViews: Bool) throws -> [String] {
    try connection.rows(
      "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = ? AND name NOT LIKE 'sqlite%'",
      ofViews ? "view" : "table"
    ) { $0.text(0) ?? "" }.sorted()
  }

  package func columns(of table: String) throws -> [String] { try selection(from: table).columnNames }

  /// Visits each row as text, numbered from 1. NULL is empty.
  package func forEachRow(of table: String, _ visit: (Int, [String]) throws -> Void) throws {
    let rows = try selection(from: table)
    let columns = rows.columnNames.indices
    var number = 0
    while try rows.step() {
      number += 1
      try visit(number, columns.map { rows.text($0) ?? "" })
    }
  }

  /// Looks up the ids that a table has for a key, in their order; nil if it has none.
  package func lists(in table: String, key: String, value: String, order: String) throws -> (Int) throws ->
    [Int]?
  {
    // The file may have no index, and must not be given one. A sorted copy is SQLite's own temporary file.
    try connection.execute(
      script: """
        CREATE TEMP TABLE sorted_list (key INTEGER, place INTEGER, value INTEGER, PRIMARY KEY (key, place, value)) WITHOUT ROWID;
        INSERT OR IGNORE INTO sorted_list
        SELECT \(Self.quoted(key)), coalesce(\(Self.quoted(order)), 0), \(Self.quoted(value)) FROM main.\(Self.quoted(table))
        ORDER BY 1, 2, 3
        """)
    return { [connection] key in
      let ids = try connection.integers(
        "SELECT value FROM temp.sorted_list WHERE key = ? ORDER BY place", key
      ).filter(Item.validIds.contains)
      return ids.isEmpty ? nil : ids
    }
  }

  private func selection(from table: String) throws -> Statement {
    try connection.statement("SELECT * FROM main.\(Self.quoted(table))")
  }

  private static func quoted(_ name: String) -> String {
    "\"" + name.split(separator: "\"", omittingEmptySubsequences: false).joined(separator: "\"\"") + "\""
  }
}
