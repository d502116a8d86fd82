import Archive
import HackerNews
import SearchText

/// A story's points, or its number of comments.
struct CountCondition: ConditionKind {
  enum Counted {
    case points, comments
  }

  let counted: Counted
  let range: ClosedRange<Int>

  func narrow(_ bounds: inout ScanBounds, in index: SearchIndex, cache: SearchCache) -> Bool {
    guard counted == .points, index == .storiesByPoints else { return false }
    let first = index.rowid(id: Item.validIds.upperBound, score: range.upperBound)
    bounds.rowids = bounds.rowids?.intersection(first...index.rowid(id: 0, score: range.lowerBound))
    // Scores beyond the key's range share its ends, so there the item decides.
    let inner = 1..<SearchIndex.scores.upperBound
    return (inner.contains(range.lowerBound) || range.lowerBound == .min)
      && (inner.contains(range.upperBound) || range.upperBound == .max)
  }

  func expression(in target: MatchExpression.Target) -> MatchExpression? {
    guard counted == .comments || target.index == .storiesById else { return nil }
    let (steps, facet) =
      counted == .points ? (Facet.pointSteps, Facet.minPoints) : (Facet.commentSteps, Facet.minComments)
    let floor = steps.last { $0 <= range.lowerBound }
    let ceiling = steps.first { $0 > range.upperBound }
    guard floor != nil || ceiling != nil else { return nil }
    let startsAtStep = floor == range.lowerBound || range.lowerBound == .min
    let endsAtStep = (ceiling.map { $0 - 1 } ?? .max) == range.upperBound
    let fromFloor = MatchExpression(floor.map(facet) ?? .all, isExact: startsAtStep && endsAtStep)
    return ceiling.map { fromFloor.excluding(MatchExpression(facet($0))) } ?? fromFloor
  }

  func factTest(in index: SearchIndex, cache: SearchCache) -> FactTest? {
    { range.contains(counted == .points ? $0.points : $0.comments) }
  }

  func itemTest(titlesOnly: Bool, cache: SearchCache) -> ItemTest {
    { range.contains(counted == .points ? $0.item.points : $0.item.commentCount) }
  }
}
