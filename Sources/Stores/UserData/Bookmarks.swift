import Basics
import HackerNews
import JSON
import SQLite

extension UserState {
  package func bookmarks() throws -> [Bookmark] { try connection.bookmarks() }

  package func bookmark(_ id: Int) throws -> Bookmark? {
    try connection.rows(
      "SELECT \(Bookmark.columns) FROM bookmark WHERE id = ? AND active", id, read: Bookmark.init
    ).first
  }

  /// Whether the user has removed this bookmark.
  package func wasRemoved(_ id: Int) throws -> Bool {
    try connection.integer("SELECT 1 FROM bookmark WHERE id = ? AND NOT active", id) != nil
  }

  /// Adds a bookmark, or gives the one with its id these tags and this note. `newestId` is for a new one.
  package func save(_ bookmark: Bookmark, newestId: Int? = nil) throws {
    try transaction {
      let old = try self.bookmark(bookmark.id)
      let known = try parts(ofBookmark: bookmark.id).parts
      let outdated = known.filter { part in
        guard let old else { return true }
        switch part.kind {
        case .tag: return !bookmark.tags.contains { $0 == part.value }
        case .note: return bookmark.note != old.note
        case .saved, .newestId: return false
        }
      }
      try turnOff(outdated, ofBookmark: bookmark.id)

      let newTags = bookmark.tags.filter { old?.tags.contains($0) != true }
      var additions: [(kind: BookmarkPart.Kind, value: String)] = newTags.map { (.tag, $0) }
      if let note = bookmark.note, note != old?.note { additions.append((.note, note)) }
      if old == nil, let newestId { additions.append((.newestId, String(newestId))) }
      if old == nil || !additions.isEmpty { additions.append((.saved, String((old ?? bookmark).created))) }
      let start = max(clock(), (known.last?.added ?? 0) + 1)
      for (time, addition) in zip(start..., additions) {
        try store(
          BookmarkPart(
            token: newToken(), kind: addition.kind, value: addition.value, added: time, changed: time),
          ofBookmark: bookmark.id)
      }
      try addUp(bookmark: bookmark.id)
    }
  }

  /// Adds a bookmark. One that is there already keeps its date, and gains the tags and a note that it lacks.
  /// Returns whether it is new.
  package func adopt(_ offered: Bookmark) throws -> Bool {
    let old = try bookmark(offered.id)
    var merged = old ?? offered
    merged.tags = (merged.tags + offered.tags).uniqued
    merged.note = merged.note ?? offered.note
    if merged != old { try save(merged) }
    return old == nil
  }

  /// Its tags and note stay out of sight, so that another machine's edit brings it back whole.
  /// Returns false if there was no such bookmark.
  @discardableResult package func removeBookmark(_ id: Int) throws -> Bool {
    try transaction {
      guard try bookmark(id) != nil else { return false }
      try turnOff(try parts(ofBookmark: id).parts.filter { $0.kind == .saved }, ofBookmark: id)
      try addUp(bookmark: id)
      return true
    }
  }

  func parts(ofBookmark id: Int) throws -> BookmarkParts {
    let parts = try connection.rows(
      """
      SELECT token, kind, iif(active, value, NULL), added, changed FROM bookmark_part
      WHERE bookmark = ? ORDER BY added, token
      """, id
    ) { row in
      row.text(1).flatMap(BookmarkPart.Kind.init).map {
        BookmarkPart(token: row.text(0) ?? "", kind: $0, value: row.text(2), added: row[3], changed: row[4])
      }
    }
    return BookmarkParts(id: id, parts: parts.compactMap(\.self))
  }

  /// Returns whether any part was later than what was here.
  func merge(_ other: BookmarkParts) throws -> Bool {
    guard try other.parts.count(where: { try store($0, ofBookmark: other.id) }) > 0 else { return false }
    try addUp(bookmark: other.id)
    return true
  }

  /// Rewrites the row that readers see.
  func addUp(bookmark id: Int) throws {
    let known = try parts(ofBookmark: id)
    guard !known.parts.isEmpty else { return try connection.run("DELETE FROM bookmark WHERE id = ?", id) }
    let bookmark = known.bookmark
    try connection.run(
      "REPLACE INTO bookmark VALUES (?, ?, ?, ?, ?, ?)", id, bookmark != nil, bookmark?.created ?? 0,
      (bookmark?.tags ?? []).jsonBytes, bookmark?.note, known.newestId)
  }

  /// Returns whether it is new, or later than what was here. A part that goes off keeps its value, for `undo`.
  @discardableResult private func store(_ part: BookmarkPart, ofBookmark id: Int) throws -> Bool {
    try connection.run(
      """
      INSERT INTO bookmark_part (bookmark, token, kind, value, added, active, changed)
      VALUES (?1, ?2, ?3, ?4, ?5, ?4 IS NOT NULL, ?6)
      ON CONFLICT DO UPDATE SET value = coalesce(?4, value), added = ?5, active = excluded.active, changed = ?6
      WHERE (?6, excluded.active, ?5, coalesce(?4, '')) > (changed, active, added, iif(active, value, ''))
      """, id, part.token, part.kind.rawValue, part.value, part.added, part.changed)
    return connection.changes > 0
  }

  private func turnOff(_ parts: [BookmarkPart], ofBookmark id: Int) throws {
    for part in parts where part.value != nil {
      let changed = max(part.changed + 1, clock())
      try store(
        BookmarkPart(token: part.token, kind: part.kind, value: nil, added: part.added, changed: changed),
        ofBookmark: id)
    }
  }
}
