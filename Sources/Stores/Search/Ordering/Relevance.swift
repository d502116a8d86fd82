import Basics
import HackerNews
import Platform
import SearchText

/// Blends how well an item's words fit a query with its points.
struct Relevance {
  private let phrases: [[[UInt8]]]
  private let wordCount: Int
  private let wholeNeedle: [UInt8]
  /// All the query's words in a row, as someone who remembers a title types them.
  let wholePhrase: Phrase

  init(_ query: Query) {
    let sought = query.soughtPhrases
    phrases = sought.map(\.needles)
    wholePhrase = Phrase(words: sought.flatMap(\.words), isPrefix: sought.last?.isPrefix ?? false)
    wordCount = wholePhrase.words.count
    wholeNeedle = wholePhrase.needles[0]
  }

  /// Words in the title count most, then how much of it they fill, then their order. A perfect title
  /// outweighs a loose match with a thousand times the points.
  func score(_ candidate: Candidate, points: Int) -> Double {
    let popularity = Self.popularity(points)
    guard wordCount > 0 else { return popularity }
    let item = candidate.item
    let words = candidate.text
    let present = Double(phrases.count { words.bytes.contains(bytes: $0[0]) }) / Double(phrases.count)
    let coverage = present * Double(wordCount) / Double(max(wordCount, words.terms.count))
    let isInOrder = wordCount > 1 && words.bytes.contains(bytes: wholeNeedle)
    // A comment is never mostly the query, so there a little coverage goes a longer way.
    return 3 * present + 4 * (item.isComment ? coverage.squareRoot() : coverage) + (isInOrder ? 2 : 0)
      + popularity
  }

  private static func popularity(_ points: Int) -> Double { 1.5 * log10(Double(1 + max(0, points))) }
}
