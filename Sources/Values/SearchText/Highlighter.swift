import Basics
import HackerNews

/// Finds where a query's words are in text that is about to be shown.
package struct Highlighter: Sendable {
  private let phrases: [(words: [[UInt8]], isPrefix: Bool)]

  package init(_ query: Query) { self.init(phrases: query.soughtPhrases) }

  package init(phrases sought: [Phrase]) {
    phrases = sought.uniqued.map { ($0.words.map { Array($0.utf8) }, $0.isPrefix) }
  }

  /// Finds the words in a row, the last of them unfinished. Nil if the text has no words.
  package init?(finding text: String) {
    let words = FoldedText(text).words
    guard !words.isEmpty else { return nil }
    phrases = [(words.map { Array($0.utf8) }, true)]
  }

  /// The UTF-8 offsets of the matches, in order and apart.
  package func ranges(in text: String) -> [Range<Int>] {
    guard !phrases.isEmpty else { return [] }
    let folded = FoldedText(text)
    var result: [Range<Int>] = []
    for start in folded.terms.indices {
      for (words, isPrefix) in phrases where start + words.count <= folded.terms.count {
        let matches = words.indices.allSatisfy { index in
          let term = folded.bytes[folded.terms[start + index].range]
          return isPrefix && index == words.count - 1
            ? term.starts(with: words[index]) : term.elementsEqual(words[index])
        }
        guard matches else { continue }
        let range =
          folded.terms[start].source.lowerBound..<folded.terms[start + words.count - 1].source.upperBound
        if let last = result.last, last.upperBound >= range.lowerBound {
          result[result.count - 1] = last.lowerBound..<max(last.upperBound, range.upperBound)
        } else {
          result.append(range)
        }
      }
    }
    return result
  }

  /// The part of an item that shows why it matched: its text around the first match, or a story's title.
  package func snippet(of item: Item) -> String {
    let title = item.plainTitle ?? ""
    guard let text = item.text.map(Markup.plainLine), item.isComment || ranges(in: title).isEmpty else {
      return title
    }
    let match = ranges(in: text).first
    return item.isComment || match != nil ? Self.excerpt(of: text, around: match ?? 0..<0) : title
  }

  private static func excerpt(of text: String, around match: Range<Int>) -> String {
    let bytes = Array(text.utf8)
    var start = max(0, match.lowerBound - 40)
    if start > 0 { start = bytes[start..<match.lowerBound].firstIndex(of: 32).map { $0 + 1 } ?? start }
    var end = min(bytes.count, max(start + 160, match.upperBound))
    if end < bytes.count { end = bytes[match.upperBound...end].suffix(30).lastIndex(of: 32) ?? end }
    while start < end, UTF8.isContinuation(bytes[start]) { start += 1 }
    while end < bytes.count, UTF8.isContinuation(bytes[end]) { end += 1 }
    return (start > 0 ? "…" : "") + String(bytes: bytes[start..<end]) + (end < bytes.count ? "…" : "")
  }
}
