import SearchText

/// Clauses in parentheses, all of which must hold.
struct GroupCondition: ConditionKind {
  let clauses: [Query.Clause]

  func expression(in target: MatchExpression.Target) -> MatchExpression? {
    let required = clauses.compactMap { MatchExpression($0, in: target) }
    let excluded = clauses.compactMap { MatchExpression(excludedBy: $0, in: target) }
    guard !required.isEmpty || !excluded.isEmpty else { return nil }
    let all = required.isEmpty ? MatchExpression(.all) : MatchExpression(allOf: required)
    let rest = excluded.isEmpty ? all : all.excluding(MatchExpression(anyOf: excluded))
    return required.count + excluded.count == clauses.count ? rest : rest.inexact
  }

  func itemTest(titlesOnly: Bool, cache: SearchCache) throws -> ItemTest {
    try Matcher(clauses, titlesOnly: titlesOnly, cache: cache).matches
  }
}
