import HackerNews
import JSON
import SQLite

extension Bookmark {
  static let columns = "id, created, tags, note"

  /// Reads a row that starts with `columns`.
  init(row: Statement) {
    let tags = row.text(2).flatMap { try? JSONValue(parsing: $0) }?.elements?.compactMap(\.string)
    self.init(id: row[0], created: row[1], tags: tags ?? [], note: row.text(3))
  }
}

extension Connection {
  /// Newest first.
  package func bookmarks() throws -> [Bookmark] {
    try rows(
      "SELECT \(Bookmark.columns) FROM bookmark WHERE active ORDER BY created DESC, id DESC",
      read: Bookmark.init)
  }
}
