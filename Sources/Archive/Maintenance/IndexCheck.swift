import Basics
import HackerNews
import SQLite
import SearchText

/// FTS5's own check passes even after a row was deleted with the wrong terms. So every item is folded again, and a
/// sum over its terms is compared with the same sum over the index.
struct IndexCheck {
  let connection: Connection
  let onProgress: Progress.Listener

  func problems() throws -> [String] {
    let states = try connection.indexStates
    guard states.canAnswer else {
      // Format 1 archives got their index with their first item.
      let isEmpty = try connection.integer("SELECT max(id) FROM item") == nil
      return isEmpty ? [] : ["the search index is unfinished, or from another release"]
    }
    let expected = try expectedSums(in: states)
    try connection.execute(script: "PRAGMA query_only = OFF")
    defer { try? connection.execute(script: "PRAGMA query_only = ON") }
    var problems = try SearchIndex.allCases.compactMap {
      try problem(in: $0, expecting: expected.indexes[$0] ?? Checksum())
    }
    var facts = Checksum()
    if try connection.ledger.isKept { try connection.forEachCell { facts.add(cell: $1, id: $0) } }
    if facts != expected.facts { problems.append("the search index item_facts does not match the items") }
    if try connection.ledger.isKept, try LiveCounts(connection) != expected.liveCounts {
      problems.append("the search index live_count does not match the items")
    }
    return problems
  }

  private func expectedSums(in states: IndexStates) throws -> (
    indexes: [SearchIndex: Checksum], facts: Checksum, liveCounts: LiveCounts
  ) {
    var indexes: [SearchIndex: Checksum] = [:]
    var facts = Checksum()
    var liveCounts = LiveCounts()
    func expect(_ rows: [IndexRow]) {
      for row in rows {
        for column in [row.document.title, row.document.text] {
          column.withUnsafeBufferPointer {
            indexes[row.index, default: Checksum()].add(terms: $0, rowid: row.rowid)
          }
        }
      }
    }
    let total = try connection.itemCount
    var done = 0
    try connection.forEachBatchOfItems { items in
      for item in items {
        expect(states.rows(for: item))
        guard states.hasFacts(ofId: item.id) else { continue }
        if let cell = ItemFacts(item).cell { facts.add(cell: cell, id: item.id) }
        liveCounts.count(item)
      }
      done += items.count
      onProgress(Progress("Folding the items again", done: done, of: total))
    }
    try connection.forEachBatchOfArticles { expect($0.flatMap(states.rows)) }
    return (indexes, facts, liveCounts)
  }

  private func problem(in index: SearchIndex, expecting expected: Checksum) throws -> String? {
    let table = index.rawValue
    var found = Checksum()
    do {
      try connection.run(
        "CREATE VIRTUAL TABLE IF NOT EXISTS temp.\(table)_terms USING fts5vocab (main, \(table), instance)")
      let rows = try connection.statement("SELECT term, doc, offset FROM temp.\(table)_terms")
      while try rows.step() {
        rows.withBytes(0) { found.add(term: $0, rowid: rows[1], position: rows[2]) }
        guard found.count.isMultiple(of: 1 << 18) else { continue }
        onProgress(Progress("Checking \(table)", done: found.count, of: expected.count, unit: "terms"))
      }
    } catch let error as DatabaseError where !error.isBusy {
      return "the search index \(table) cannot be read (\(error.message))"
    }
    return found == expected ? nil : "the search index \(table) does not match the items"
  }
}

/// A sum over (term, row, position) that does not depend on their order.
private struct Checksum: Equatable {
  private var sum: UInt64 = 0
  private(set) var count = 0

  mutating func add(cell: UInt64, id: Int) {
    withUnsafeBytes(of: cell) {
      $0.withMemoryRebound(to: UInt8.self) { add(term: $0, rowid: id, position: 0) }
    }
  }

  mutating func add(terms: ByteView, rowid: Int) {
    var start = 0
    var position = 0
    for end in terms.indices where terms[end] == 32 {
      if end > start {
        add(term: ByteView(rebasing: terms[start..<end]), rowid: rowid, position: position)
        position += 1
      }
      start = end + 1
    }
  }

  mutating func add(term: ByteView, rowid: Int, position: Int) {
    var hash = UInt64(truncatingIfNeeded: rowid &* 1_000_003 &+ position)
    for byte in term { hash = (hash ^ hash >> 29 ^ UInt64(byte)) &* 0x9E37_79B9_7F4A_7C15 }
    sum &+= hash ^ hash >> 32
    count += 1
  }
}
