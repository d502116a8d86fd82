import Archive
import Basics
import HackerNews
import SQLite
import SearchText

/// A walk over a query's matches in one index's order.
struct Scan {
  struct Outcome {
    var rowids: [Int] = []
    /// If the walk ran out of budget, the last id that it looked at.
    var stoppedAt: Int?
    /// False if matches may have been left out between them.
    var isExact = true

    var ids: [Int] { rowids.map(SearchIndex.id(ofRowid:)) }
  }

  /// Passing over this many of the index's matches takes about as long as reading one item.
  private static let skipsPerRead = 16

  let index: SearchIndex
  let cache: SearchCache
  let clauses: [Query.Clause]
  let titlesOnly: Bool
  let visibility: Visibility
  /// Whether an index by id is walked from its oldest item.
  var isReversed = false
  /// Ids for which this is true are no matches, and their items are not read.
  var isPassedOver: ((Int) throws -> Bool)?
  private var plan: ScanPlan
  private var sievingGate: StoryGate?
  private var smallSetLimit: Int

  init(
    _ clauses: [Query.Clause], in index: SearchIndex, titlesOnly: Bool = false, visibility: Visibility,
    cache: SearchCache
  ) throws {
    self.clauses = clauses
    self.index = index
    self.titlesOnly = titlesOnly
    self.visibility = visibility
    self.cache = cache
    smallSetLimit = cache.thresholds.smallSet
    plan = try ScanPlan(clauses, in: cache.target(index, titlesOnly: titlesOnly), cache: cache)
  }

  /// Whether the walk looks at a few items and at no index.
  var isDirect: Bool { smallSet != nil }

  /// Whether every row that the index gives is a match.
  var isDecidedByIndex: Bool { plan.remaining.isEmpty && plan.sets.isEmpty && plan.factFilters.isEmpty }

  /// Whether a set or a sieve turns nearly all comments away, and at almost no cost.
  func hasSelectiveFilter() throws -> Bool {
    let rarity = cache.thresholds.selectiveFilter
    if sievingGate?.sieve?.passesAtMostOne(in: rarity) == true { return true }
    return try plan.smallestSet.map { try $0.set.ids.count * rarity <= cache.lexicon(.comments).size }
      ?? false
  }

  /// The ids over which the walk has to look up facts; nil if it needs none.
  var idsNeedingFacts: ClosedRange<Int>? { isDirect || plan.factFilters.isEmpty ? nil : plan.bounds.ids }

  /// Makes this walk a little slower, and later ones with the same filter much quicker.
  mutating func expectMoreKeystrokes() {
    sievingGate = plan.storyGate
    if clauses.contains(where: \.needsText) { smallSetLimit = cache.thresholds.smallSetWhileTyping }
  }

  /// Requires `expression` on top of the clauses, unless the walk is direct.
  mutating func narrow(to expression: MatchExpression) { plan.required.append(expression) }

  /// Spares the walk all other ids.
  mutating func narrow(toIds ids: ClosedRange<Int>) { plan.bounds.narrow(toIds: ids) }

  /// Requires `clause` without asking the index about it, unless the walk is direct.
  mutating func check(_ clause: Query.Clause) { plan.remaining.append(clause) }

  /// Goes on after `id`, in an index by id.
  mutating func resume(after id: Int) {
    let rest = isReversed ? ClosedRange(from: id + 1, through: .max) : ClosedRange(from: 1, through: id - 1)
    plan.bounds.narrow(toIds: rest)
  }

  mutating func resume(afterRowid rowid: Int) {
    guard index == .storiesByPoints else { return resume(after: -rowid) }
    plan.bounds.rowids = ClosedRange(from: rowid + 1, through: 0).flatMap {
      plan.bounds.rowids?.intersection($0)
    }
  }

  /// Finds up to `limit` matches, looking at no more than `budget` items.
  func run(limit: Int, budget: Int = .max) throws -> Outcome {
    guard limit > 0 else { return Outcome() }
    var rowids: [Int] = []
    let stoppedAt = try walk(budget: budget) { rowid in
      rowids.append(rowid)
      return rowids.count < limit
    }
    return Outcome(rowids: rowids, stoppedAt: stoppedAt)
  }

  func count() throws -> Int {
    if isDecidedByIndex {
      return try select("count(*)")?.rows { $0[0] }.first ?? 0
    }
    var count = 0
    try walk { _ in
      count += 1
      return true
    }
    return count
  }

  /// Whether the index alone leaves more than so many items. It reads none.
  func mayMatch(moreThan limit: Int) throws -> Bool {
    guard let rows = try select("rowid") else { return false }
    for _ in 0...limit where try !rows.step() { return false }
    return true
  }

  /// Visits the matches' rowids for as long as `visit` returns true. If that takes more than `budget` items, it
  /// returns the last id that it looked at.
  @discardableResult func walk(budget: Int = .max, visit: (_ rowid: Int) throws -> Bool) throws -> Int? {
    guard let ids = plan.bounds.ids else { return nil }
    if let smallSet {
      cache.onShortcut?(.smallSet)
      try visitMatches(among: smallSet, visit: visit)
      return nil
    }
    let (nextRowid, isFromIndex) = try source(within: ids)
    let matcher = try Matcher(plan.remaining, titlesOnly: titlesOnly, cache: cache)
    let lookup = try ItemLookup(cache.connection)
    let readsItems = !matcher.isEmpty || !isFromIndex
    let sieve = sievingGate?.sieve
    // Nearly all that a sieve lets through passes, and an item that is read anyway has its facts with it.
    let factsComeFromItems = sieve != nil && readsItems && plan.factFilters.count == 1
    func itemPasses(_ id: Int) throws -> Bool {
      guard readsItems else { return true }
      guard let item = try lookup.stored(id)?.item, index.holds(item), visibility.shows(item) else {
        return false
      }
      if factsComeFromItems, try !plan.factFilters[0].passes(ItemFacts(item)) { return false }
      return try matcher.matches(Candidate(item))
    }
    var reads = 0
    var skips = 0
    while let rowid = try nextRowid() {
      let id = SearchIndex.id(ofRowid: rowid)
      let mayPass = try sieve?.mayPass(id, cache: cache) != false && ids.contains(id)
      if try mayPass && passesUnread(id, isSieved: sieve != nil, looksAtFacts: !factsComeFromItems) {
        reads += 1
        if try itemPasses(id) && !visit(rowid) { return nil }
      } else {
        skips += 1
      }
      if reads + skips / Self.skipsPerRead >= budget { return id }
    }
    return nil
  }

  private var smallSet: ScanPlan.Members? {
    plan.smallestSet.flatMap { $0.set.ids.count <= smallSetLimit ? $0 : nil }
  }

  private func visitMatches(among members: ScanPlan.Members, visit: (_ rowid: Int) throws -> Bool) throws {
    let matcher = try Matcher(clauses, titlesOnly: titlesOnly, cache: cache)
    let candidates = try cache.candidates(among: members, in: index)
    for candidate in isReversed ? candidates.reversed() : candidates {
      let item = candidate.item
      guard plan.bounds.ids?.contains(item.id) == true else { continue }
      guard visibility.shows(item), try isPassedOver?(item.id) != true, try matcher.matches(candidate) else {
        continue
      }
      guard try visit(index.rowid(id: item.id, score: item.score)) else { return }
    }
  }

  /// The rowids to look at. With nothing to ask the index, a set spares the walk over all that is not in it.
  private func source(within ids: ClosedRange<Int>) throws -> (next: () throws -> Int?, isFromIndex: Bool) {
    if index == .commentsById, plan.required.isEmpty, plan.excluded.isEmpty, let members = plan.smallestSet {
      cache.onShortcut?(.walkOfSet)
      var rest = members.set.ids.filter(ids.contains)[...]
      return ({ [isReversed] in (isReversed ? rest.popFirst() : rest.popLast()).map(-) }, false)
    }
    // FTS5 would merge a prefix's lists all over again.
    let mayReadAhead = sievingGate != nil && !plan.mergesPrefix
    let rows = try indexQuery().map { try IndexRows($0, mayReadAhead: mayReadAhead, cache: cache) }
    return ({ try rows?.next() }, true)
  }

  private func passesUnread(_ id: Int, isSieved: Bool, looksAtFacts: Bool) throws -> Bool {
    guard try isPassedOver?(id) != true else { return false }
    guard plan.sets.allSatisfy({ $0.set.contains(id) != $0.term.isNegated }) else { return false }
    guard looksAtFacts, !plan.factFilters.isEmpty else { return true }
    guard try isSieved || sievingGate?.mayPass(comment: id, cache: cache) != false else { return false }
    guard let facts = try cache.facts.facts(of: id) else { return false }
    return try plan.factFilters.allSatisfy { try $0.passes(facts) }
  }

  private func select(_ column: String) throws -> Statement? {
    try indexQuery()?.select(column, in: cache.connection)
  }

  private func indexQuery() throws -> IndexQuery? {
    guard let ids = plan.bounds.ids,
      let rowids = index == .storiesByPoints ? plan.bounds.rowids : -ids.upperBound ... -ids.lowerBound
    else { return nil }
    let expression = try plan.expression(hiding: visibility.hiddenFacet).text
    return IndexQuery(index: index, expression: expression, isReversed: isReversed, rowids: rowids)
  }
}
