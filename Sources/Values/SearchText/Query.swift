import Basics
import Characters
import HackerNews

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
    case read, unread, bookmarked, dead, toplevel
  }

  package enum Condition: Hashable, Sendable {
    case text(Phrase)
    /// In a story's title.
    case title(Phrase)
    /// In the title of a comment's story.
    case thread(Phrase)
    /// In a story's link. No index has that, and no typed query asks for it.
    case address(Phrase)
    case author(String)
    case site(SitePath)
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
    /// A direct reply to a story.
    case topLevel
    case tag(String)
    /// One of these ids. No typed query asks for it.
    case among(Set<Int>)
    /// Clauses in parentheses, all of which must hold.
    case group([Clause])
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

    package static func == (left: Self, right: Self) -> Bool {
      left.condition == right.condition && left.isNegated == right.isNegated && left.name == right.name
    }

    private var name: ExactText? {
      switch condition {
      case .author(let name), .tag(let name): ExactText(name)
      default: nil
      }
    }
  }

  /// Two clauses are equal if they ask for the same.
  package struct Clause: Hashable, Sendable {
    package var terms: [Term]
    /// The clause as it was typed.
    package var source: String
    /// Whether it is only words to look for, with no quotes, filter or minus. A loose search may bend those.
    package var isBare: Bool

    package init(_ terms: [Term], source: String = "", isBare: Bool = false) {
      self.terms = terms
      self.source = source
      self.isBare = isBare
    }

    /// The clause's one term, unless it has alternatives.
    package var onlyTerm: Term? { terms.count == 1 ? terms[0] : nil }

    /// The conditions that are asked for rather than excluded, those inside groups too.
    package var wantedConditions: [Condition] { conditions(negated: false) }

    package var soughtPhrases: [Phrase] {
      wantedConditions.compactMap { condition in
        switch condition {
        case .text(let phrase), .title(let phrase): phrase
        default: nil
        }
      }
    }

    /// Whether any condition passes `test`, wanted or excluded.
    package func mentions(_ test: (Condition) -> Bool) -> Bool {
      (conditions(negated: false) + conditions(negated: true)).contains(where: test)
    }

    package static func == (left: Self, right: Self) -> Bool { left.terms == right.terms }

    package func hash(into hasher: inout Hasher) { hasher.combine(terms) }

    private func conditions(negated: Bool) -> [Condition] {
      terms.flatMap { term in
        guard case .group(let clauses) = term.condition else {
          return term.isNegated == negated ? [term.condition] : []
        }
        return clauses.flatMap { $0.conditions(negated: negated != term.isNegated) }
      }
    }
  }

  package var clauses: [Clause]

  package init(clauses: [Clause] = []) { self.clauses = clauses }

  package init(requiring condition: Condition) { clauses = [Clause([Term(condition)])] }

  /// The conditions that every match passes.
  package var requirements: [Condition] {
    clauses.compactMap(\.onlyTerm).filter { !$0.isNegated }.map(\.condition)
  }

  /// The days of a calendar to which the matches are bound; nil if no day is left.
  package func requiredDays(in calendar: LocalCalendar) -> ClosedRange<Day>? {
    requirements.reduce(Day.all) { days, condition in
      guard case .time(let times) = condition else { return days }
      return days?.intersection(calendar.day(of: times.lowerBound)...calendar.day(of: times.upperBound))
    }
  }

  /// The fewest points that a match can have.
  package var requiredPoints: Int {
    requirements.reduce(0) { if case .points(let range) = $1 { max($0, range.lowerBound) } else { $0 } }
  }

  package var source: String { clauses.compactMap(\.source.nonEmpty).joined(separator: " ") }

  /// The clauses without repeats, which change no result but would each cost a pass over the index.
  package var distinctClauses: [Clause] {
    clauses.map(\.terms.uniqued).uniqued.map { Clause($0) }
  }

  package var soughtPhrases: [Phrase] { clauses.flatMap(\.soughtPhrases) }

  /// Whether the query has a filter that only makes sense for comments.
  package var impliesComments: Bool {
    asks { condition in
      switch condition {
      case .story, .thread, .topLevel, .type(.comment): true
      default: false
      }
    }
  }

  /// Whether any term that is not negated passes `test`.
  package func asks(_ test: (Condition) -> Bool) -> Bool {
    clauses.contains { $0.wantedConditions.contains(where: test) }
  }

  /// The oldest index in which the query is likely to find all that it should.
  package var termsNeeded: TermsVersion {
    if source.unicodeScalars.contains(where: { !$0.isASCII && $0.isWordCharacter }) { return .allEntities }
    let mentionsLink = clauses.contains { $0.mentions { if case .link = $0 { true } else { false } } }
    return mentionsLink ? .canonicalLinks : .first
  }

  package mutating func require(_ condition: Condition) {
    clauses.append(Clause([Term(condition)]))
  }
}
