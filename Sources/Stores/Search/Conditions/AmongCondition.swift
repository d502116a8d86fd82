import Archive

struct AmongCondition: ConditionKind {
  let ids: Set<Int>

  func members(in index: SearchIndex, cache: SearchCache) -> IdSet? { IdSet(Array(ids)) }
  func expression(in target: MatchExpression.Target) -> MatchExpression? { ids.isEmpty ? .nothing : nil }
  func itemTest(titlesOnly: Bool, cache: SearchCache) -> ItemTest { { ids.contains($0.item.id) } }
}
