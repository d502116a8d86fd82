import HackerNews
import SQLite

/// Rows to take out of and put into the search indexes, gathered so that they can be written in order.
struct IndexChanges {
  private var removed: [IndexRow] = []
  private var added: [IndexRow] = []

  mutating func add(_ rows: [IndexRow]) { added += rows }

  mutating func remove(_ rows: [IndexRow]) { removed += rows }

  mutating func remove(_ item: Item) { removed += IndexRow.rows(for: item) }

  mutating func replace(_ old: Item, with new: Item) {
    var unchanged = old
    unchanged.kids = new.kids
    unchanged.story = new.story
    unchanged.parent = new.parent
    guard unchanged != new else { return }
    let before = IndexRow.rows(for: old)
    let after = IndexRow.rows(for: new)
    removed += before.filter { !after.contains($0) }
    added += after.filter { !before.contains($0) }
  }

  /// FTS5 writes a new segment each time that a rowid goes down, so each pass is sorted.
  func write(to connection: Connection) throws {
    for index in SearchIndex.allCases {
      let table = index.rawValue
      let (columns, values) = index.holdsStories ? ("rowid, text, title", "?, ?, ?") : ("rowid, text", "?, ?")
      let passes = [
        (removed, "INSERT INTO \(table) (\(table), \(columns)) VALUES ('delete', \(values))"),
        (added, "INSERT INTO \(table) (\(columns)) VALUES (\(values))"),
      ]
      for (all, sql) in passes {
        let order = all.indices.filter { all[$0].index == index }.map { (all[$0].rowid, $0) }.sorted(by: <)
        guard !order.isEmpty else { continue }
        let statement = try connection.statement(sql)
        for (rowid, position) in order {
          try statement.bind(rowid).bind(all[position].document.text)
          if index.holdsStories { try statement.bind(all[position].document.title) }
          try statement.run()
        }
      }
    }
  }
}
