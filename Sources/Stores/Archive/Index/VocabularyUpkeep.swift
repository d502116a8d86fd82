import Basics
import SQLite

extension ArchiveWriter {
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
    onProgress(WorkProgress("Counting the words"))
    let items = try itemCount
    try transaction {
      try connection.run("DELETE FROM vocabulary")
      if try TopicIndex(in: connection) != nil { try connection.run("DELETE FROM stem_share") }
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
