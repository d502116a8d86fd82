import Archive
import HackerNews
import SearchText

/// FTS5 query text that selects every item for which a condition holds.
///
/// Only folded words and facets go into it, always in quotes, so nothing typed is ever FTS5 syntax.
struct MatchExpression {
  /// The index that is asked, and how.
  struct Target {
    let index: SearchIndex
    /// The versions of terms that its rows have.
    let terms: [TermsVersion]
    /// Whether words that are looked for must be in a story's title or site.
    var titlesOnly = false
  }

  let text: String
  /// False if it also selects items for which the condition does not hold.
  var isExact = true

  init(text: String, isExact: Bool = true) {
    self.text = text
    self.isExact = isExact
  }

  init(_ facet: Facet, isExact: Bool = true) {
    self.init(text: Self.quoted([facet.term]), isExact: isExact)
  }

  init(anyOf parts: [MatchExpression]) {
    self.init(
      text: "(" + parts.map(\.text).joined(separator: " OR ") + ")", isExact: parts.allSatisfy(\.isExact))
  }

  init(allOf parts: [MatchExpression]) {
    self.init(
      text: "(" + parts.map(\.text).joined(separator: " AND ") + ")", isExact: parts.allSatisfy(\.isExact))
  }

  /// Returns nil if the index cannot help with one of the clause's alternatives.
  init?(_ clause: Query.Clause, in target: Target) {
    let alternatives = clause.terms.compactMap {
      $0.isNegated ? nil : $0.condition.kind.expression(in: target)
    }
    guard alternatives.count == clause.terms.count else { return nil }
    self.init(anyOf: alternatives)
  }

  /// What to take away for a clause that is one exclusion; nil unless the index knows that exactly.
  init?(excludedBy clause: Query.Clause, in target: Target) {
    var everywhere = target
    everywhere.titlesOnly = false
    guard let term = clause.onlyTerm, term.isNegated,
      let excluded = term.condition.kind.expression(in: everywhere), excluded.isExact
    else { return nil }
    self = excluded
  }

  static let nothing = MatchExpression(text: quoted([":nothing"]))

  var inexact: MatchExpression { MatchExpression(text: text, isExact: false) }

  func excluding(_ other: MatchExpression) -> MatchExpression {
    MatchExpression(text: "(\(text) NOT \(other.text))", isExact: isExact)
  }

  func and(_ other: MatchExpression) -> MatchExpression {
    MatchExpression(text: "(\(text) AND \(other.text))", isExact: isExact && other.isExact)
  }

  static func quoted(_ words: some Sequence<String>) -> String {
    "\"" + words.joined(separator: " ") + "\""
  }
}
