import HackerNews
import SearchText

/// Decides a clause from an item's facts, which in id order cost a twentieth of reading the item.
struct FactFilter {
  private typealias Test = (ItemFacts) throws -> Bool

  private var terms: [(test: Test, isNegated: Bool)] = []

  /// Nil if the facts cannot decide one of the clause's alternatives.
  init?(_ clause: Query.Clause, in index: SearchIndex, cache: SearchCache) {
    for term in clause.terms {
      guard let test = Self.test(term.condition, in: index, cache: cache) else { return nil }
      terms.append((test, term.isNegated))
    }
  }

  func passes(_ facts: ItemFacts) throws -> Bool { try terms.contains { try $0.test(facts) != $0.isNegated } }

  private static func test(_ condition: Query.Condition, in index: SearchIndex, cache: SearchCache) -> Test? {
    let reader = cache.facts
    switch condition {
    case .topLevel: return \.isTopLevel
    case .points(let range):
      return { try reader.storyFacts(of: $0).map { range.contains($0.points) } ?? false }
    case .comments(let range):
      return { try reader.storyFacts(of: $0).map { range.contains($0.comments) } ?? false }
    case .time(let range):
      return { facts in
        guard let times = facts.times, times.overlaps(range) else { return false }
        if times.clamped(to: range) == times { return true }
        return try cache.connection.stored(facts.id)?.item.time.map(range.contains) ?? false
      }
    case .site, .thread:
      guard index == .commentsById else { return nil }
      let filter = cache.storyFilters[condition] ?? StoryFilter(condition.onStory)
      cache.storyFilters[condition] = filter
      return { try $0.story.map { try filter.passes($0, cache: cache) } ?? false }
    default: return nil
    }
  }
}

/// Decides a condition for the stories of many comments.
///
/// At first it reads each story. Once that has cost about as much as asking the index for all that pass, it asks.
final class StoryFilter {
  private let condition: Query.Condition
  private var decided: [Int: Bool] = [:]
  private var listed: (ids: IdSet, isExact: Bool)?

  init(_ condition: Query.Condition) { self.condition = condition }

  func passes(_ story: Int, cache: SearchCache) throws -> Bool {
    if let listed {
      guard listed.ids.contains(story) else { return false }
      if listed.isExact { return true }
    }
    if let known = decided[story] { return known }
    if listed == nil, decided.count >= cache.thresholds.storiesReadBeforeListing {
      listed = try list(cache: cache)
    }
    if decided.count >= cache.thresholds.rememberedStories { decided = [:] }
    let matcher = try Matcher([Query.Clause([Query.Term(condition)])], cache: cache)
    let passes = try cache.readStory(story).map { try matcher.matches(Candidate($0)) } ?? false
    decided[story] = passes
    return passes
  }

  private func list(cache: SearchCache) throws -> (ids: IdSet, isExact: Bool)? {
    guard let expression = MatchExpression(condition, in: cache.target(.storiesById)) else { return nil }
    cache.onShortcut?(.listedStories)
    let hidden = cache.visibility(ofStoriesFor: condition).hiddenFacet
    let shown = hidden.map { expression.excluding(MatchExpression($0)) } ?? expression
    let ids = try cache.connection.integers(
      "SELECT -rowid FROM story_by_id WHERE story_by_id MATCH ?", shown.text)
    return (IdSet(ids.reversed()), expression.isExact)
  }
}

extension Query.Condition {
  /// What a comment's story has to pass for the comment to pass this.
  var onStory: Query.Condition { if case .thread(let phrase) = self { .title(phrase) } else { self } }
}
