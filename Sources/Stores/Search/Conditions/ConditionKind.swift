import Archive
import SearchText

typealias ItemTest = (Candidate) throws -> Bool
typealias FactTest = (ItemFacts) throws -> Bool

/// A kind of condition, in each place where it can be decided. The item itself always can, and the others are quicker.
protocol ConditionKind {
  /// The ids of all that pass, if they are few.
  func members(in index: SearchIndex, cache: SearchCache) throws -> IdSet?
  /// Narrows a walk. Returns true if that decides the condition.
  func narrow(_ bounds: inout ScanBounds, in index: SearchIndex, cache: SearchCache) throws -> Bool
  func expression(in target: MatchExpression.Target) -> MatchExpression?
  func factTest(in index: SearchIndex, cache: SearchCache) throws -> FactTest?
  /// With `titlesOnly`, words that are looked for must be in a story's title or site.
  func itemTest(titlesOnly: Bool, cache: SearchCache) throws -> ItemTest
}

extension ConditionKind {
  func members(in index: SearchIndex, cache: SearchCache) -> IdSet? { nil }
  func narrow(_ bounds: inout ScanBounds, in index: SearchIndex, cache: SearchCache) -> Bool { false }
  func expression(in target: MatchExpression.Target) -> MatchExpression? { nil }
  func factTest(in index: SearchIndex, cache: SearchCache) -> FactTest? { nil }
}

extension Query.Condition {
  var kind: any ConditionKind {
    switch self {
    case .text(let phrase): WordsCondition(phrase: phrase)
    case .title(let phrase): TitleCondition(phrase: phrase)
    case .thread(let phrase):
      StoryCondition(.title(phrase), TitleCondition(phrase: phrase), passesStories: false)
    case .site(let site): StoryCondition(self, SiteCondition(site: site))
    case .points(let range): StoryCondition(self, CountCondition(counted: .points, range: range))
    case .comments(let range): StoryCondition(self, CountCondition(counted: .comments, range: range))
    case .address(let phrase): AddressCondition(phrase: phrase)
    case .author(let name): AuthorCondition(name: name)
    case .link(let address): LinkCondition(address: address)
    case .story(let id): ThreadMemberCondition(story: id)
    case .type(let type): TypeCondition(type: type)
    case .time(let times): TimeCondition(times: times)
    case .read: MarkCondition.read
    case .bookmarked: MarkCondition.bookmarked
    case .tag(let tag): MarkCondition.tag(tag)
    case .dead: DeadCondition()
    case .topLevel: TopLevelCondition()
    case .among(let ids): AmongCondition(ids: ids)
    case .never: AmongCondition(ids: [])
    case .group(let clauses): GroupCondition(clauses: clauses)
    }
  }
}
