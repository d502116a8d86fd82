import HackerNews
import JSON
import SQLite

/// The last change to one piece of the user's state. Times are in milliseconds.
package enum StateChange: Equatable, Sendable {
  case bookmark(Bookmark, isActive: Bool, changed: Int, tagsChanged: Int, noteChanged: Int)
  case readMarks([Int], isRead: Bool, changed: Int)
  case mute(String, isActive: Bool, changed: Int)
  /// Comments that a catch-up has counted.
  case announced([Int])
  case watch(Watch, isActive: Bool)
  /// Matches that a watch has reported. They count only for the very same watch.
  case reported([Int], by: Watch)
}

extension UserState {
  /// Visits the whole state, removals included, in an order that depends only on its content.
  package func forEachChange(_ visit: (StateChange) throws -> Void) throws {
    try connection.snapshot {
      let bookmarks = try connection.statement(
        "SELECT \(Bookmark.columns), active, changed, tags_changed, note_changed FROM bookmark ORDER BY id")
      while try bookmarks.step() {
        try visit(
          .bookmark(
            Bookmark(row: bookmarks), isActive: bookmarks[4] != 0, changed: bookmarks[5],
            tagsChanged: bookmarks[6], noteChanged: bookmarks[7]))
      }
      let mutes = try connection.rows("SELECT rule, active, changed FROM mute ORDER BY rule") {
        StateChange.mute($0.text(0) ?? "", isActive: $0[1] != 0, changed: $0[2])
      }
      for mute in mutes { try visit(mute) }
      let marks = try connection.statement(
        "SELECT id, active, changed FROM read_mark ORDER BY changed, active, id")
      var ids: [Int] = []
      var isRead = false
      var changed = 0
      while try marks.step() {
        if !ids.isEmpty, (marks[1] != 0, marks[2]) != (isRead, changed) || ids.count == Self.idsPerChange {
          try visit(.readMarks(ids, isRead: isRead, changed: changed))
          ids = []
        }
        ids.append(marks[0])
        isRead = marks[1] != 0
        changed = marks[2]
      }
      if !ids.isEmpty { try visit(.readMarks(ids, isRead: isRead, changed: changed)) }
      for chunk in try connection.integers("SELECT id FROM announced ORDER BY id").chunks(
        of: Self.idsPerChange)
      {
        try visit(.announced(Array(chunk)))
      }
      for (watch, isActive) in try watches() {
        try visit(.watch(watch, isActive: isActive))
        try ReportedIds.forEachBlock(of: watch.name, in: connection) { try visit(.reported($0, by: watch)) }
      }
    }
  }

  private static let idsPerChange = 10000
}

extension UserState {
  /// Takes the parts of a change that are later than what is here, and returns how many those were.
  ///
  /// Of two changes in one millisecond the greater by content wins, so the order of merging never matters.
  package func merge(_ change: StateChange) throws -> Int {
    let ifLater = """
      ON CONFLICT DO UPDATE SET active = excluded.active, changed = excluded.changed
      WHERE (excluded.changed, excluded.active) > (changed, active)
      """
    switch change {
    case .bookmark(let bookmark, let isActive, let changed, let tagsChanged, let noteChanged):
      try connection.run(
        """
        INSERT INTO bookmark VALUES (?1, ?2, ?3, ?4, '[]', NULL, 0, 0)
        ON CONFLICT DO UPDATE SET active = ?2, changed = ?3, created = ?4 WHERE (?3, ?2, ?4) > (changed, active, created)
        """, bookmark.id, isActive, changed, bookmark.created)
      var count = connection.changes
      try connection.run(
        "UPDATE bookmark SET tags = ?2, tags_changed = ?3 WHERE id = ?1 AND (?3, ?2 != '[]', ?2) > (tags_changed, tags != '[]', tags)",
        bookmark.id, bookmark.tags.jsonBytes, tagsChanged)
      count += connection.changes
      try connection.run(
        "UPDATE bookmark SET note = ?2, note_changed = ?3 WHERE id = ?1 AND (?3, coalesce(?2, '')) > (note_changed, coalesce(note, ''))",
        bookmark.id, bookmark.note, noteChanged)
      return min(1, count + connection.changes)
    case .mute(let rule, let isActive, let changed):
      try connection.run("INSERT INTO mute VALUES (?, ?, ?) \(ifLater)", rule, isActive, changed)
      return connection.changes
    case .readMarks(let ids, let isRead, let changed):
      return try ids.reduce(0) { count, id in
        try connection.run("INSERT INTO read_mark VALUES (?, ?, ?) \(ifLater)", id, isRead, changed)
        return count + connection.changes
      }
    case .watch(let watch, let isActive): return try merge(watch, isActive: isActive) ? 1 : 0
    case .reported(let ids, let watch): return try report(ids, for: watch)
    case .announced(let ids):
      return try ids.reduce(0) { count, id in
        try connection.run("INSERT OR IGNORE INTO announced VALUES (?)", id)
        return count + connection.changes
      }
    }
  }
}
