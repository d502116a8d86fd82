import Basics

/// How a trend cuts up time. Weeks are ISO's: they start on Monday, and belong to their Thursday's year.
package enum PeriodLength: String, CaseIterable, Sendable {
  case year, month, week, day

  /// The whole period that a day is in.
  package func period(containing day: Day) -> ClosedRange<Day> {
    let (year, month, date) = day.parts
    switch self {
    case .year:
      return (Day(year: year, month: 1, day: 1) ?? day)...(Day(year: year, month: 12, day: 31) ?? day)
    case .month:
      return day.advanced(by: 1 - date)...day.advanced(by: Day.length(ofMonth: month, in: year) - date)
    case .week:
      // Day 0 was a Thursday.
      let monday = day.advanced(by: -((day.number + 3) % 7))
      return monday...monday.advanced(by: 6)
    case .day: return day...day
    }
  }

  /// "2024", "2024-05", "2024-W18" or "2024-05-01".
  package func name(ofPeriodContaining day: Day) -> String {
    switch self {
    case .year: return String(day.description.prefix(4))
    case .month: return String(day.description.prefix(7))
    case .week:
      let thursday = period(containing: day).lowerBound.advanced(by: 3)
      let newYear = Self.year.period(containing: thursday).lowerBound
      return "\(thursday.parts.year)-W\((newYear.distance(to: thursday) / 7 + 1).padded(to: 2))"
    case .day: return day.description
    }
  }

  /// The first `limit` periods that `days` touch, cut down to those days.
  package func periods(in days: ClosedRange<Day>, limit: Int) -> [ClosedRange<Day>] {
    var periods: [ClosedRange<Day>] = []
    var first = days.lowerBound
    while first <= days.upperBound, periods.count < limit {
      let last = min(period(containing: first).upperBound, days.upperBound)
      periods.append(first...last)
      first = last.advanced(by: 1)
    }
    return periods
  }
}
