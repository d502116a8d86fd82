import HackerNews

/// The days from one through another. Either end can be left open.
package struct Period: Sendable {
  /// The periods that a search offers, each with the date from which it starts.
  package static let recent: [(since: String, label: String)] = [
    ("", "All time"), ("1d", "Today"), ("1w", "Past week"), ("1m", "Past month"), ("1y", "Past year"),
  ]

  package var since: Day?
  package var until: Day?

  /// Nil if both ends are open.
  package func days(in calendar: LocalCalendar) throws(Mistake) -> ClosedRange<Day>? {
    guard since != nil || until != nil else { return nil }
    let first = since ?? Day.all.lowerBound
    let last = until ?? max(first, calendar.today)
    guard first <= last else { throw .backwardsPeriod(since: first, until: last) }
    return first...last
  }
}
