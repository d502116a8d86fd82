struct DeadCondition: ConditionKind {
  func expression(in target: MatchExpression.Target) -> MatchExpression? { MatchExpression(.dead) }
  func itemTest(titlesOnly: Bool, cache: SearchCache) -> ItemTest { \.item.dead }
}
