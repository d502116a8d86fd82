import Archive

struct TopLevelCondition: ConditionKind {
  func expression(in target: MatchExpression.Target) -> MatchExpression? {
    target.index.holdsStories ? .nothing : nil
  }
  func factTest(in index: SearchIndex, cache: SearchCache) -> FactTest? { \.isTopLevel }
  func itemTest(titlesOnly: Bool, cache: SearchCache) -> ItemTest { \.item.isTopLevel }
}
