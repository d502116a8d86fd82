import Basics
import HackerNews
import Platform
import SQLite
import Storage
import UserData

/// An item with what the user has made of it.
package struct Entry: Equatable, Sendable {
  package var item: Item
  package var isRead: Bool
  package var isBookmarked: Bool

  package init(_ item: Item, isRead: Bool = false, isBookmarked: Bool = false) {
    self.item = item
    self.isRead = isRead
    self.isBookmarked = isBookmarked
  }
}

/// Reads the archive and the user's state together. It never waits for a writer.
package final class Library {
  /// Spelled as in the `live_post` index, which SQLite uses only for the very same condition.
  static let isLivePost = "type IN ('story', 'job', 'poll') AND dead = 0 AND deleted = 0"

  package let location: ArchiveLocation
  /// Whether what authors deleted is shown.
  package var revealsRemoved = false
  package let mutes: MuteFilter
  let connection: Connection

  package convenience init(_ location: ArchiveLocation, appliesMutes: Bool = true) throws {
    try location.requireArchive()
    let archive = try FileFormat.archive.openForReading(location.path).connection
    try self.init(location, archive: archive, appliesMutes: appliesMutes)
  }

  /// The user's own data beside no items, for when the archive is gone or damaged.
  package convenience init(withoutArchive location: ArchiveLocation) throws {
    try self.init(location, archive: try FileFormat.archive.openEmpty(), appliesMutes: false)
  }

  private init(_ location: ArchiveLocation, archive connection: Connection, appliesMutes: Bool) throws {
    self.location = location
    self.connection = connection
    if location.hasState {
      // The first connection stays open meanwhile, so that the file's log is set up only once.
      let (state, parameters) = try FileFormat.state.openForReading(location.statePath)
      try withExtendedLifetime(state) {
        try connection.run(
          "ATTACH ? AS state", Connection.uri(for: location.statePath, parameters: parameters))
      }
    } else {
      try connection.run("ATTACH ':memory:' AS state")
      try connection.execute(
        script: """
          CREATE TABLE state.bookmark (id, active, changed, created, tags, note, tags_changed, note_changed);
          CREATE TABLE state.read_mark (id, active, changed); CREATE TABLE state.mute (rule, active, changed);
          CREATE TABLE state.announced (id)
          """
      )
    }
    try connection.execute(script: "PRAGMA query_only = ON")
    mutes = MuteFilter(appliesMutes ? try connection.muteRules() : [])
  }

  package var hasCurrentIndex: Bool {
    get throws { try connection.hasCurrentIndex }
  }

  package func value(of meta: Meta) throws -> Int? { try connection.value(of: meta) }

  package func item(_ id: Int) throws -> Item? { try connection.stored(id).map { shown($0.item) } }

  package func highestId() throws -> Int { try connection.integer("SELECT max(id) FROM item") ?? 0 }

  package func entry(_ id: Int) throws -> Entry? { try item(id).map(entry(for:)) }

  /// The entries of those ids that are archived, in the given order.
  package func entries(_ ids: some Sequence<Int>) throws -> [Entry] {
    try connection.snapshot { try ids.compactMap(entry) }
  }

  package func entry(for item: Item) throws -> Entry {
    let marks = try connection.statement(
      "SELECT (SELECT active FROM read_mark WHERE id = ?1), (SELECT active FROM bookmark WHERE id = ?1)")
    _ = try marks.bind(item.id).step()
    return Entry(shown(item), isRead: marks[0] != 0, isBookmarked: marks[1] != 0)
  }

  /// Every bookmark, newest first.
  package func bookmarks() throws -> [Bookmark] { try connection.bookmarks() }

  /// The last snapshot of a feed.
  package func snapshot(of feed: Feed) throws -> (time: Int, ids: [Int])? {
    // The last one written, whatever the clock said then.
    try connection.rows(
      "SELECT time, ids FROM feed_snapshot WHERE rowid = (SELECT max(rowid) FROM feed_snapshot WHERE feed = ?)",
      feed.rawValue
    ) {
      ($0[0], $0.text(1).flatMap(Item.ids(in:)) ?? [])
    }.first
  }

  package func profile(_ name: String) throws -> Profile? {
    try connection.rows("SELECT name, created, karma, about FROM profile WHERE name = ?", name) {
      Profile(name: $0.text(0) ?? name, created: $0.integer(1), karma: $0.integer(2), about: $0.text(3))
    }.first
  }

  private func shown(_ item: Item) -> Item { revealsRemoved ? item : item.redacted }
}
