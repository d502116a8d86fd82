import Basics
import HackerNews
import SearchText

struct SiteCondition: ConditionKind {
  let site: SitePath

  func expression(in target: MatchExpression.Target) -> MatchExpression? {
    let paths = target.terms.allSatisfy(\.hasPaths) ? Facet.paths(site.segments).suffix(1) : []
    let names = site.domains.map { MatchExpression(.site($0), isExact: site.segments.isEmpty) }
    return MatchExpression(allOf: [MatchExpression(anyOf: names)] + paths.map { MatchExpression($0) })
  }

  func itemTest(titlesOnly: Bool, cache: SearchCache) -> ItemTest {
    { $0.item.url.flatMap(WebAddress.init).map(site.contains) ?? false }
  }
}
