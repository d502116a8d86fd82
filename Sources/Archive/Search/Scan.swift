import Basics
import HackerNews
import SQLite
import SearchText

/// A plan for finding a query's matches in one index's order, and the walk that follows it.
///
/// Each clause goes to the cheapest place that can decide it: the MATCH expression, bounds on the rowid, a
/// set of ids in memory, or last of all the item itself.
struct Scan {
  struct Outcome {
    var ids: [Int] = []
    /// If the walk ran out of budget, the last id that it looked at.
    var stoppedAt: Int?
    /// The rowid of the last match.
    var lastRowid = Int.min
  }

  /// Looking at every item of a set this small is quicker than walking an index to find them.
  private static let smallSetLimit = 5000
  /// A filter on comments' stories that passes more than this is common enough to check item by item.
  private static let storyLimit = 50000
  private static let commentLimit = 400_000
  /// Passing over this many of the index's matches takes about as long as reading one item.
  private static let skipsPerRead = 8

  let index: SearchIndex
  let cache: SearchCache
  let clauses: [Query.Clause]
  let titlesOnly: Bool
  let visibility: Visibility
  private var required: [MatchExpression] = []
  private var excluded: [MatchExpression] = []
  private var rowids: ClosedRange<Int>? = Int.min...0
  private var ids: ClosedRange<Int>? = Item.validIds
  private var sets: [(key: String, ids: IdSet, isNegated: Bool)] = []
  /// The clauses that only the item can decide.
  private var remaining: [Query.Clause] = []

  init(
    _ clauses: [Query.Clause], in index: SearchIndex, titlesOnly: Bool = false, visibility: Visibility,
    cache: SearchCache
  ) throws {
    self.clauses = clauses
    self.index = index
    self.titlesOnly = titlesOnly
    self.visibility = visibility
    self.cache = cache
    for clause in clauses {
      if try !plan(clause) { remaining.append(clause) }
    }
  }

  /// Whether the walk looks at a few items and at no index.
  var isDirect: Bool { smallSet != nil }

  /// Requires `expression` on top of the clauses.
  mutating func narrow(to expression: MatchExpression) { required.append(expression) }

  /// Requires `clause` without asking the index about it.
  mutating func check(_ clause: Query.Clause) { remaining.append(clause) }

  /// Goes on after `id`, in an index by id.
  mutating func resume(after id: Int) {
    ids = ClosedRange(from: 1, through: id - 1).flatMap { ids?.intersection($0) }
  }

  mutating func resume(afterRowid rowid: Int) {
    guard index == .storiesByPoints else { return resume(after: -rowid) }
    rowids = ClosedRange(from: rowid + 1, through: 0).flatMap { rowids?.intersection($0) }
  }

  /// Finds up to `limit` matches, looking at no more than `budget` items.
  func run(limit: Int, budget: Int = .max) throws -> Outcome {
    var outcome = Outcome()
    guard limit > 0, let ids else { return outcome }
    if let smallSet {
      let matcher = try Matcher(clauses, titlesOnly: titlesOnly, cache: cache)
      for candidate in try cache.candidates(smallSet.key, in: smallSet.ids, index: index)
      where outcome.ids.count < limit {
        guard visibility.shows(candidate.item), try matcher.matches(candidate) else { continue }
        outcome.ids.append(candidate.item.id)
      }
      return outcome
    }
    guard let rows = try select("rowid") else { return outcome }
    let matcher = try Matcher(remaining, titlesOnly: titlesOnly, cache: cache)
    let lookup = try ItemLookup(cache.connection)
    var reads = 0
    var skips = 0
    while outcome.ids.count < limit, try rows.step() {
      let id = SearchIndex.id(ofRowid: rows[0])
      if ids.contains(id), sets.allSatisfy({ $0.ids.contains(id) != $0.isNegated }) {
        reads += 1
        if try matcher.isEmpty || lookup.stored(id).map({ try matcher.matches(Candidate($0.item)) }) == true {
          outcome.ids.append(id)
          outcome.lastRowid = rows[0]
        }
      } else {
        skips += 1
      }
      if reads + skips / Self.skipsPerRead >= budget, outcome.ids.count < limit {
        outcome.stoppedAt = id
        break
      }
    }
    return outcome
  }

  func count() throws -> Int {
    guard remaining.isEmpty, sets.isEmpty else { return try run(limit: .max).ids.count }
    return try select("count(*)")?.rows { $0[0] }.first ?? 0
  }

  private var smallSet: (key: String, ids: IdSet, isNegated: Bool)? {
    sets.filter { !$0.isNegated && $0.ids.ids.count <= Self.smallSetLimit }.min {
      $0.ids.ids.count < $1.ids.ids.count
    }
  }

  private func select(_ column: String) throws -> Statement? {
    guard let ids, let rowids = index == .storiesByPoints ? rowids : -ids.upperBound ... -ids.lowerBound
    else {
      return nil
    }
    let table = index.rawValue
    return try cache.connection
      .statement(
        "SELECT \(column) FROM \(table) WHERE \(table) MATCH ? AND rowid BETWEEN ? AND ? ORDER BY rowid"
      )
      .bind(expression().text).bind(rowids.lowerBound).bind(rowids.upperBound)
  }

  private func expression() throws -> MatchExpression {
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
    let unwanted = excluded + (visibility.hiddenFacet.map { [MatchExpression($0)] } ?? [])
    return unwanted.isEmpty ? result : result.excluding(MatchExpression(anyOf: unwanted))
  }

  /// Hands a clause to the index or to a set. Returns false if the item must still be checked.
  private mutating func plan(_ clause: Query.Clause) throws -> Bool {
    if let term = clause.onlyTerm {
      if let (key, set) = try idSet(for: term.condition) {
        sets.append((key, set, term.isNegated))
        return true
      }
      if term.isNegated {
        guard let expression = MatchExpression(term.condition, in: index, titlesOnly: false),
          expression.isExact
        else {
          return false
        }
        excluded.append(expression)
        return true
      }
      if try bound(by: term.condition) { return true }
    }
    let alternatives = clause.terms.compactMap {
      $0.isNegated ? nil : MatchExpression($0.condition, in: index, titlesOnly: titlesOnly)
    }
    guard alternatives.count == clause.terms.count else { return false }
    required.append(MatchExpression(anyOf: alternatives))
    return alternatives.allSatisfy(\.isExact)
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

  private func idSet(for condition: Query.Condition) throws -> (key: String, ids: IdSet)? {
    let key: String
    switch condition {
    case .read: key = "read"
    case .bookmarked: key = "bookmarked"
    case .tag(let tag): key = "tag:" + tag
    case .story(let id): key = "story:\(id)"
    case .site(let domain) where !index.holdsStories: key = "site:" + domain
    case .points(let range) where !index.holdsStories: key = "points:\(range)"
    case .comments(let range) where !index.holdsStories: key = "comments:\(range)"
    default: return nil
    }
    return try (cache.markedIds(condition) ?? cache.set(key) { try threadMembers(condition) }).map {
      (key, $0)
    }
  }

  /// The items in the threads of the stories for which a condition holds, unless they are very many.
  private func threadMembers(_ condition: Query.Condition) throws -> [Int]? {
    let members = try cache.connection.statement("SELECT id FROM item WHERE story = ?")
    if case .story(let id) = condition { return try [id] + members.bind(id).rows { $0[0] } }
    let clause = Query.Clause([Query.Term(condition)])
    let scan = try Scan([clause], in: .storiesByPoints, visibility: .everything, cache: cache)
    let stories = try scan.run(limit: .max, budget: Self.storyLimit)
    guard stories.stoppedAt == nil else { return nil }
    var result: [Int] = []
    for story in stories.ids.sorted() {
      result += try members.bind(story).rows { $0[0] }
      guard result.count <= Self.commentLimit else { return nil }
    }
    return result
  }
}

/// Which dead and deleted items a search may find.
struct Visibility: Equatable {
  static let everything = Visibility(showsDead: true, showsDeleted: true)

  let showsDead: Bool
  let showsDeleted: Bool

  func shows(_ item: Item) -> Bool { (showsDead || !item.dead) && (showsDeleted || !item.deleted) }

  var hiddenFacet: Facet? {
    switch (showsDead, showsDeleted) {
    case (true, true): nil
    case (true, false): .deleted
    case (false, true): .dead
    case (false, false): .hidden
    }
  }
}
