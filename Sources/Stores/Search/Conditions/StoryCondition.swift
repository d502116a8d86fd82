import Archive
import SearchText

/// A condition on a story, which a comment passes if its story does. That is always for a `StoryGate` to say.
struct StoryCondition: ConditionKind {
  private let onStory: Query.Condition
  private let own: any ConditionKind
  private let passesStories: Bool

  init(_ onStory: Query.Condition, _ own: any ConditionKind, passesStories: Bool = true) {
    self.onStory = onStory
    self.own = own
    self.passesStories = passesStories
  }

  func gate(in cache: SearchCache) throws -> StoryGate {
    try cache.gates.value(for: Query.Term(onStory)) { try StoryGate(onStory, own, cache: cache) }
  }

  func members(in index: SearchIndex, cache: SearchCache) throws -> IdSet? {
    try index.holdsStories ? nil : gate(in: cache).comments(cache: cache)
  }

  func narrow(_ bounds: inout ScanBounds, in index: SearchIndex, cache: SearchCache) throws -> Bool {
    try own.narrow(&bounds, in: index, cache: cache)
  }

  func expression(in target: MatchExpression.Target) -> MatchExpression? {
    guard target.index.holdsStories else { return nil }
    return passesStories ? own.expression(in: target) : .nothing
  }

  func factTest(in index: SearchIndex, cache: SearchCache) throws -> FactTest? {
    guard !index.holdsStories else { return try own.factTest(in: index, cache: cache) }
    let gate = try gate(in: cache)
    return { try gate.passes($0.story, cache: cache) }
  }

  func itemTest(titlesOnly: Bool, cache: SearchCache) throws -> ItemTest {
    let gate = try gate(in: cache)
    let ownTest = try own.itemTest(titlesOnly: false, cache: cache)
    return { try $0.item.isComment ? gate.passes($0.item.story, cache: cache) : passesStories && ownTest($0) }
  }
}
