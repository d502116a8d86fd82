import Basics
import HackerNews
import Services

extension Hit {
  /// Why it is a hit, unless its title says that.
  package var excerpt: String? {
    let own = snippet == entry.item.plainTitle ? nil : snippet.nonEmpty
    guard !discussedWords.isEmpty else { return own }
    return "Its comments are about: " + discussedWords.joined(separator: ", ") + (own.map { ". " + $0 } ?? "")
  }

  /// Nil for a story, and for a comment without replies.
  package var repliesText: String? { replies.flatMap { $0 > 0 ? $0.counting("reply", "replies") : nil } }
}
