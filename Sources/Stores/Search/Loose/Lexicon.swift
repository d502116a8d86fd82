import Archive
import Basics
import SQLite
import SearchText

/// One thing that a typed word may stand for.
struct Reading {
  enum Kind {
    /// The word in any of its forms.
    case forms
    case correction
    /// "dark mode" for "darkmode".
    case split
    /// "facebook" for "face book".
    case join
  }

  let kind: Kind
  /// Any of these will do.
  let phrases: [Phrase]
  /// How many items have one of them, as far as the vocabulary knows.
  var items: Int
  /// Set where the phrases are the forms of one word.
  var stem: String?
}

/// Finds what words may stand for in one corpus. It remembers them, as each keystroke asks again.
final class Lexicon {
  private static let formLimit = 10
  private static let correctionLimit = 3
  private static let splitLimit = 2
  /// No English ending is longer.
  private static let longestEnding = 8
  private static let rememberedLimit = 1000

  /// How many items the corpus has.
  let size: Int
  private let vocabulary: Vocabulary
  private let stemmer = Stemmer()
  private var knownForms: [ExactText: Reading] = [:]
  private var knownCorrections: [ExactText: [Reading]] = [:]

  init(_ corpus: Corpus, connection: Connection) throws {
    vocabulary = Vocabulary(corpus: corpus, connection: connection)
    size = try connection.integer("SELECT sum(\(corpus.rawValue)) FROM tally") ?? 0
  }

  func forms(of word: String) throws -> Reading {
    if let known = knownForms[ExactText(word)] { return known }
    if knownForms.count > Self.rememberedLimit { knownForms = [:] }
    let stem = stemmer.stem(word)
    // The vocabulary lags behind the archive and leaves out the rarest words, so the plainest forms are always tried.
    let plain = [word, stem, stem + "s"].filter { stemmer.stem($0) == stem }
    let listed = try candidates(for: word, stem: stem).filter { stemmer.stem($0.word) == stem }
    let commonest = listed.sorted { $0.items > $1.items }.prefix(Self.formLimit)
    let phrases = (plain + commonest.map(\.word)).map { Phrase(words: [$0]) }.uniqued
    let reading = Reading(
      kind: .forms, phrases: phrases, items: commonest.reduce(0) { $0 + $1.items }, stem: stem)
    knownForms[ExactText(word)] = reading
    return reading
  }

  func itself(_ word: String) throws -> Reading {
    Reading(
      kind: .forms, phrases: [Phrase(words: [word])], items: try vocabulary.count(of: word),
      stem: stemmer.stem(word))
  }

  /// The word's stem if that is a usual word itself, which then names all the forms best.
  func plainForm(of word: String) throws -> String {
    let stem = stemmer.stem(word)
    return try 4 * vocabulary.count(of: stem) > vocabulary.count(of: word) ? stem : word
  }

  /// The words that start so.
  func completions(of start: String) throws -> Reading {
    // The vocabulary's range for a letter or two is long, and such a start says little anyway.
    let items =
      start.count < 3 ? size / 10 : try vocabulary.words(startingWith: start).reduce(0) { $0 + $1.items }
    return Reading(kind: .forms, phrases: [Phrase(words: [start], isPrefix: true)], items: items)
  }

  /// For a rare word, the far commoner ones that it may misspell.
  func corrections(of word: String) throws -> [Reading] {
    if let known = knownCorrections[ExactText(word)] { return known }
    if knownCorrections.count > Self.rememberedLimit { knownCorrections = [:] }
    let own = try vocabulary.count(of: word)
    let isRare = own < max(20, size / 15000) && (own == 0 || word.count > 3)
    let near = isRare ? try vocabulary.nearWords(to: word, commonerThan: own * 10) : []
    let others = near.filter { stemmer.stem($0.word) != stemmer.stem(word) }.prefix(Self.correctionLimit)
    let readings = try others.map { try forms(of: $0.word).as(.correction) }
    knownCorrections[ExactText(word)] = readings
    return readings
  }

  func splits(of word: String) throws -> [Reading] {
    let cuts = word.indices.dropFirst().map { [String(word[..<$0]), String(word[$0...])] }
    guard word.count >= 4 else { return [] }
    let entries = try vocabulary.entries(among: cuts.flatMap(\.self))
    let counts = Dictionary(entries.map { (ExactText($0.word), $0.items) }, uniquingKeysWith: +)
    let own = try vocabulary.count(of: word)
    func likelihood(_ parts: [String]) -> Int { parts.map { counts[ExactText($0)] ?? 0 }.min() ?? 0 }
    // A common word that happens to end in a letter or a stop word is not two words.
    let plausible = cuts.filter { parts in
      likelihood(parts) > 0 && (own < 20 || parts.allSatisfy { $0.count > 1 && !StopWords.contains($0) })
    }
    let likeliest = plausible.sorted { likelihood($0) > likelihood($1) }.prefix(Self.splitLimit)
    return likeliest.map { Reading(kind: .split, phrases: [Phrase(words: $0)], items: 0) }
  }

  func join(_ first: String, _ second: String) throws -> Reading? {
    guard second != "s" else { return nil }
    return try forms(of: first + second).as(.join)
  }

  /// The words that may share the stem. A stem's last letter can differ from theirs, as in "happi" and "hope".
  private func candidates(for word: String, stem: String) throws -> [Vocabulary.Entry] {
    let root = "eiy".contains(stem.last ?? " ") && stem.count > 3 ? String(stem.dropLast()) : stem
    guard root.count > 2, word.hasPrefix(root) else {
      return try vocabulary.entries(among: [word, stem] + ["s", "d", "ed", "ing"].map { stem + $0 })
    }
    return try vocabulary.words(startingWith: root, lengths: 0...(root.count + Self.longestEnding))
  }
}

extension Reading {
  fileprivate func `as`(_ kind: Kind) -> Reading {
    Reading(kind: kind, phrases: phrases, items: items, stem: stem)
  }
}
