import Archive
import Basics
import HackerNews
import SearchText

struct TimeCondition: ConditionKind {
  /// A range of days is indexed by the shortest periods of which it touches no more than this many.
  private static let periodLimit = 8

  let times: ClosedRange<Int>
  private var days: ClosedRange<Day> { ClosedRange(touching: times) }

  func narrow(_ bounds: inout ScanBounds, in index: SearchIndex, cache: SearchCache) throws -> Bool {
    bounds.narrow(toIds: try cache.connection.idBounds(of: days))
    return false
  }

  func expression(in target: MatchExpression.Target) -> MatchExpression? {
    func periods(_ length: Int) -> ClosedRange<Int> {
      (days.lowerBound.number / length)...(days.upperBound.number / length)
    }
    guard target.index == .storiesByPoints,
      let length = Facet.periodLengths.first(where: { periods($0).count <= Self.periodLimit })
    else { return nil }
    return MatchExpression(
      anyOf: periods(length).map { MatchExpression(.period(length: length, number: $0)) }
    ).inexact
  }

  func factTest(in index: SearchIndex, cache: SearchCache) -> FactTest? {
    { facts in
      guard let known = facts.times, known.overlaps(times) else { return false }
      if known.clamped(to: times) == known { return true }
      return try cache.connection.stored(facts.id)?.item.time.map(times.contains) ?? false
    }
  }

  func itemTest(titlesOnly: Bool, cache: SearchCache) -> ItemTest {
    { $0.item.time.map(times.contains) ?? false }
  }
}
