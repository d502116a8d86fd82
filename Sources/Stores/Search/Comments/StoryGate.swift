import SearchText

/// Decides a condition for the stories of many comments.
///
/// A story's facts decide it if they can. Otherwise each story is read, until that has cost about as much as asking
/// the index for all that pass.
final class StoryGate {
  private let condition: Query.Condition
  private let kind: any ConditionKind
  private let factTest: FactTest?
  private let itemTest: ItemTest
  /// Which stories' comments can pass. A deleted story keeps its numbers, but not its title or link.
  private let visibility: Visibility
  private let decided: Memo<Int, Bool>
  private var listed: (ids: IdSet, isExact: Bool)?
  private var fewComments: IdSet??
  private(set) var sieve: CommentSieve?
  private var readCount = 0
  private var sievedCount = 0

  init(_ condition: Query.Condition, _ kind: any ConditionKind, cache: SearchCache) throws {
    self.condition = condition
    self.kind = kind
    factTest = try kind.factTest(in: .storiesById, cache: cache)
    itemTest = try kind.itemTest(titlesOnly: false, cache: cache)
    visibility = Visibility(showsDead: true, showsDeleted: factTest != nil || cache.revealsRemoved)
    decided = Memo(limit: cache.thresholds.rememberedStories)
  }

  func passes(_ story: Int?, cache: SearchCache) throws -> Bool {
    guard let story else { return false }
    if let factTest { return try cache.facts.facts(of: story).map(factTest) ?? false }
    if let listed {
      guard listed.ids.contains(story) else { return false }
      if listed.isExact { return true }
    }
    return try decided.value(for: story) {
      if readCount == cache.thresholds.storiesReadBeforeListing { try list(fewerThan: .max, cache: cache) }
      readCount += 1
      guard let item = try cache.connection.stored(story)?.item else { return false }
      return try itemTest(Candidate(cache.revealsRemoved ? item : item.redacted))
    }
  }

  /// All that is in the threads of the stories that pass, unless it is very much.
  func comments(cache: SearchCache) throws -> IdSet? {
    if let fewComments { return fewComments }
    let found = try findComments(cache: cache).map(IdSet.init)
    fewComments = .some(found)
    return found
  }

  /// For a walk that later keystrokes will repeat. False spares a look at the comment's facts; true says nothing.
  func mayPass(comment id: Int, cache: SearchCache) throws -> Bool {
    if sievedCount == cache.thresholds.commentsBeforeSieving, cache.states.hasFacts(ofId: .max) {
      try list(fewerThan: cache.thresholds.sievedStories, cache: cache)
      sieve = try listed.map { try CommentSieve(stories: $0.ids.ids, cache: cache) }
    }
    sievedCount += 1
    return try sieve?.mayPass(id, cache: cache) ?? true
  }

  private func findComments(cache: SearchCache) throws -> [Int]? {
    let thresholds = cache.thresholds
    let limits = cache.states.hasFacts(ofId: .max) ? thresholds.members : thresholds.membersWithoutFacts
    let clause = Query.Clause([Query.Term(condition)])
    let scan = try Scan([clause], in: .storiesByPoints, visibility: visibility, cache: cache)
    guard try !scan.mayMatch(moreThan: limits.stories) else { return nil }
    var comments: [Int] = []
    for story in try scan.run(limit: .max).ids.sorted() {
      comments += try cache.connection.memberIds(ofThread: story)
      guard comments.count <= limits.comments else { return nil }
    }
    return comments
  }

  private func list(fewerThan limit: Int, cache: SearchCache) throws {
    guard listed == nil, cache.states.canAnswer,
      let expression = kind.expression(in: cache.target(.storiesById))
    else { return }
    let shown = visibility.hiddenFacet.map { expression.excluding(MatchExpression($0)) } ?? expression
    let ids = try cache.connection.integers(
      "SELECT -rowid FROM story_by_id WHERE story_by_id MATCH ? LIMIT ?", shown.text, limit)
    guard ids.count < limit else { return }
    cache.onShortcut?(.listedStories)
    listed = (IdSet(ids.reversed()), expression.isExact)
  }
}
