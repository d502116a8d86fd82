import HackerNews
import SQLite
import Schema
import SearchText

extension Connection {
  var hasCurrentIndex: Bool {
    get throws { try value(of: .indexVersion) == IndexDocument.version }
  }

  func createEmptyIndex() throws {
    try execute(script: Scripts.searchIndex)
    for table in SearchIndex.allCases.map(\.rawValue) {
      // A large buffer makes one segment of each batch, which leaves less to merge.
      try run("INSERT INTO \(table) (\(table), rank) VALUES ('hashsize', ?)", 64 << 20)
      try run("INSERT INTO \(table) (\(table), rank) VALUES ('automerge', ?)", 8)
      // Small pages let a rare word skip through a common one.
      try run("INSERT INTO \(table) (\(table), rank) VALUES ('pgsz', ?)", 1000)
    }
  }
}

extension ArchiveWriter {
  /// Builds the search index and the tallies afresh from the items. If it is cut short, the next
  /// writer starts it again.
  package func rebuildIndex() throws {
    try dropIndex()
    var tally = TallyChanges()
    var lastId = 0
    let sizes = 1...50000
    try inSteps(of: sizes) { size in
      let items = try connection.items(where: "id > ?1 ORDER BY id LIMIT ?2", lastId, size)
      var changes = IndexChanges()
      changes.add(items.flatMap(IndexRow.rows))
      try transaction { try changes.write(to: connection) }
      for item in items { tally.count(item) }
      lastId = items.last?.id ?? lastId
      let isCramped = size < sizes.upperBound
      for index in SearchIndex.allCases where isCramped { try mergeSegments(of: index, intoOne: false) }
      return items.count < size
    }
    try connection.forEachBatchOfArticles { articles in
      var changes = IndexChanges()
      changes.add(articles.flatMap(IndexRow.rows))
      try transaction { try changes.write(to: connection) }
    }
    try transaction {
      try connection.run("DELETE FROM tally")
      try tally.write(to: connection)
      try connection.set(.indexVersion, to: IndexDocument.version)
    }
    try refreshVocabulary()
  }

  /// Leaves the index empty, and marked as unfinished.
  func dropIndex() throws {
    try transaction {
      try connection.set(.indexVersion, to: 0)
      try connection.set(.vocabularyItems, to: 0)
      try connection.createEmptyIndex()
    }
  }

  /// Refreshes the vocabulary once the archive has changed by a tenth, or at all while that is cheap.
  /// `shouldStop` abandons the work, which is then left for next time.
  package func refreshVocabularyIfStale(shouldStop: @escaping () -> Bool = { false }) throws {
    let items = try itemCount
    let counted = try value(of: .vocabularyItems) ?? 0
    guard items < 5000 || abs(items - counted) > counted / 10, !shouldStop() else { return }
    connection.interrupt(when: shouldStop)
    defer { connection.interrupt(when: nil) }
    do {
      try refreshVocabulary()
    } catch let error as DatabaseError where error.isInterrupt {
      return
    }
  }

  func refreshVocabulary() throws {
    let items = try itemCount
    try transaction {
      try connection.run("DELETE FROM vocabulary")
      for corpus in Corpus.allCases {
        let table = corpus.newestFirst.rawValue
        try connection.run(
          "CREATE VIRTUAL TABLE IF NOT EXISTS temp.\(table)_words USING fts5vocab (main, \(table), row)")
        // The two ranges leave out facets and prefixes. In a large archive, a word seen once is a typo.
        for range in ["term >= '0' AND term < ':'", "term >= 'a'"] {
          try connection.run(
            "INSERT INTO vocabulary SELECT ?, term, doc FROM temp.\(table)_words WHERE \(range) AND doc >= ?",
            corpus.rawValue, items > 1_000_000 ? 3 : 1)
        }
      }
      try connection.set(.vocabularyItems, to: items)
    }
  }
}
