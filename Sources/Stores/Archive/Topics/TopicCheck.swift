import Basics
import SQLite
import SearchText

/// Topics depend on what the archive held when they were counted, so they cannot be counted again and compared.
/// What must hold is that none is missing, that each is in a live comment, and that the index has just these.
extension TopicIndex {
  private static let threadsPerCheck = 500

  func problems(onProgress: WorkProgress.Listener) throws -> [String] {
    do {
      let (strayCount, expected) = try checkRows(onProgress: onProgress)
      let missingCount = try missingCount()
      return [
        strayCount == 0
          ? nil : "the topics of \(strayCount.counting("thread")) have words that no live comment has",
        missingCount == 0 ? nil : "the topics of \(missingCount.counting("thread")) are missing",
        try storedTerms() == expected ? nil : "the search index \(Self.table) does not match the topics",
      ].compactMap(\.self)
    } catch let error as DatabaseError where !error.isBusy {
      return ["the search index \(Self.table) cannot be read (\(error.message))"]
    }
  }

  private func checkRows(onProgress: WorkProgress.Listener) throws -> (strayCount: Int, terms: Checksum) {
    let stories = try connection.integers("SELECT story FROM topics")
    let counters = TopicCounters(shares: [:])
    var strayCount = 0
    var terms = Checksum()
    for chunk in stories.chunks(of: Self.threadsPerCheck) {
      onProgress(
        WorkProgress("Checking the discussions", done: chunk.startIndex, of: stories.count, unit: "threads"))
      let rows = try chunk.compactMap(row)
      let threads = try rows.map { (topics: $0.topics, comments: try comments(on: $0.story)) }
      strayCount += try counters.map(threads) { $1.finds($0.topics, in: $0.comments, stemmer: $2) }.count {
        !$0
      }
      for row in rows {
        for term in row.topics.terms.split(separator: 32) {
          term.withUnsafeBufferPointer { terms.add(term: $0, rowid: row.rowid, position: 0) }
        }
      }
    }
    return (strayCount, terms)
  }

  private func missingCount() throws -> Int {
    try connection.integer(
      """
      SELECT count(*) FROM (SELECT story FROM item WHERE story >= ? GROUP BY story HAVING count(*) >= ?)
      WHERE story NOT IN (SELECT story FROM topics) AND story NOT IN topics_waiting
      """, backlog, TopicCounter.fewestComments) ?? 0
  }

  private func storedTerms() throws -> Checksum {
    try connection.execute(script: "PRAGMA query_only = OFF")
    defer { try? connection.execute(script: "PRAGMA query_only = ON") }
    try connection.run(
      "CREATE VIRTUAL TABLE IF NOT EXISTS temp.topic_terms USING fts5vocab (main, topic_index, instance)")
    let terms = try connection.statement("SELECT term, doc FROM temp.topic_terms")
    var sum = Checksum()
    while try terms.step() {
      terms.withBlob(0) {
        sum.add(term: $0.assumingMemoryBound(to: UInt8.self), rowid: terms[1], position: 0)
      }
    }
    return sum
  }
}
