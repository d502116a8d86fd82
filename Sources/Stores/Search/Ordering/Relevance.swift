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
    let words = candidate.words
    let present = Double(phrases.count { words.bytes.contains(bytes: $0[0]) }) / Double(phrases.count)
    let coverage = present * Double(wordCount) / Double(max(wordCount, words.count))
    let isInOrder = wordCount > 1 && words.bytes.contains(bytes: wholeNeedle)
    // A comment is never mostly the query, so there a little coverage goes a longer way.
    return 3 * present + 4 * (item.isComment ? coverage.squareRoot() : coverage) + (isInOrder ? 2 : 0)
      + popularity
  }

  /// A score that a comment cannot exceed. It spares folding the text, which is most of the cost of ranking.
  func ceiling(ofComment html: String, points: Int) -> Double {
    guard wordCount > 0 else { return Self.popularity(points) }
    let coverage = Double(wordCount) / Double(max(wordCount, Self.fewestWords(in: html)))
    return 3 + 4 * coverage.squareRoot() + (wordCount > 1 ? 2 : 0) + Self.popularity(points)
  }

  private static func popularity(_ points: Int) -> Double { 1.5 * log10(Double(1 + max(0, points))) }

  /// Counts the letters that follow a space, up to the first tag with attributes, as a link's label may be dropped.
  private static func fewestWords(in html: String) -> Int {
    html.withBytes { bytes in
      var count = 0
      var isInTag = false
      for position in bytes.indices.dropLast() {
        let byte = bytes[position]
        if byte == "<" || byte == ">" { isInTag = byte == "<" }
        if isInTag, byte.isSpace { break }
        count += byte == " " && bytes[position + 1].isLetter ? 1 : 0
      }
      return count
    }
  }
}
