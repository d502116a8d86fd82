import Basics
import HackerNews
import Platform
import SQLite

/// FTS5's own check passes even after a row was deleted with the wrong terms. So every item is folded again, and a
/// sum over its terms is compared with the same sum over the index.
struct IndexCheck {
  /// Reading so many of the index's terms takes about as long as folding an item.
  private static let termsPerItem = 60
  private static let termsPerReport = 1 << 18

  let connection: Connection
  let onProgress: WorkProgress.Listener

  func problems() throws -> [String] {
    let states = try connection.indexStates
    guard states.canAnswer else {
      // Format 1 archives got their index with their first item.
      let isEmpty = try connection.integer("SELECT max(id) FROM item") == nil
      return isEmpty ? [] : ["the search index is unfinished, or from another release"]
    }
    let stored = try StoredTerms(connection)
    let expected = try expectedSums(in: states) { try stored.read(count: $0 * Self.termsPerItem) }
    while !stored.isAtEnd {
      onProgress(
        WorkProgress("Checking the index", done: stored.count, of: expected.termCount, unit: "terms"))
      try stored.read(count: Self.termsPerReport)
    }
    var problems = SearchIndex.allCases.compactMap {
      stored.problem(in: $0, expecting: expected.indexes[$0] ?? Checksum())
    }
    var facts = Checksum()
    try connection.forEachCell { facts.add(cell: $1, id: $0) }
    if facts != expected.facts { problems.append("the search index item_facts does not match the items") }
    if try LiveCounts(connection) != expected.liveCounts {
      problems.append("the search index live_count does not match the items")
    }
    return problems
  }

  /// Another thread folds each batch of items, while this one calls `meanwhile` with its size.
  private func expectedSums(in states: IndexStates, meanwhile: (Int) throws -> Void) throws -> ExpectedSums {
    let batches = Channel<[Item]>(capacity: 2)
    let sums = Locked(ExpectedSums(states: states))
    let folder = try Worker {
      while let items = batches.receive() { sums.withLock { $0.add(items) } }
    }
    defer { batches.close() }
    let total = try connection.itemCount
    var done = 0
    try connection.forEachBatchOfItems { items in
      batches.send(items)
      try meanwhile(items.count)
      done += items.count
      onProgress(WorkProgress("Checking the items", done: done, of: total))
    }
    batches.close()
    folder.join()
    var expected = sums.withLock { $0 }
    try connection.forEachBatchOfArticles { expected.add($0.flatMap(states.rows)) }
    return expected
  }
}

/// What the index should add up to.
private struct ExpectedSums {
  let states: IndexStates
  var indexes: [SearchIndex: Checksum] = [:]
  var facts = Checksum()
  var liveCounts = LiveCounts()

  var termCount: Int { indexes.values.reduce(0) { $0 + $1.count } }

  mutating func add(_ items: [Item]) {
    for item in items {
      add(states.rows(for: item))
      guard states.hasFacts(ofId: item.id) else { continue }
      if let cell = ItemFacts(item).cell { facts.add(cell: cell, id: item.id) }
      liveCounts.count(item)
    }
  }

  mutating func add(_ rows: [IndexRow]) {
    for row in rows {
      for column in [row.document.title, row.document.text] {
        column.withUnsafeBufferPointer {
          indexes[row.index, default: Checksum()].add(terms: $0, rowid: row.rowid)
        }
      }
    }
  }
}

/// Adds up the terms that are in the indexes, a part at a time.
private final class StoredTerms {
  private var unread: [(index: SearchIndex, terms: Statement)] = []
  private var sums: [SearchIndex: Checksum] = [:]
  private var errors: [SearchIndex: String] = [:]

  init(_ connection: Connection) throws {
    try connection.execute(script: "PRAGMA query_only = OFF")
    for index in SearchIndex.allCases {
      try notingErrors(in: index) {
        try connection.run(
          "CREATE VIRTUAL TABLE IF NOT EXISTS temp.\(index.rawValue)_terms "
            + "USING fts5vocab (main, \(index.rawValue), instance)")
      }
    }
    try connection.execute(script: "PRAGMA query_only = ON")
    for index in SearchIndex.allCases where errors[index] == nil {
      try notingErrors(in: index) {
        let terms = try connection.statement("SELECT term, doc, offset FROM temp.\(index.rawValue)_terms")
        unread.append((index, terms))
      }
    }
  }

  var isAtEnd: Bool { unread.isEmpty }

  var count: Int { sums.values.reduce(0) { $0 + $1.count } }

  /// Reads up to `count` more terms of one index.
  func read(count: Int) throws {
    guard let (index, terms) = unread.first else { return }
    var sum = sums[index] ?? Checksum()
    let goal = sum.count + count
    try notingErrors(in: index) {
      while sum.count < goal, try terms.step() {
        terms.withBlob(0) {
          sum.add(term: $0.assumingMemoryBound(to: UInt8.self), rowid: terms[1], position: terms[2])
        }
      }
    }
    sums[index] = sum
    if sum.count < goal { unread.removeFirst() }
  }

  func problem(in index: SearchIndex, expecting expected: Checksum) -> String? {
    if let error = errors[index] { return "the search index \(index.rawValue) cannot be read (\(error))" }
    return sums[index] == expected ? nil : "the search index \(index.rawValue) does not match the items"
  }

  private func notingErrors(in index: SearchIndex, _ body: () throws -> Void) throws {
    do {
      try body()
    } catch let error as DatabaseError where !error.isBusy {
      errors[index] = error.message
    }
  }
}
