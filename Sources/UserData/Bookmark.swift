import Basics
import HackerNews
import JSON
import SQLite

package struct Bookmark: Equatable, Sendable {
  static let columns = "id, created, tags, note"

  package var id: Int
  /// Epoch seconds.
  package var created: Int
  package var tags: [String]
  package var note: String?

  package init(id: Int, created: Int, tags: [String] = [], note: String? = nil) {
    self.id = id
    self.created = created
    self.tags = tags
    self.note = note
  }

  /// Reads a row that starts with `columns`.
  init(row: Statement) {
    let tags = row.text(2).flatMap { try? JSONValue(parsing: $0) }?.elements?.compactMap(\.string)
    self.init(id: row[0], created: row[1], tags: tags ?? [], note: row.text(3))
  }

  /// Tags as they are kept: in lower case, each once. A comma separates tags, as it does in browsers.
  package static func tags(from texts: [String]) -> [String] {
    texts.flatMap { $0.split(separator: ",") }.compactMap { $0.trimmed.lowercased().nonEmpty }.uniqued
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
