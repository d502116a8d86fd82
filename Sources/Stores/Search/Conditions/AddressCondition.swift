import Basics
import SearchText

struct AddressCondition: ConditionKind {
  let phrase: Phrase

  func expression(in target: MatchExpression.Target) -> MatchExpression? {
    target.index.holdsStories ? nil : .nothing
  }

  func itemTest(titlesOnly: Bool, cache: SearchCache) -> ItemTest {
    let needle = phrase.needles[0]
    return { candidate in
      guard let url = candidate.item.url else { return false }
      return Array(" \(FoldedText(url).words.joined(separator: " ")) ".utf8).contains(bytes: needle)
    }
  }
}
