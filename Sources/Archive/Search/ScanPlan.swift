import Basics
import HackerNews
import SQLite
import SearchText

/// Gives each clause to the cheapest place that can decide it: the MATCH expression, bounds on the rowid, a set of
/// ids in memory, the item's facts, or last of all the item itself.
struct ScanPlan {
  struct Members {
    let key: String
    let set: IdSet
    let isNegated: Bool
  }

  var required: [MatchExpression] = []
  var rowids: ClosedRange<Int>? = Int.min...0
  var ids: ClosedRange<Int>? = Item.validIds
  /// The clauses that only the item can decide.
  var remaining: [Query.Clause] = []
  private(set) var excluded: [MatchExpression] = []
  private(set) var sets: [Members] = []
  private(set) var factFilters: [FactFilter] = []
  /// A condition on a comment's story that every match passes, and that is left to the facts.
  private(set) var storyCondition: Query.Condition?
  private let target: MatchExpression.Target
  private let cache: SearchCache
  private var mergedPrefixes = 0
  private var index: SearchIndex { target.index }

  init(_ clauses: [Query.Clause], in target: MatchExpression.Target, cache: SearchCache) throws {
    self.target = target
    self.cache = cache
    for clause in clauses where try !plan(clause) {
      // In the order of points, each match would be in another block of facts.
      if index != .storiesByPoints, let filter = FactFilter(clause, in: index, cache: cache) {
        factFilters.append(filter)
        if index == .commentsById { storyCondition = storyCondition ?? clause.requirementOfStory }
      } else {
        remaining.append(clause)
      }
    }
  }

  /// The smallest set that holds every match.
  var smallestSet: Members? { sets.filter { !$0.isNegated }.min { $0.set.ids.count < $1.set.ids.count } }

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
      if let (key, set) = try idSet(for: term.condition) {
        sets.append(Members(key: key, set: set, isNegated: term.isNegated))
        if !term.isNegated { ids = set.bounds.flatMap { ids?.intersection($0) } }
        return true
      }
      if !term.isNegated, try bound(by: term.condition) { return true }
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

  /// Narrows the rowids or the ids. Returns true if that decides the condition.
  private mutating func bound(by condition: Query.Condition) throws -> Bool {
    switch condition {
    case .time(let times):
      ids = try cache.connection.idBounds(of: ClosedRange(touching: times)).flatMap { ids?.intersection($0) }
    case .points(let range) where index == .storiesByPoints:
      let first = index.rowid(id: Item.validIds.upperBound, score: range.upperBound)
      rowids = rowids?.intersection(first...index.rowid(id: 0, score: range.lowerBound))
      // Scores beyond the key's range share its ends, so there the item decides.
      let inner = 1..<SearchIndex.scores.upperBound
      return (inner.contains(range.lowerBound) || range.lowerBound == .min)
        && (inner.contains(range.upperBound) || range.upperBound == .max)
    default: break
    }
    return false
  }

  private func idSet(for condition: Query.Condition) throws -> (key: String, set: IdSet)? {
    let key: String
    switch condition {
    case .read: key = "read"
    case .bookmarked: key = "bookmarked"
    case .tag(let tag): key = "tag:" + tag
    case .among(let ids):
      let set = IdSet(Array(ids))
      return ("among:\(set.ids)", set)
    case .story(let id): key = "story:\(id)"
    case .site(let site) where !index.holdsStories: key = "site:\(site.domains)\(site.segments)"
    case .thread(let phrase) where !index.holdsStories: key = "thread:\(phrase.needles)"
    case .points(let range) where !index.holdsStories: key = "points:\(range)"
    case .comments(let range) where !index.holdsStories: key = "comments:\(range)"
    default: return nil
    }
    let set = try cache.markedIds(condition) ?? cache.set(key) { try threadMembers(condition) }
    return set.map { (key, $0) }
  }

  /// The items in the threads of the stories for which a condition holds, unless they are very many.
  private func threadMembers(_ condition: Query.Condition) throws -> [Int]? {
    let members = try cache.connection.statement("SELECT id FROM item WHERE story = ?")
    if case .story(let id) = condition { return try [id] + members.bind(id).rows { $0[0] } }
    let thresholds = cache.thresholds
    let limits = cache.states.hasFacts(ofId: .max) ? thresholds.members : thresholds.membersWithoutFacts
    let clause = Query.Clause([Query.Term(condition.onStory)])
    let scan = try Scan(
      [clause], in: .storiesByPoints, visibility: cache.visibility(ofStoriesFor: condition), cache: cache)
    guard try !scan.mayMatch(moreThan: limits.stories) else { return nil }
    var result: [Int] = []
    for story in try scan.run(limit: .max).ids.sorted() {
      result += try members.bind(story).rows { $0[0] }
      guard result.count <= limits.comments else { return nil }
    }
    return result
  }
}

extension Query.Clause {
  fileprivate var requirementOfStory: Query.Condition? {
    guard let term = onlyTerm, !term.isNegated else { return nil }
    switch term.condition {
    case .site, .thread, .points, .comments: return term.condition
    default: return nil
    }
  }
}

extension Query.Condition {
  fileprivate var isPrefix: Bool { if case .text(let phrase) = self { phrase.isPrefix } else { false } }
}
