import Basics
import HackerNews
import SQLite
import Storage

/// Something wrong with an archive.
package struct Problem: Equatable, Sendable {
  package let description: String
  /// Whether it is in what is derived from the items, and so can be rebuilt.
  package let isRepairable: Bool
}

extension ArchiveLocation {
  /// Checks both files, and everything derived from the items against the items.
  package func verify() throws -> [Problem] {
    let files = [(FileFormat.archive, path), (.state, statePath)].filter { FileFormat.hasContent($1) }
    let damage: [Problem] = try files.compactMap { format, path in
      try format.damage(at: path).map {
        Problem(description: "\(path) is damaged: \($0)", isRepairable: false)
      }
    }
    guard damage.isEmpty else { return damage }
    return try ArchiveReader(self).derivedProblems().map { Problem(description: $0, isRepairable: true) }
  }
}

extension ArchiveReader {
  fileprivate func derivedProblems() throws -> [String] {
    try connection.snapshot { try indexProblems() + tallyProblems() + rootProblems() + coverageProblems() }
  }

  /// FTS5's own check passes even after a row was deleted with the wrong terms. So every item is folded
  /// again, and a sum over its terms is compared with the same sum over the index.
  private func indexProblems() throws -> [String] {
    guard try hasCurrentIndex else {
      // Format 1 archives got their index with their first item.
      return try highestId() == 0 ? [] : ["the search index is unfinished, or from another release"]
    }
    var expected: [SearchIndex: Checksum] = [:]
    func expect(_ rows: [IndexRow]) {
      for row in rows {
        for column in [row.document.title, row.document.text] {
          column.withUnsafeBufferPointer {
            expected[row.index, default: Checksum()].add(terms: $0, rowid: row.rowid)
          }
        }
      }
    }
    try connection.forEachBatchOfItems { expect($0.flatMap(IndexRow.rows)) }
    try connection.forEachBatchOfArticles { expect($0.flatMap(IndexRow.rows)) }
    try connection.execute(script: "PRAGMA query_only = OFF")
    defer { try? connection.execute(script: "PRAGMA query_only = ON") }
    return try SearchIndex.allCases.compactMap { index in
      var found = Checksum()
      do {
        let table = index.rawValue
        try connection.run(
          "CREATE VIRTUAL TABLE IF NOT EXISTS temp.\(table)_terms USING fts5vocab (main, \(table), instance)")
        let rows = try connection.statement("SELECT term, doc, offset FROM temp.\(table)_terms")
        while try rows.step() { rows.withBytes(0) { found.add(term: $0, rowid: rows[1], position: rows[2]) } }
      } catch let error as DatabaseError where !error.isBusy {
        return "the search index \(index.rawValue) cannot be read (\(error.message))"
      }
      return found == expected[index] ?? Checksum()
        ? nil : "the search index \(index.rawValue) does not match the items"
    }
  }

  private func tallyProblems() throws -> [String] {
    let wrong =
      try connection.integer(
        """
        WITH actual AS (
          SELECT coalesce(day, -1) AS day, count(*) AS items, total(type IN ('story', 'job', 'poll')) AS stories,
            total(type = 'comment') AS comments, min(id) AS first_id, max(id) AS last_id
          FROM item GROUP BY 1)
        SELECT (SELECT count(*) FROM actual LEFT JOIN tally USING (day)
            WHERE (tally.items, tally.stories, tally.comments) IS NOT (actual.items, actual.stories, actual.comments)
              OR tally.first_id > actual.first_id OR tally.last_id < actual.last_id)
          + (SELECT count(*) FROM tally WHERE items != 0 AND day NOT IN (SELECT day FROM actual))
        """) ?? 0
    return wrong == 0 ? [] : ["the counts of \(wrong.counting("day")) do not match the items"]
  }

  private func rootProblems() throws -> [String] {
    let wrong = try connection.integer("SELECT count(*) FROM (\(Self.misfiledReplies))") ?? 0
    return wrong == 0 ? [] : ["\(wrong.counting("comment")) under the wrong story"]
  }

  private func coverageProblems() throws -> [String] {
    guard try connection.ledger.isKept else { return [] }
    guard try connection.ledger.isTrueToRows() else {
      return ["the record of which ids are stored does not match the items"]
    }
    let count = try connection.forgottenIds().reduce(0) { $0 + $1.count }
    return count == 0 ? [] : ["\(count.counting("id")) that sync has passed, neither stored nor owed"]
  }

  /// Each comment whose story differs from its parent's, with the parent's.
  fileprivate static let misfiledReplies = """
    SELECT reply.id AS id,
      iif(parent.parent IS NULL AND parent.poll IS NULL AND parent.type IS NOT 'comment', parent.id, parent.story) AS root
    FROM item AS reply JOIN item AS parent ON parent.id = reply.parent
    WHERE reply.type = 'comment' AND root IS NOT NULL AND reply.story IS NOT root
    """
}

extension ArchiveWriter {
  /// Rebuilds all that is derived from the items, and owes the ids that have gone missing.
  package func repair() throws {
    try transaction {
      // Each round mends one more level. Comments that are each other's parents never settle, hence the limit.
      for _ in 1...10000 {
        try connection.run(
          "UPDATE item SET story = root FROM (\(ArchiveReader.misfiledReplies)) AS wrong WHERE item.id = wrong.id"
        )
        if connection.changes == 0 { break }
      }
      try connection.ledger.rebuild()
      for run in try connection.forgottenIds() { try owed.wanted.add(run) }
    }
    try rebuildIndex()
  }
}

extension Connection {
  /// Ids that plain syncs have passed, and that are neither accounted for, pruned, wanted nor owed.
  fileprivate func forgottenIds() throws -> [ClosedRange<Int>] {
    guard let first = try value(of: .firstFollowedId), let last = try value(of: .cursor), first <= last else {
      return []
    }
    var gaps = [first...last]
    for table in [IdRuns.Table.accounted, .pruned, .wanted] {
      gaps = try gaps.flatMap(IdRuns(table, in: self).gaps)
    }
    return try gaps.joined().filter { try integer("SELECT 1 FROM owed WHERE id = ?", $0) == nil }.runs
  }
}

/// A sum over (term, row, position) that does not depend on their order.
private struct Checksum: Equatable {
  private var sum: UInt64 = 0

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
  }
}
