import HackerNews
import SQLite

/// Changes to the search indexes and the facts, gathered so that they can be written in order.
struct IndexChanges {
  private let states: IndexStates
  private let isCurrent: Bool
  private var removed: [IndexRow] = []
  private var added: [IndexRow] = []
  private var cells: [CellChange] = []
  private var liveCounts = LiveCounts()
  private var topics = TopicChanges()

  /// The states must be those of the transaction that writes the changes.
  init(_ states: IndexStates) {
    self.states = states
    isCurrent = states == .current
  }

  /// `currentRows` are the item's rows in the newest version of terms.
  mutating func add(_ item: Item, currentRows: [IndexRow]) {
    added += isCurrent ? currentRows : states.rows(for: item, current: currentRows)
    noteFacts(of: item)
    count(item, weight: 1)
    topics.add(item)
  }

  mutating func remove(_ item: Item) {
    removed += states.rows(for: item)
    if states.hasFacts(ofId: item.id) { cells.append((item.id, nil)) }
    count(item, weight: -1)
    topics.remove(item)
  }

  mutating func replace(_ old: Item, with new: Item) {
    if ItemFacts(old) != ItemFacts(new) { noteFacts(of: new) }
    if (old.time, old.type, old.isLive) != (new.time, new.type, new.isLive) {
      count(old, weight: -1)
      count(new, weight: 1)
    }
    topics.replace(old, with: new)
    var unchanged = old
    unchanged.kids = new.kids
    unchanged.story = new.story
    unchanged.parent = new.parent
    if unchanged != new { replace(states.rows(for: old), with: states.rows(for: new)) }
  }

  mutating func replace(_ old: Article?, with new: Article?) {
    replace(old.map(states.rows) ?? [], with: new.map(states.rows) ?? [])
  }

  /// Gives an item the rows of these states in place of those of `earlier` ones.
  mutating func upgrade(_ item: Item, from earlier: IndexStates) {
    if !earlier.hasFacts(ofId: item.id) {
      noteFacts(of: item)
      count(item, weight: 1)
    }
    if states.mayDiffer(from: earlier, for: item) {
      replace(earlier.rows(for: item), with: states.rows(for: item))
    }
  }

  mutating func upgrade(_ article: Article, from earlier: IndexStates) {
    replace(earlier.rows(for: article), with: states.rows(for: article))
  }

  /// For a reply that has followed an ancestor into a thread.
  mutating func noteRefiled(_ item: Item) {
    noteFacts(of: item)
    topics.add(item)
  }

  private mutating func noteFacts(of item: Item) {
    if states.hasFacts(ofId: item.id) { cells.append((item.id, ItemFacts(item).cell)) }
  }

  /// FTS5 writes a new segment each time that a rowid goes down, so each pass is sorted.
  func write(to connection: Connection) throws {
    try connection.write(cells: cells)
    try liveCounts.write(to: connection)
    try topics.write(to: connection)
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

  private mutating func count(_ item: Item, weight: Int) {
    if states.hasFacts(ofId: item.id) { liveCounts.count(item, weight: weight) }
  }

  private mutating func replace(_ before: [IndexRow], with after: [IndexRow]) {
    removed += before.filter { !after.contains($0) }
    added += after.filter { !before.contains($0) }
  }
}
