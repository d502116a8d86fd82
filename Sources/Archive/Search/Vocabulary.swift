import Basics
import SQLite

/// The words of one corpus, by how many items have them. The counts may lag behind the archive.
struct Vocabulary {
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
    return (([prefix] + common.map(\.word)).uniqued, total)
  }

  func count(of word: String) throws -> Int {
    try connection.integer(
      "SELECT items FROM vocabulary WHERE corpus = ? AND word = ?", corpus.rawValue, word) ?? 0
  }

  /// The word that `word` most likely misspells: a near one that is far commoner.
  func correction(of word: String) throws -> String? {
    let typed = Array(word.utf8)
    guard typed.count >= 3, typed.contains(where: { !$0.isDigit }), let first = word.first else { return nil }
    // Words with another first letter are too many to read, so only those one slip away are looked up.
    let rest = word.dropFirst()
    let slips =
      "abcdefghijklmnopqrstuvwxyz".flatMap { ["\($0)\(rest)", "\($0)\(word)"] }
      + [String(rest), "\(rest.prefix(1))\(first)\(rest.dropFirst())"]
    let candidates = try words(startingWith: String(first)) + slips.map { ($0, try count(of: $0)) }
    let allowed = typed.count >= 6 ? 2 : 1
    let ownCount = try count(of: word)
    return candidates.filter { $0.items > ownCount * 10 && abs($0.word.utf8.count - typed.count) <= allowed }
      .map { (word: $0.word, rank: (Spelling.distance(typed, Array($0.word.utf8)), -$0.items)) }
      .filter { $0.rank.0 <= allowed }.min { $0.rank < $1.rank }?.word
  }

  private func words(startingWith prefix: String) throws -> [(word: String, items: Int)] {
    try connection.rows(
      "SELECT word, items FROM vocabulary WHERE corpus = ? AND word >= ? AND word < ?",
      corpus.rawValue, prefix, prefix + "\u{10FFFF}"
    ) { ($0.text(0) ?? "", $0[1]) }
  }
}
