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

  private func selection(from table: String) throws -> Statement {
    let quoted = table.split(separator: "\"", omittingEmptySubsequences: false).joined(separator: "\"\"")
    return try connection.statement("SELECT * FROM \"\(quoted)\"")
  }
}
