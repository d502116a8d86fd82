import Archive
import Basics
import JSON
import SQLite

/// The words of one corpus, by how many items have them. The counts may lag behind the archive.
struct Vocabulary {
  typealias Entry = (word: String, items: Int)

  let corpus: Corpus
  let connection: Connection

  /// The commonest words that start with `prefix`, and the sum of all such words' counts.
  func completions(of prefix: String, limit: Int) throws -> (words: [String], items: Int) {
    let all = try words(startingWith: prefix)
    let total = all.reduce(0) { $0 + $1.items }
    var covered = 0
    // Each word costs a seek in every segment, so the tail that adds almost nothing is left out.
    let common = all.filter { $0.items * 2000 >= total }.sorted { $0.items > $1.items }.prefix(limit).prefix {
      entry in
      defer { covered += entry.items }
      return covered * 100 < total * 99
    }
    return (([prefix] + common.map(\.word)).map(ExactText.init).uniqued.map(\.text), total)
  }

  func count(of word: String) throws -> Int {
    try connection.integer(
      "SELECT items FROM vocabulary WHERE corpus = ? AND word = ?", corpus.rawValue, word) ?? 0
  }

  /// Those of the words that it has.
  func entries(among words: [String]) throws -> [Entry] {
    try connection.rows(
      "SELECT word, items FROM vocabulary WHERE corpus = ? AND word IN (SELECT value FROM json_each(?))",
      corpus.rawValue, words.jsonBytes
    ) { ($0.text(0) ?? "", $0[1]) }
  }

  /// The word that `word` most likely misspells: a near one that is far commoner.
  func correction(of word: String) throws -> String? {
    let ownCount = try count(of: word)
    return try nearWords(to: word, commonerThan: ownCount * 10).first?.word
  }

  /// The words one slip away, commonest first. If there are none, a long word gets those two slips away.
  func nearWords(to word: String, commonerThan least: Int) throws -> [Entry] {
    let typed = Array(word.utf8)
    guard typed.count >= 3, typed.contains(where: { !$0.isDigit }) else { return [] }
    var near = try entries(among: Spelling.slips(of: word)).filter { $0.items > least }
    if near.isEmpty, typed.count >= 6 {
      // Words with another start are too many to read.
      let alike = try words(
        startingWith: String(word.prefix(2)), lengths: (word.count - 2)...(word.count + 2))
      near = alike.filter {
        $0.items > least && (1...2).contains(Spelling.distance(typed, Array($0.word.utf8)))
      }
    }
    return near.sorted { ($0.items, $1.word) > ($1.items, $0.word) }
  }

  func words(startingWith prefix: String, lengths: ClosedRange<Int> = 0...1000) throws -> [Entry] {
    try connection.rows(
      """
      SELECT word, items FROM vocabulary
      WHERE corpus = ? AND word >= ? AND word < ? AND length(word) BETWEEN ? AND ?
      """, corpus.rawValue, prefix, prefix + "\u{10FFFF}", lengths.lowerBound, lengths.upperBound
    ) { ($0.text(0) ?? "", $0[1]) }
  }
}
