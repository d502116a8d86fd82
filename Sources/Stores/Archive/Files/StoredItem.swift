import HackerNews
import JSON
import SQLite

/// An item with where and when it was read: a row of the `item` table.
package struct StoredItem: Equatable, Sendable {
  static let columns = """
    id, type, dead, deleted, time, score, descendants, parent, poll, story, source, fetched, by, title, url, \
    parts, kids, text
    """
  static let placeholders = Array(repeating: "?", count: 18).joined(separator: ", ")
  /// `isStub`, in SQL.
  static let stubCondition = "(source = 0 AND type IS NULL AND time IS NULL)"
  fileprivate static let selectById = "SELECT \(columns) FROM item WHERE id = ?"

  package var item: Item
  package var source: Source
  package var fetched: Int?

  package init(_ item: Item, from provenance: Provenance) {
    self.item = item
    self.item.lacksReplies = false
    self.item.provenance = nil
    source = provenance.source
    fetched = provenance.readAt
  }

  package var provenance: Provenance { Provenance(source, readAt: fetched) }

  /// A dump's row that has neither a type nor a time, as a crawler writes for a failed request. It vouches for
  /// nothing, so its id is still missing.
  package var isStub: Bool { source == .dump && item.type == nil && item.time == nil }

  /// Reads a row of `columns`.
  init(row: Statement) {
    item = Item(id: row[0])
    item.type = row.text(1)
    item.dead = row[2] != 0
    item.deleted = row[3] != 0
    item.time = row.integer(4)
    item.score = row.integer(5)
    item.descendants = row.integer(6)
    item.parent = row.integer(7)
    item.poll = row.integer(8)
    item.story = row.integer(9)
    source = Source(rawValue: row[10]) ?? .dump
    fetched = row.integer(11)
    item.by = row.text(12)
    item.title = row.text(13)
    item.url = row.text(14)
    item.parts = row.text(15).flatMap(Item.ids(in:))
    item.kids = row.text(16).flatMap(Item.ids(in:))
    item.text = row.text(17)
  }

  /// Binds the values of `columns`.
  func bind(to statement: Statement) throws -> Statement {
    try statement.bind(item.id).bind(item.type).bind(item.dead).bind(item.deleted).bind(item.time)
      .bind(item.score).bind(item.descendants).bind(item.parent).bind(item.poll).bind(item.story)
      .bind(source.rawValue).bind(fetched).bind(item.by).bind(item.title).bind(item.url)
      .bind(item.parts?.jsonBytes).bind(item.kids?.jsonBytes).bind(item.text)
  }
}

/// Looks items up by id through one prepared statement.
package struct ItemLookup {
  private let statement: Statement

  package init(_ connection: Connection) throws {
    statement = try connection.statement(StoredItem.selectById)
  }

  package func stored(_ id: Int) throws -> StoredItem? {
    defer { statement.reset() }
    return try statement.bind(id).step() ? StoredItem(row: statement) : nil
  }
}

extension Connection {
  package var itemCount: Int {
    get throws { try integer("SELECT sum(items) FROM tally") ?? 0 }
  }

  package func stored(_ id: Int) throws -> StoredItem? { try ItemLookup(self).stored(id) }

  /// The items for which an SQL condition holds.
  package func items(where condition: String, _ values: Int...) throws -> [Item] {
    let statement = try statement("SELECT \(StoredItem.columns) FROM item WHERE \(condition)")
    for value in values { try statement.bind(value) }
    return try statement.rows { StoredItem(row: $0).item }
  }

  /// Visits every item in id order, a batch at a time, with no read left open between batches.
  func forEachBatchOfItems(_ visit: ([Item]) throws -> Void) throws {
    var last = 0
    while case let batch = try items(where: "id > ? ORDER BY id LIMIT 20000", last), let end = batch.last {
      try visit(batch)
      last = end.id
    }
  }
}
