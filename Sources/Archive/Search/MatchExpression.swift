import Basics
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

  /// A range of days is indexed by the shortest periods of which it touches no more than this many.
  private static let periodLimit = 8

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
    let alternatives = clause.terms.compactMap { $0.isNegated ? nil : Self($0.condition, in: target) }
    guard alternatives.count == clause.terms.count else { return nil }
    self.init(anyOf: alternatives)
  }

  /// What to take away for a clause that is one exclusion; nil unless the index knows that exactly.
  init?(excludedBy clause: Query.Clause, in target: Target) {
    var everywhere = target
    everywhere.titlesOnly = false
    guard let term = clause.onlyTerm, term.isNegated, let excluded = Self(term.condition, in: everywhere),
      excluded.isExact
    else { return nil }
    self = excluded
  }

  /// Returns nil if the index cannot help with the condition.
  init?(_ condition: Query.Condition, in target: Target) {
    let index = target.index
    switch condition {
    case .text(let phrase): self.init(phrase, in: index, titlesOnly: target.titlesOnly)
    case .title(let phrase) where index.holdsStories:
      // The column has the site's name too.
      self.init(text: Self(phrase, in: index, titlesOnly: true).text, isExact: false)
    case .title: self = .nothing
    case .thread where index.holdsStories, .topLevel where index.holdsStories: self = .nothing
    case .group(let clauses): self.init(group: clauses, in: target)
    case .author(let name): self.init(.author(name))
    case .link(let address):
      // Older terms tell apart links that count as one now, but never the reverse.
      self.init(anyOf: (target.terms + [.current]).uniqued.map { Self($0.facet(linkingTo: address)) })
    case .dead: self.init(.dead)
    case .never: self = .nothing
    case .type(let kind) where (kind == .comment) == index.holdsStories: self = .nothing
    case .type(.comment): self.init(.all)
    case .type(.story):
      self = MatchExpression(.all).excluding(Self(anyOf: [Self(.type(.job)), Self(.type(.poll))]))
    case .type(let kind): self.init(.type(kind))
    case .site(let site) where index.holdsStories:
      let paths = target.terms.allSatisfy(\.hasPaths) ? Facet.paths(site.segments).suffix(1) : []
      let anyName = Self(anyOf: site.domains.map { Self(.site($0), isExact: site.segments.isEmpty) })
      self.init(allOf: [anyName] + paths.map { Self($0) })
    case .comments(let range) where index.holdsStories:
      self.init(range, steps: Facet.commentSteps, facet: Facet.minComments)
    case .points(let range) where index == .storiesById:
      self.init(range, steps: Facet.pointSteps, facet: Facet.minPoints)
    case .time(let times) where index == .storiesByPoints: self.init(days: ClosedRange(touching: times))
    default: return nil
    }
  }

  static let nothing = MatchExpression(text: quoted([":nothing"]))

  func excluding(_ other: MatchExpression) -> MatchExpression {
    MatchExpression(text: "(\(text) NOT \(other.text))", isExact: isExact)
  }

  func and(_ other: MatchExpression) -> MatchExpression {
    MatchExpression(text: "(\(text) AND \(other.text))", isExact: isExact && other.isExact)
  }

  private init?(group clauses: [Query.Clause], in target: Target) {
    let required = clauses.compactMap { Self($0, in: target) }
    let excluded = clauses.compactMap { Self(excludedBy: $0, in: target) }
    guard !required.isEmpty || !excluded.isEmpty else { return nil }
    let all = required.isEmpty ? Self(.all) : Self(allOf: required)
    let rest = excluded.isEmpty ? all : all.excluding(Self(anyOf: excluded))
    self.init(text: rest.text, isExact: rest.isExact && required.count + excluded.count == clauses.count)
  }

  private init(_ phrase: Phrase, in index: SearchIndex, titlesOnly: Bool) {
    let column = titlesOnly ? "title:" : ""
    func words(_ words: some Sequence<String>, isPrefix: Bool = false) -> MatchExpression {
      MatchExpression(text: column + Self.quoted(words) + (isPrefix ? "*" : ""))
    }
    // FTS5 merges the lists of all completions before it answers a prefix. An indexed start is one list.
    if phrase.isPrefix, index.holdsStories, let last = phrase.words.last,
      last.unicodeScalars.count <= IndexDocument.longestIndexedPrefix
    {
      self.init(anyOf: [words([last]), words(["*" + last])])
      if phrase.words.count > 1 {
        self = words(phrase.words.dropLast()).and(self)
        isExact = false
      }
    } else {
      self = words(phrase.words, isPrefix: phrase.isPrefix)
    }
    if phrase.isDotted, let first = phrase.words.first {
      self = and(words(["." + first], isPrefix: phrase.isPrefix && phrase.words.count == 1))
    }
  }

  private init?(_ range: ClosedRange<Int>, steps: [Int], facet: (Int) -> Facet) {
    let floor = steps.last { $0 <= range.lowerBound }
    let ceiling = steps.first { $0 > range.upperBound }
    guard floor != nil || ceiling != nil else { return nil }
    let isExact =
      (floor == range.lowerBound || range.lowerBound == .min)
      && (ceiling.map { $0 - 1 } ?? .max) == range.upperBound
    self.init(floor.map(facet) ?? .all, isExact: isExact)
    if let ceiling { self = excluding(MatchExpression(facet(ceiling))) }
  }

  private init?(days: ClosedRange<Day>) {
    func periods(_ length: Int) -> ClosedRange<Int> {
      (days.lowerBound.number / length)...(days.upperBound.number / length)
    }
    guard let length = Facet.periodLengths.first(where: { periods($0).count <= Self.periodLimit }) else {
      return nil
    }
    self.init(
      anyOf: periods(length).map { MatchExpression(.period(length: length, number: $0), isExact: false) })
  }

  private static func quoted(_ words: some Sequence<String>) -> String {
    "\"" + words.joined(separator: " ") + "\""
  }
}
