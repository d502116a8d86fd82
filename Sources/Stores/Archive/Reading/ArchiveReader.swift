import Basics
import HackerNews
import SQLite
import SearchText
import Storage
import UserData

/// Reads the archive and the user's state together. It never waits for a writer.
package final class ArchiveReader {
  /// Spelled as in the `live_post` index, which SQLite uses only for the very same condition.
  static let isLivePost = "type IN ('story', 'job', 'poll') AND dead = 0 AND deleted = 0"

  package let location: ArchiveLocation
  /// Whether what authors deleted is shown.
  package var revealsRemoved = false
  package private(set) var mutes = MuteFilter([])
  package let connection: Connection
  private let fileWatches: [FileWatch]
  /// The rules are parsed again only when they have changed.
  private var lastMutes = (rules: [String](), filter: MuteFilter([]))
  /// Each search asks for the coverage of the same thousands of days.
  var lastCoverage: (days: ClosedRange<Day>, dataVersion: Int?, coverage: [DayCoverage])?

  /// Files of an older format are upgraded first.
  package convenience init(_ location: ArchiveLocation, onSlowUpgrade: @escaping () -> Void = {}) throws {
    try location.requireArchive()
    var watch = FileWatch(path: location.path)
    let (connection, access) = try location.connectForReading(onSlowUpgrade: onSlowUpgrade)
    watch.access = access
    try self.init(location, archive: connection, watches: [watch])
  }

  /// The user's own data beside no items, for when the archive is gone or damaged.
  package convenience init(withoutArchive location: ArchiveLocation) throws {
    try self.init(location, archive: try FileFormat.archive.openEmpty(), watches: [])
  }

  private init(_ location: ArchiveLocation, archive connection: Connection, watches: [FileWatch]) throws {
    self.location = location
    self.connection = connection
    fileWatches = watches + [try Self.attachState(of: location, to: connection)]
    try connection.execute(script: "PRAGMA query_only = ON")
  }

  /// Whether the files hold what only a new reader would see.
  package var isOutdated: Bool { fileWatches.contains(where: \.isOutdated) }

  /// Whether a file in a folder that cannot be written has changed under this reader.
  package var hasMissedWrite: Bool { fileWatches.contains(where: \.hasMissedWrite) }

  /// Whether it holds on to no earlier state of the files.
  package var isAtRest: Bool { connection.isAtRest }

  /// Takes up the user's mutes as they stand now, or lets go of them.
  package func applyMutes(_ isOn: Bool) throws {
    if isOn, case let rules = try connection.muteTexts(), rules != lastMutes.rules {
      lastMutes = (rules, MuteFilter(MuteRule.parsing(stored: rules)))
    }
    mutes = isOn ? lastMutes.filter : MuteFilter([])
  }

  /// Makes a running read fail with a `DatabaseError` that `isInterrupt` as soon as `test` returns true.
  package func interrupt(when test: (() -> Bool)?) { connection.interrupt(when: test) }

  /// Lets all of `body`'s reads see one state of the files.
  package func snapshot<Result>(_ body: () throws -> Result) throws -> Result {
    try connection.snapshot(body)
  }

  /// Whether every item is in the search index, if perhaps under an older release's terms.
  package var canSearch: Bool {
    get throws { try connection.indexStates.canAnswer }
  }

  package var isIndexCurrent: Bool {
    get throws { try connection.indexStates == .current && hasAllTopics }
  }

  package var hasAllTopics: Bool {
    get throws { try TopicIndex(in: connection)?.backlog == 0 }
  }

  package var itemCount: Int {
    get throws { try connection.itemCount }
  }

  package func value(of meta: Meta) throws -> Int? { try connection.value(of: meta) }

  package func item(_ id: Int) throws -> Item? { try connection.stored(id).map { shown($0.item) } }

  /// The story that a comment is in.
  package func story(of item: Item) throws -> Item? { try item.story.flatMap(self.item) }

  /// How many live comments are below one, at any depth.
  package func replyCount(of comment: Item) throws -> Int {
    let inThread = comment.story == nil ? "story IS NULL AND type = 'comment' AND ?1 IS NULL" : "story = ?1"
    let replies = try connection.statement(
      "SELECT id, dead OR deleted FROM item WHERE \(inThread) AND parent = ?2")
    var count = 0
    var parents = [comment.id]
    while let parent = parents.popLast() {
      try replies.reset().bind(comment.story).bind(parent)
      // Comments that are each other's parents lead back to the first.
      while try replies.step(), replies[0] != comment.id {
        parents.append(replies[0])
        if replies[1] == 0 { count += 1 }
      }
    }
    return count
  }

  package var commentCount: Int {
    get throws { try connection.integer("SELECT sum(comments) FROM tally") ?? 0 }
  }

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

  package func savedEntry(_ id: Int) throws -> SavedEntry? {
    try connection.bookmark(withId: id).map(savedEntry)
  }

  package func savedEntry(for bookmark: Bookmark) throws -> SavedEntry {
    let archived = try item(bookmark.id)
    return SavedEntry(
      bookmark, entry: try entry(for: archived ?? Item(id: bookmark.id)), isArchived: archived != nil,
      story: try archived?.story.flatMap(item))
  }

  /// The last snapshot of a feed.
  package func lastSnapshot(of feed: Feed) throws -> (time: Int, ids: [Int])? {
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

  private static func attachState(of location: ArchiveLocation, to connection: Connection) throws -> FileWatch
  {
    var watch = FileWatch(path: location.statePath)
    guard location.hasOwnState else {
      watch.access = nil
      try connection.execute(
        script: """
          ATTACH ':memory:' AS state;
          CREATE TABLE state.bookmark (id, active, created, tags, note, newest_id);
          CREATE TABLE state.read_mark (id, active, changed); CREATE TABLE state.mute (rule, active, changed);
          CREATE TABLE state.announced (id, active, changed);
          CREATE TABLE state.thread_place (id, selected, top, top_line, folded);
          CREATE TABLE state.thread_visit (id, newest, newest_before, time);
          CREATE TABLE state.watch (id, token, name, query, scope, added, active, changed)
          """
      )
      return watch
    }
    // The first connection stays open meanwhile, so that the file's log is set up only once.
    let (state, access) = try FileFormat.state.openForReading(location.statePath)
    try withExtendedLifetime(state) {
      try connection.run(
        "ATTACH ? AS state", Connection.uri(for: location.statePath, parameters: access.rawValue))
    }
    watch.access = access
    return watch
  }
}
