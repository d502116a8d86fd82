import Basics
import HackerNews

/// A word, site or author that the user does not want to see.
package struct MuteRule: Equatable, Sendable {
  /// The rule as it is kept and listed.
  package let text: String
  /// Any of these mutes. There are two for "example.com", which may be a word or a site.
  package let conditions: [Query.Condition]

  package init(parsing typed: String) throws(Failure) {
    let words = typed.lowercased().filter { $0 != "\"" }.split(whereSeparator: \.isWhitespace)
    text = words.joined(separator: " ")
    let query = try Query(parsing: words.count > 1 ? "\"\(text)\"" : text, calendar: LocalCalendar(now: 0))
    conditions = query.clauses.flatMap(\.terms).filter { !$0.isNegated }.compactMap { term in
      switch term.condition {
      case .text, .site, .author: term.condition
      // Someone who mutes "medium.com/@x" means all that is below it.
      case .link(let address) where address.parameters.isEmpty: .site(SitePath(address))
      default: nil
      }
    }
    guard !conditions.isEmpty,
      words.count == 1 || !["by:", "site:", "author:"].contains(where: text.hasPrefix)
    else {
      throw .usage("'\(typed)' cannot be muted; give a word, site:example.com or by:NAME")
    }
  }

  /// "word", "site" or "author".
  package var kind: String {
    switch conditions.first {
    case .site: "site"
    case .author: "author"
    default: "word"
    }
  }
}
