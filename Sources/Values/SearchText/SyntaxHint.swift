import Basics

/// Another search engine's syntax in a query, where it is only words to look for.
package struct SyntaxHint: Equatable, Sendable {
  private static let filters = [
    "domain": "site:", "host": "site:", "url": "site:", "from": "by:", "user": "by:", "username": "by:",
    "intitle": "title:", "score": "points:", "votes": "points:", "label": "tag:",
  ]

  package let typed: String
  /// What to write in its place; nil if it should just be left out.
  package let replacement: String?

  package static func all(in text: String) -> [SyntaxHint] {
    let words = QueryWord.split(text)
    let hints = words.indices.compactMap { position -> SyntaxHint? in
      let word = words[position]
      guard let next = words[safe: position + 1] else { return filterHint(for: word) }
      if word.source == "NOT" {
        let rest = words[(position + 1)...]
        let end = next.openings.isEmpty ? nil : rest.firstIndex { $0.closingCount > 0 }
        let operand = rest[...(end ?? position + 1)].map(\.source).joined(separator: " ")
        return SyntaxHint(typed: "NOT " + operand, replacement: "-" + operand)
      }
      if word.source == "||" || (word.source == "|" && words.count == 3), position > 0 {
        return SyntaxHint(typed: word.source, replacement: "OR")
      }
      if word.source == "AND", position > 0 { return SyntaxHint(typed: "AND", replacement: nil) }
      return filterHint(for: word)
    }
    return hints.enumerated().filter { hints.firstIndex(of: $1) == $0 }.map(\.element)
  }

  private static func filterHint(for word: QueryWord) -> SyntaxHint? {
    let comparison = ["score", "votes"].lazy.compactMap(word.body.removingPrefix).first
    if !word.isQuoted, let comparison, comparison.first.map("<=>".contains) == true {
      return SyntaxHint(typed: word.source, replacement: (word.isNegated ? "-" : "") + "points" + comparison)
    }
    guard !word.isQuoted, let (name, value) = word.body.cut(at: ":"), !value.isEmpty, value.first != ":"
    else {
      return nil
    }
    let replacement =
      switch name.lowercased() {
      case "after", "since": "date:\(value).."
      case "before", "until": "date:..\(value)"
      case let name: filters[name].map { $0 + value }
      }
    return replacement.map { SyntaxHint(typed: word.source, replacement: (word.isNegated ? "-" : "") + $0) }
  }
}
