import Basics

/// Words that must stand next to each other; most often just one.
package struct Phrase: Hashable, Sendable {
  package var words: [String]
  /// Whether the last word may go on.
  package var isPrefix: Bool
  /// Whether the first word must have a dot before it, as ".NET" has.
  package var isDotted: Bool

  package init(words: [String], isPrefix: Bool = false, isDotted: Bool = false) {
    self.words = words
    self.isPrefix = isPrefix
    self.isDotted = isDotted
  }

  /// The words of typed text; nil if it has none.
  package init?(_ text: String, isPrefix: Bool = false) {
    let folded = FoldedText(text)
    guard let first = folded.terms.first else { return nil }
    self.init(words: folded.words, isPrefix: isPrefix, isDotted: first.isDotted)
  }

  package static func == (left: Self, right: Self) -> Bool {
    left.isPrefix == right.isPrefix && left.isDotted == right.isDotted
      && left.words.elementsEqual(right.words) { ExactText($0) == ExactText($1) }
  }

  /// What an `IndexDocument` must contain, all of it, to match.
  package var needles: [[UInt8]] {
    let ending = isPrefix ? "" : " "
    let dotted = isDotted ? words.prefix(1).map { " ." + $0 + (words.count == 1 ? ending : " ") } : []
    return ([" " + words.joined(separator: " ") + ending] + dotted).map { Array($0.utf8) }
  }
}
