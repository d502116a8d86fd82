struct AuthorCondition: ConditionKind {
  let name: String

  func expression(in target: MatchExpression.Target) -> MatchExpression? { MatchExpression(.author(name)) }

  func itemTest(titlesOnly: Bool, cache: SearchCache) -> ItemTest {
    { $0.item.by?.utf8.elementsEqual(name.utf8) { $0.lowercased == $1.lowercased } ?? false }
  }
}
