import HackerNews
import SQLite

extension Connection {
  /// Visits the bookmarks below a place, newest first, until `visit` returns false.
  package func forEachBookmark(below place: Bookmark.Place, visit: (Bookmark) throws -> Bool) throws {
    let rows = try statement(
      """
      SELECT \(Bookmark.columns) FROM bookmark WHERE active AND (created, id) < (?, ?)
      ORDER BY created DESC, id DESC
      """
    ).bind(place.created).bind(place.id)
    while try rows.step(), try visit(Bookmark(row: rows)) {}
  }

  package func bookmark(withId id: Int) throws -> Bookmark? {
    try rows("SELECT \(Bookmark.columns) FROM bookmark WHERE active AND id = ?", id, read: Bookmark.init)
      .first
  }

  package var bookmarkCount: Int {
    get throws { try integer("SELECT count(*) FROM bookmark WHERE active") ?? 0 }
  }

  package var tagCounts: [String: Int] {
    get throws {
      let counts = try rows(
        "SELECT value, count(*) FROM bookmark, json_each(tags) WHERE active GROUP BY value"
      ) {
        ($0.text(0) ?? "", $0[1])
      }
      return Dictionary(counts, uniquingKeysWith: +)
    }
  }
}
