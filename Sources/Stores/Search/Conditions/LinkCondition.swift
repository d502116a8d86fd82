import Basics
import HackerNews
import SearchText

struct LinkCondition: ConditionKind {
  let address: WebAddress

  func expression(in target: MatchExpression.Target) -> MatchExpression? {
    // Older terms tell apart links that count as one now, but never the reverse.
    let versions = (target.terms + [.current]).uniqued
    return MatchExpression(anyOf: versions.map { MatchExpression($0.facet(linkingTo: address)) })
  }

  func itemTest(titlesOnly: Bool, cache: SearchCache) -> ItemTest {
    let needle = Array(" \(TermsVersion.current.facet(linkingTo: address).term) ".utf8)
    return { $0.documentWithFacets.contains(needle, titlesOnly: false) }
  }
}
