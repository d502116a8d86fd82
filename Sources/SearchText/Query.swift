import Basics
import HackerNews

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

  /// What an `IndexDocument` must contain, all of it, to match.
  package var needles: [[UInt8]] {
    let ending = isPrefix ? "" : " "
    let dotted = isDotted ? words.prefix(1).map { " ." + $0 + (words.count == 1 ? ending : " ") } : []
    return ([" " + words.joined(separator: " ") + ending] + dotted).map { Array($0.utf8) }
  }
}

/// A parsed query: every clause must hold, and a clause holds if any of its terms does.
package struct Query: Equatable, Sendable {
  package enum Kind: String, CaseIterable, Sendable {
    case story, ask, show, job, poll, comment

    package func includes(_ item: Item) -> Bool {
      guard self == .ask || self == .show else { return item.type == rawValue }
      let opening = self == .ask ? "ask hn" : "show hn"
      return item.isPost && (item.title ?? "").utf8.starts(with: opening.utf8) { $0.lowercased == $1 }
    }
  }

  package enum State: String, CaseIterable, Sendable {
    case read, unread, bookmarked, dead
  }

  package enum Condition: Hashable, Sendable {
    case text(Phrase)
    case author(String)
    case site(String)
    case link(WebAddress)
    case story(Int)
    case type(Kind)
    case points(ClosedRange<Int>)
    case comments(ClosedRange<Int>)
    /// Epoch seconds.
    case time(ClosedRange<Int>)
    case read
    case bookmarked
    case dead
    case tag(String)
    /// What a query of only punctuation asks for.
    case never
  }

  package struct Term: Hashable, Sendable {
    package var condition: Condition
    package var isNegated: Bool

    package init(_ condition: Condition, isNegated: Bool = false) {
      self.condition = condition
      self.isNegated = isNegated
    }

    /// The words that the term looks for, unless it is a filter or an exclusion.
    package var soughtPhrase: Phrase? {
      guard case .text(let phrase) = condition, !isNegated else { return nil }
      return phrase
    }
  }

  package struct Clause: Equatable, Sendable {
    package var terms: [Term]
    /// The clause as it was typed.
    package var source: String

    package init(_ terms: [Term], source: String = "") {
      self.terms = terms
      self.source = source
    }

    /// The clause's one term, unless it has alternatives.
    package var onlyTerm: Term? { terms.count == 1 ? terms[0] : nil }
  }

  package var clauses: [Clause]

  package init(clauses: [Clause] = []) { self.clauses = clauses }

  package var source: String { clauses.compactMap(\.source.nonEmpty).joined(separator: " ") }

  /// The clauses without repeats, which change no result but would each cost a pass over the index.
  package var distinctClauses: [Clause] {
    clauses.map(\.terms.uniqued).uniqued.map { Clause($0) }
  }

  package var soughtPhrases: [Phrase] { clauses.flatMap(\.terms).compactMap(\.soughtPhrase) }

  /// Whether the query has a filter that only makes sense for comments.
  package var impliesComments: Bool {
    asks { if case .story = $0 { true } else { $0 == .type(.comment) } }
  }

  /// Whether any term that is not negated passes `test`.
  package func asks(_ test: (Condition) -> Bool) -> Bool {
    clauses.contains { $0.terms.contains { !$0.isNegated && test($0.condition) } }
  }

  package mutating func require(_ condition: Condition) {
    clauses.append(Clause([Term(condition)]))
  }
}
