import Basics
import SearchText

struct TitleCondition: ConditionKind {
  let phrase: Phrase

  func expression(in target: MatchExpression.Target) -> MatchExpression? {
    guard target.index.holdsStories else { return .nothing }
    var titles = target
    titles.titlesOnly = true
    // The column has the site's name too.
    return WordsCondition(phrase: phrase).expression(in: titles)?.inexact
  }

  func itemTest(titlesOnly: Bool, cache: SearchCache) -> ItemTest {
    let needles = phrase.needles
    return { needles.allSatisfy($0.titleTerms.contains(bytes:)) }
  }
}
