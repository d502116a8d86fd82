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

  /// Empty if there is no such table.
  package func columns(of table: StaticString) throws -> [String] {
    try connection.rows("SELECT name FROM pragma_table_info(?)", "\(table)") { $0.text(0) ?? "" }
  }

  /// Visits each row as text, numbered from 1. NULL is empty.
  package func forEachRow(of table: StaticString, _ visit: (Int, [String]) throws -> Void) throws {
    let rows = try connection.statement("SELECT * FROM \(table)")
    let columns = rows.columnNames.indices
    var number = 0
    while try rows.step() {
      number += 1
      try visit(number, columns.map { rows.text($0) ?? "" })
    }
  }
}
