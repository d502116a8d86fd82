import SQLite

/// A number that the archive keeps about itself. The raw values are stored.
package enum Meta: String {
  case indexVersion = "index_version"
  /// How many items the archive had when the vocabulary was last refreshed.
  case vocabularyItems = "vocabulary_items"
  /// When the first plain sync began.
  case firstSync = "first_sync"
  case lastSync = "last_sync"
  /// Every id from `firstFollowedId` to `cursor` is stored or owed.
  case firstFollowedId = "first_followed_id"
  case cursor
  /// When `cursor` was the site's highest id.
  case cursorTime = "cursor_time"
  /// Until when Algolia asked not to be called.
  case algoliaNotBefore = "algolia_not_before"
}

extension Connection {
  func value(of meta: Meta) throws -> Int? {
    try integer("SELECT value FROM meta WHERE key = ?", meta.rawValue)
  }

  func set(_ meta: Meta, to value: Int) throws {
    try run("REPLACE INTO meta VALUES (?, ?)", meta.rawValue, value)
  }
}
