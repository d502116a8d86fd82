import Basics
import HackerNews
import Platform
import SQLite

/// A copy of an item on its way into the archive. Folding its text is most of the cost of storing it,
/// so that is done here, where another thread can do it.
package struct Arrival: Sendable {
  package let item: Item
  package let source: Source
  fileprivate let indexRows: [IndexRow]

  package init(_ item: Item, from source: Source) {
    self.item = item
    self.source = source
    indexRows = IndexRow.rows(for: item)
  }
}

/// What storing an item did.
package struct ItemChange {
  package let before: StoredItem?
  package let after: Item

  package var isNew: Bool { before == nil }
  package var isUpdate: Bool { before.map { $0.item != after } ?? false }
}

/// The one way into the archive, for sync and import alike. It never touches the state file.
package final class ArchiveWriter {
  /// Above this, a commit waits a moment for readers to let the log start over.
  private static let logSizeLimit = 256 << 20

  package let location: ArchiveLocation
  let connection: Connection
  private let lock: FileLock

  /// `onRebuild` is called before the search index is rebuilt, which takes long on a large archive.
  package init(_ location: ArchiveLocation, holding lock: FileLock, onRebuild: () -> Void = {}) throws {
    self.location = location
    self.lock = lock
    connection = try FileFormat.archive.openForWriting(location.path)
    // A power cut may lose the last commits, but together with the record that they were made.
    try connection.execute(
      script: """
        PRAGMA synchronous = NORMAL; PRAGMA secure_delete = OFF; PRAGMA cache_size = -49152;
        PRAGMA journal_size_limit = \(Self.logSizeLimit / 2); PRAGMA wal_autocheckpoint = 4000;
        """)
    if try !connection.hasCurrentIndex {
      if try itemCount > 0 { onRebuild() }
      try rebuildIndex()
    }
  }

  package var itemCount: Int {
    get throws { try connection.integer("SELECT sum(items) FROM tally") ?? 0 }
  }

  package func value(of meta: Meta) throws -> Int? { try connection.value(of: meta) }
  package func set(_ meta: Meta, to value: Int) throws { try connection.set(meta, to: value) }
  package func stored(_ id: Int) throws -> StoredItem? { try connection.stored(id) }

  package func transaction<Result>(_ body: () throws -> Result) throws -> Result {
    let result = try connection.transaction(body)
    if !connection.isInTransaction, Files.size(of: location.path + "-wal") ?? 0 > Self.logSizeLimit {
      try emptyLog()
    }
    return result
  }

  /// Merges the arrivals into the archive, and keeps the indexes and counts in step.
  package func store(_ arrivals: [Arrival], at time: Int, onChange: (ItemChange) -> Void = { _ in }) throws {
    try transaction {
      var rest = arrivals.indices.map { (id: arrivals[$0].item.id, position: $0) }.sorted(by: <)
      // An id that comes twice waits for another round, as each round changes an index row only once.
      while !rest.isEmpty {
        var batch = try ItemBatch(connection, time: time)
        var lastId = 0
        rest = try rest.filter { id, position in
          guard id != lastId else { return true }
          lastId = id
          onChange(try batch.store(arrivals[position]))
          return false
        }
        try batch.finish()
      }
    }
  }

  /// Moves the write-ahead log into the archive and truncates it, unless a reader holds on to it.
  func emptyLog() throws {
    connection.waitForLocks(seconds: 2)
    defer { connection.waitForLocks(seconds: 30) }
    try connection.execute(script: "PRAGMA wal_checkpoint(TRUNCATE)")
  }
}

/// The writes for a run of items with ascending ids.
private struct ItemBatch {
  private let connection: Connection
  private let time: Int
  private let lookup: ItemLookup
  private let insert: Statement
  private let replace: Statement
  private var roots: ThreadRoots
  private var index = IndexChanges()
  private var tally = TallyChanges()

  init(_ connection: Connection, time: Int) throws {
    self.connection = connection
    self.time = time
    let row = "INTO item (\(StoredItem.columns)) VALUES (\(StoredItem.placeholders))"
    insert = try connection.statement("INSERT OR IGNORE \(row)")
    replace = try connection.statement("REPLACE \(row)")
    lookup = try ItemLookup(connection)
    roots = try ThreadRoots(connection)
  }

  mutating func store(_ arrival: Arrival) throws -> ItemChange {
    var new = StoredItem(arrival.item, source: arrival.source, fetched: arrival.source == .dump ? nil : time)
    new.item.story = try roots.story(of: new.item, hint: new.item.story)
    try new.bind(to: insert).run()
    guard connection.changes == 0, let old = try lookup.stored(new.item.id) else {
      roots.note(new.item, previousRoot: nil)
      index.add(arrival.indexRows)
      tally.count(new.item)
      return ItemChange(before: nil, after: new.item)
    }

    new.item = old.item.merging(arrival.item, from: arrival.source, storedSource: old.source)
    let storedHint = new.item.container == old.item.container ? old.item.story : nil
    let offeredHint = new.item.container == arrival.item.container ? arrival.item.story : nil
    new.item.story = try roots.story(of: new.item, hint: storedHint ?? offeredHint)
    if arrival.source < old.source { (new.source, new.fetched) = (old.source, old.fetched) }
    if new != old { try new.bind(to: replace).run() }
    roots.note(new.item, previousRoot: old.item.root)
    index.replace(old.item, with: new.item)
    if new.item.time != old.item.time || new.item.type != old.item.type {
      tally.count(old.item, weight: -1)
      tally.count(new.item)
    }
    return ItemChange(before: old, after: new.item)
  }

  mutating func finish() throws {
    try roots.finish()
    try tally.write(to: connection)
    try index.write(to: connection)
  }
}

extension ArchiveWriter {
  /// Gives each comment that came without a parent the one whose `kids` name it, as some dumps require.
  package func linkParentlessComments() throws {
    let parentless = "SELECT id FROM item WHERE story IS NULL AND type = 'comment' AND parent IS NULL"
    guard try connection.integer(parentless) != nil else { return }
    let links = try connection.rows(
      """
      SELECT kid.value, item.id FROM item, json_each(item.kids) AS kid
      WHERE item.kids IS NOT NULL AND kid.value IN (\(parentless))
      """
    ) { (kid: $0[0], parent: $0[1]) }
    for chunk in links.chunks(of: 50000) {
      let arrivals = chunk.map { link in
        var item = Item(id: link.kid)
        item.parent = link.parent
        return Arrival(item, from: .dump)
      }
      try store(arrivals, at: 0)
    }
  }
}
