import Basics
import Platform
import SQLite

extension ArchiveWriter {
  /// From so many items on, a word seen once is a typo, and the words are counted a few at a time.
  private static let largeArchive = 1_000_000

  /// Refreshes the vocabulary once the archive has changed by a tenth, or at all while that is cheap.
  /// `shouldStop` abandons the work, which is then left for next time.
  package func refreshVocabularyIfStale(shouldStop: () -> Bool = { false }) throws {
    let items = try itemCount
    let counted = try value(of: .vocabularyItems) ?? 0
    guard items < 5000 || abs(items - counted) > counted / 10, !shouldStop() else { return }
    try refreshVocabulary(shouldStop: shouldStop)
  }

  /// Other threads read the indexes, so no write lock is held for long. Unless this `isInterim`, in the middle of a
  /// load, the writer spends the wait on the merges that were put off.
  func refreshVocabulary(isInterim: Bool = false, shouldStop: () -> Bool = { false }) throws {
    let items = try itemCount
    let spans = WordSpan.all(areNarrow: items > Self.largeArchive)
    let counts = try WordCounts(
      of: spans, at: connection.path, fewestItems: items > Self.largeArchive ? 3 : 1)
    defer { counts.stop() }
    var doneCount = 0
    func storeWhatHasCome(waiting seconds: Double) throws {
      let counted = try counts.take(waiting: seconds)
      if !counted.isEmpty { try transaction { for each in counted { try each.write(to: connection) } } }
      doneCount += counted.count
      if isInterim { return }
      onProgress(WorkProgress("Counting the words", done: doneCount, of: spans.count, unit: "parts"))
    }
    while doneCount < spans.count {
      guard !shouldStop() else { return }
      let hasMerged = try !isInterim && mergeAStep()
      try storeWhatHasCome(waiting: hasMerged ? 0 : 0.05)
    }
    try transaction {
      if try TopicIndex(in: connection) != nil { try connection.run("DELETE FROM stem_share") }
      try connection.set(.vocabularyItems, to: items)
    }
  }
}

/// The words of one corpus that sort between two bounds.
private struct WordSpan: Sendable {
  let corpus: Corpus
  let words: Range<String>

  /// They leave out facets and prefixes.
  static func all(areNarrow: Bool) -> [WordSpan] {
    let letters = "abcdefghijklmnopqrstuvwxyz".map(String.init)
    let starts = areNarrow ? letters.flatMap { [$0, $0 + "f", $0 + "i", $0 + "o"] } : ["a"]
    let ranges = ["0"..<":"] + zip(starts, starts.dropFirst() + ["\u{10FFFF}"]).map(..<)
    return Corpus.allCases.flatMap { corpus in ranges.map { WordSpan(corpus: corpus, words: $0) } }
  }

  func counted(in connection: Connection, fewestItems: Int) throws -> CountedSpan {
    let table = corpus.newestFirst.rawValue
    try connection.run(
      "CREATE VIRTUAL TABLE IF NOT EXISTS temp.\(table)_words USING fts5vocab (main, \(table), row)")
    let rows = try connection.rows(
      "SELECT term, doc FROM temp.\(table)_words WHERE term >= ? AND term < ? AND doc >= ?", words.lowerBound,
      words.upperBound, fewestItems
    ) { (word: $0.text(0) ?? "", items: $0[1]) }
    return CountedSpan(span: self, rows: rows)
  }
}

private struct CountedSpan: Sendable {
  let span: WordSpan
  let rows: [(word: String, items: Int)]

  func write(to connection: Connection) throws {
    let corpus = span.corpus.rawValue
    try connection.run(
      "DELETE FROM vocabulary WHERE corpus = ? AND word >= ? AND word < ?", corpus, span.words.lowerBound,
      span.words.upperBound)
    let insert = try connection.statement("INSERT INTO vocabulary VALUES (?, ?, ?)")
    for row in rows { try insert.bind(corpus).bind(row.word).bind(row.items).run() }
  }
}

/// Counts spans on the cores that the writer leaves free.
private struct WordCounts {
  private let results = Channel<Result<CountedSpan, any Error>>(capacity: 16)
  private var workers: [Worker] = []

  init(of spans: [WordSpan], at path: String, fewestItems: Int) throws {
    let waiting = Locked(spans[...])
    workers = try (0..<max(1, CurrentProcess.usefulThreadCount - 1)).map { [results] _ in
      try Worker {
        do {
          let connection = try Connection(path: path, mode: .readOnly)
          connection.interrupt { results.isClosed }
          while let span = waiting.withLock({ $0.popFirst() }) {
            results.send(.success(try span.counted(in: connection, fewestItems: fewestItems)))
          }
        } catch {
          results.send(.failure(error))
        }
      }
    }
  }

  func take(waiting seconds: Double) throws -> [CountedSpan] {
    try results.receiveAll(waiting: seconds).map { try $0.get() }
  }

  func stop() {
    results.close()
    for worker in workers { worker.join() }
  }
}
