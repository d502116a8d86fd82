import SearchText

struct TypeCondition: ConditionKind {
  let type: Query.Kind

  func expression(in target: MatchExpression.Target) -> MatchExpression? {
    guard (type == .comment) != target.index.holdsStories else { return .nothing }
    let otherPosts = MatchExpression(anyOf: [MatchExpression(.type(.job)), MatchExpression(.type(.poll))])
    return switch type {
    case .comment: MatchExpression(.all)
    case .story: MatchExpression(.all).excluding(otherPosts)
    default: MatchExpression(.type(type))
    }
  }

  func itemTest(titlesOnly: Bool, cache: SearchCache) -> ItemTest {
    { type == .comment ? $0.item.isComment : type.includes($0.item) }
  }
}
