import Basics
import HackerNews
import SQLite
import Schema
import SearchText

/// The threads' topics, and the index that leads from a stem to the threads that have it.
package struct TopicIndex {
  struct Row: Sendable {
    let story: Int
    /// How many items the thread had when it was counted.
    let size: Int
    let topics: Topics

    var rowid: Int { SearchIndex.storiesByPoints.rowid(id: story, score: size) }
  }

  static let table = "topic_index"
  /// A change to the tables, to the folding of words or to their stems needs a new version.
  private static let version = 1
  private static let storiesAtATime = 20000

  let connection: Connection

  /// Nil if the archive has none yet, or one of another version.
  package init?(in connection: Connection) throws {
    guard try connection.value(of: .topicsVersion) == Self.version else { return nil }
    self.connection = connection
  }

  /// Starts afresh. Unless the archive `isEmpty`, all its threads have to be counted.
  @discardableResult init(creatingIn connection: Connection, isEmpty: Bool = false) throws {
    self.connection = connection
    try connection.execute(script: Scripts.topics)
    try connection.run("INSERT INTO topic_index (topic_index, rank) VALUES ('hashsize', ?)", 32 << 20)
    try connection.set(.topicsVersion, to: Self.version)
    try connection.set(.topicsBacklog, to: isEmpty ? 0 : .max)
  }

  /// The threads below this id have never been looked at.
  var backlog: Int {
    get throws { try connection.value(of: .topicsBacklog) ?? 0 }
  }

  package func topics(of story: Int) throws -> Topics { try row(of: story)?.topics ?? .none }

  /// The largest threads first.
  package func stories(about stem: String, tier: Int, limit: Int) throws -> [Int] {
    let term = "\"\(Topics.term(for: stem, tier: tier))\""
    return try connection.integers(
      "SELECT rowid FROM topic_index WHERE topic_index MATCH ? LIMIT ?", term, limit
    )
    .map(SearchIndex.id(ofRowid:))
  }

  package func hasThread(about stem: String) throws -> Bool {
    try Topics.tiers.indices.contains { try !stories(about: stem, tier: $0, limit: 1).isEmpty }
  }

  func row(of story: Int) throws -> Row? {
    try connection.rows("SELECT size, stems FROM topics WHERE story = ?", story) { row in
      Row(story: story, size: row[0], topics: Topics(text: row.withBlob(1, Array.init)))
    }.first
  }

  /// The markup of the live comments.
  func comments(on story: Int) throws -> [String] {
    try connection.rows(
      "SELECT text FROM item WHERE story = ? AND type = 'comment' AND dead = 0 AND deleted = 0", story
    ) { $0.text(0) }.compactMap { Item.isBlank($0) ? nil : $0 }
  }

  func addToWaiting(_ stories: Set<Int>) throws {
    let insert = try connection.statement("INSERT OR IGNORE INTO topics_waiting VALUES (?)")
    for story in stories.sorted() { try insert.bind(story).run() }
  }

  func removeFromWaiting(_ stories: [Int]) throws {
    let delete = try connection.statement("DELETE FROM topics_waiting WHERE story = ?")
    for story in stories { try delete.bind(story).run() }
  }

  func isWaiting(_ story: Int) throws -> Bool {
    try connection.integer("SELECT 1 FROM topics_waiting WHERE story = ?", story) != nil
  }

  /// The newest first.
  func waitingStories(outside ids: ClosedRange<Int> = 0...0, limit: Int) throws -> [Int] {
    try connection.integers(
      "SELECT story FROM topics_waiting WHERE story NOT BETWEEN ? AND ? ORDER BY story DESC LIMIT ?",
      ids.lowerBound, ids.upperBound, min(limit, Self.storiesAtATime))
  }

  /// The newest first.
  func backlogStories(limit: Int) throws -> [Int] {
    try connection.integers(
      "SELECT DISTINCT story FROM item WHERE story < ? ORDER BY story DESC LIMIT ?", backlog,
      min(limit, Self.storiesAtATime))
  }

  /// FTS5 writes a new segment each time that a rowid goes down, so this and `replace` sort their rows.
  func forget(_ stories: some Sequence<Int>) throws {
    for row in try stories.compactMap(row).sorted(by: { $0.rowid < $1.rowid }) {
      try connection.run(
        "INSERT INTO topic_index (topic_index, rowid, terms) VALUES ('delete', ?, ?)", row.rowid,
        row.topics.terms)
      try connection.run("DELETE FROM topics WHERE story = ?", row.story)
    }
  }

  func replace(_ rows: [Row]) throws {
    try forget(rows.map(\.story))
    for row in rows.sorted(by: { $0.story < $1.story }) {
      try connection.run("INSERT INTO topics VALUES (?, ?, ?)", row.story, row.size, row.topics.text)
    }
    for row in rows.sorted(by: { $0.rowid < $1.rowid }) {
      try connection.run("INSERT INTO topic_index (rowid, terms) VALUES (?, ?)", row.rowid, row.topics.terms)
    }
  }
}

/// What some changes to items mean for their threads' topics.
struct TopicChanges {
  private var grown: Set<Int> = []
  /// These threads may have lost a word. Their topics go at once, and come back when they are counted.
  private var spoiled: Set<Int> = []

  mutating func add(_ item: Item) {
    if let story = item.story { grown.insert(story) }
  }

  mutating func remove(_ item: Item) {
    if let story = item.story { spoiled.insert(story) }
  }

  mutating func replace(_ old: Item, with new: Item) {
    let isRewritten = (old.isComment, old.isLive, old.text) != (new.isComment, new.isLive, new.text)
    guard old.root != new.root || (isRewritten && (old.isComment || new.isComment)) else { return }
    spoiled.formUnion([old.root, new.root].compactMap(\.self))
  }

  func write(to connection: Connection) throws {
    guard !grown.isEmpty || !spoiled.isEmpty, let index = try TopicIndex(in: connection) else { return }
    try index.forget(spoiled)
    try index.addToWaiting(grown.union(spoiled))
  }
}

extension ArchiveReader {
  /// The stems that a story's comments are about, the most telling first.
  package func topics(of story: Int) throws -> [String] {
    try TopicIndex(in: connection)?.topics(of: story).stems ?? []
  }
}
