import Archive
import HackerNews
import SearchText

/// The stretch of an index that a walk has to look at. Nil is an empty one.
struct ScanBounds {
  var rowids: ClosedRange<Int>? = Int.min...0
  private(set) var ids: ClosedRange<Int>? = Item.validIds

  mutating func narrow(toIds others: ClosedRange<Int>?) { ids = others.flatMap { ids?.intersection($0) } }
}

/// Gives each clause to the cheapest place that can decide it: the MATCH expression, bounds on the rowid, a set of
/// ids in memory, the item's facts, or last of all the item itself.
struct ScanPlan {
  struct Members {
    let term: Query.Term
    let set: IdSet
  }

  var required: [MatchExpression] = []
  var bounds = ScanBounds()
  /// The clauses that only the item can decide.
  var remaining: [Query.Clause] = []
  private(set) var excluded: [MatchExpression] = []
  private(set) var sets: [Members] = []
  private(set) var factFilters: [FactFilter] = []
  /// For a condition on a comment's story that every match passes, and that is left to the facts.
  private(set) var storyGate: StoryGate?
  private let target: MatchExpression.Target
  private let cache: SearchCache
  private var mergedPrefixes = 0
  private var index: SearchIndex { target.index }

  init(_ clauses: [Query.Clause], in target: MatchExpression.Target, cache: SearchCache) throws {
    self.target = target
    self.cache = cache
    for clause in clauses where try !plan(clause) {
      // In the order of points, each match would be in another block of facts.
      if index != .storiesByPoints, let filter = try FactFilter(clause, in: index, cache: cache) {
        factFilters.append(filter)
        if index == .commentsById, storyGate == nil {
          storyGate = try clause.requirementOfStory?.gate(in: cache)
        }
      } else {
        remaining.append(clause)
      }
    }
  }

  var mergesPrefix: Bool { mergedPrefixes > 0 }

  /// The smallest set that holds every match.
  var smallestSet: Members? { sets.filter { !$0.term.isNegated }.min { $0.set.ids.count < $1.set.ids.count } }

  func expression(hiding hidden: Facet?) throws -> MatchExpression {
    var parts = required
    // FTS5 steps every operand of an AND together. Nested rarest first, a common word is consulted only
    // where the rare ones agree. The NOT, which excludes nothing, keeps FTS5 from flattening the nest.
    if parts.count > 2 {
      parts = try parts.map { (part: $0, rarity: try cache.rarity(of: $0.text, in: index)) }
        .sorted { $0.rarity > $1.rarity }.map(\.part)
    }
    var result = parts.first ?? MatchExpression(.all)
    for (position, part) in parts.enumerated().dropFirst() {
      result = (position > 1 && position < 8 ? result.excluding(.nothing) : result).and(part)
    }
    let unwanted = excluded + (hidden.map { [MatchExpression($0)] } ?? [])
    return unwanted.isEmpty ? result : result.excluding(MatchExpression(anyOf: unwanted))
  }

  /// Hands a clause to the index or to a set. Returns false if that does not decide it.
  private mutating func plan(_ clause: Query.Clause) throws -> Bool {
    if let term = clause.onlyTerm {
      let kind = term.condition.kind
      if let set = try kind.members(in: index, cache: cache) {
        sets.append(Members(term: term, set: set))
        if !term.isNegated { bounds.narrow(toIds: set.bounds) }
        return true
      }
      if !term.isNegated, try kind.narrow(&bounds, in: index, cache: cache) { return true }
    }
    if !index.holdsStories, clause.mentions(\.isPrefix) {
      mergedPrefixes += 1
      guard mergedPrefixes <= cache.thresholds.mergedPrefixes else {
        cache.onShortcut?(.unmergedPrefix)
        return false
      }
    }
    if let expression = MatchExpression(excludedBy: clause, in: target) {
      excluded.append(expression)
      return true
    }
    guard let expression = MatchExpression(clause, in: target) else { return false }
    required.append(expression)
    return expression.isExact
  }
}

extension Query.Clause {
  fileprivate var requirementOfStory: StoryCondition? {
    onlyTerm.flatMap { $0.isNegated ? nil : $0.condition.kind as? StoryCondition }
  }
}

extension Query.Condition {
  fileprivate var isPrefix: Bool { if case .text(let phrase) = self { phrase.isPrefix } else { false } }
}
