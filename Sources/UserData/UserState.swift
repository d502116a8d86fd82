import Basics
import HackerNews
import JSON
import Platform
import SQLite
import Storage

/// What the user made. It needs the state file alone, so it works without an archive and never waits for a sync.
package final class UserState {
  let connection: Connection
  /// The time in milliseconds.
  let clock: () -> Int
  private let watch: FileWatch

  package init(_ location: ArchiveLocation, clock: @escaping () -> Int) throws {
    self.clock = clock
    connection = try FileFormat.state.openForWriting(location.statePath)
    watch = FileWatch(path: location.statePath)
    // None of this can be fetched again, so a commit is on disk before a command confirms it.
    try connection.execute(script: "PRAGMA synchronous = FULL")
  }

  /// Opens the state only to read it, which works on a full disk too. Without a file, it is empty.
  package init(readingFile path: String) throws {
    clock = epochMilliseconds
    watch = FileWatch(path: path)
    connection =
      try FileFormat.hasContent(path)
      ? FileFormat.state.openForReading(path).connection : FileFormat.state.openEmpty()
    try connection.execute(script: "PRAGMA query_only = ON")
  }

  /// Whether the file was removed or replaced, so that a change would be written to one that nobody reads.
  package var isOutdated: Bool { watch.isOutdated }

  package func transaction<Result>(_ body: () throws -> Result) throws -> Result {
    try connection.transaction(body)
  }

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

  /// Adds a bookmark, or replaces the one with its id. A field's time moves only if the field changes, or
  /// merging would let an untouched field undo another machine's edit.
  package func save(_ bookmark: Bookmark) throws {
    try connection.run(
      """
      INSERT INTO bookmark VALUES (?1, 1, ?2, ?3, ?4, ?5, iif(?4 = '[]', 0, ?2), iif(?5 IS NULL, 0, ?2))
      ON CONFLICT DO UPDATE SET active = 1, changed = max(changed + 1, ?2), created = ?3, tags = ?4, note = ?5,
        tags_changed = iif(tags = ?4, tags_changed, max(changed + 1, ?2)),
        note_changed = iif(note IS ?5, note_changed, max(changed + 1, ?2))
      """, bookmark.id, clock(), bookmark.created, bookmark.tags.jsonBytes, bookmark.note)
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

  /// Returns false if there was no such bookmark.
  @discardableResult package func removeBookmark(_ id: Int) throws -> Bool {
    try connection.run(
      """
      UPDATE bookmark SET active = 0, tags = '[]', note = NULL, changed = max(changed + 1, ?1),
        tags_changed = iif(tags = '[]', tags_changed, max(changed + 1, ?1)),
        note_changed = iif(note IS NULL, note_changed, max(changed + 1, ?1))
      WHERE id = ?2 AND active
      """, clock(), id)
    return connection.changes > 0
  }

  /// Notes comments that a catch-up has counted. They stay unread.
  package func announce(_ ids: [Int]) throws {
    for id in ids { try connection.run("INSERT OR IGNORE INTO announced VALUES (?)", id) }
  }

  package func mark(_ ids: some Sequence<Int>, read: Bool) throws {
    let now = clock()
    try transaction {
      let statement = try connection.statement(
        """
        INSERT INTO read_mark VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET
          active = excluded.active, changed = max(changed + 1, excluded.changed)
        """)
      for id in ids { try statement.bind(id).bind(read).bind(now).run() }
    }
  }
}
