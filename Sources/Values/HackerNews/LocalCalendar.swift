import Basics

/// The present moment in a time zone: what is needed to read and show dates.
package struct LocalCalendar: Sendable {
  package let now: Int
  private let offset: @Sendable (Int) -> Int

  /// `offset` gives the zone's seconds ahead of UTC at a moment.
  package init(now: Int, offset: @escaping @Sendable (Int) -> Int = { _ in 0 }) {
    self.now = now
    self.offset = offset
  }

  package var today: Day { day(of: now) }

  package var inUTC: LocalCalendar { LocalCalendar(now: now) }

  package func at(_ time: Int) -> LocalCalendar { LocalCalendar(now: time, offset: offset) }

  /// So many days, of which today is the last.
  package func lastDays(_ count: Int) -> ClosedRange<Day> {
    today.advanced(by: -min(count - 1, max(0, today.number)))...today
  }

  package func day(of time: Int) -> Day { Day(utc: time + offset(time)) }

  package func times(of days: ClosedRange<Day>) -> ClosedRange<Int> {
    let first = start(of: days.lowerBound)
    return first...max(first, start(of: days.upperBound.advanced(by: 1)) - 1)
  }

  /// The UTC days on which the site has existed; nil by a clock that is before them all.
  package var siteDays: ClosedRange<Day>? { ClosedRange(from: .launch, through: Day(utc: now)) }

  /// The UTC days that the local `days` touch, as far as the site has existed.
  package func siteDays(touching days: ClosedRange<Day>) -> ClosedRange<Day>? {
    siteDays?.intersection(ClosedRange(touching: times(of: days)))
  }

  /// "2024-05-01 13:45".
  package func dateAndTime(_ time: Int) -> String {
    let minutes = (time + offset(time) - day(of: time).utcStart) / 60
    return "\(day(of: time)) \((minutes / 60).padded(to: 2)):\((minutes % 60).padded(to: 2))"
  }

  /// The days that a DATE argument names.
  package func days(_ text: String) throws(Failure) -> ClosedRange<Day> {
    guard let (first, last) = text.cut(at: "..") else { return try period(text) }
    guard !first.isEmpty || !last.isEmpty else { throw Self.notADate(text) }
    let lower = first.isEmpty ? Day.all.lowerBound : try period(first).lowerBound
    let upper = last.isEmpty ? max(today, lower) : try period(last).upperBound
    guard lower <= upper else {
      throw .usage("the range '\(text)' ends before it starts; try \(last)..\(first)")
    }
    return lower...upper
  }

  /// A DATE argument that starts on the same day whenever it is read. Its end moves on as it did.
  package func fixingStart(of text: String) -> String {
    let (first, last) = text.cut(at: "..") ?? (text, text)
    guard first.contains(where: \.isLetter), let start = try? days(text).lowerBound else { return text }
    let endsToday = last.contains(where: \.isLetter) && (try? period(last).upperBound) == today
    return "\(start)..\(endsToday ? "" : last)"
  }

  private func period(_ text: String) throws(Failure) -> ClosedRange<Day> {
    let word = text.trimmed.lowercased()
    if word == "today" { return today...today }
    if word == "yesterday" { return today.advanced(by: -1)...today.advanced(by: -1) }
    if let recent = recentDays(word) { return recent }
    let fields = word.split(omittingEmptySubsequences: false) { $0 == "-" || $0 == "/" || $0 == "." }
    let numbers = fields.compactMap(\.wholeNumber)
    guard numbers.count == fields.count, numbers.count <= 3 else { throw Self.notADate(text) }
    guard fields[0].count == 4 else {
      guard numbers.count == 3 else { throw Self.notADate(text) }
      throw .usage("the date '\(text)' is ambiguous; put the year first, as in 2024-05-01")
    }
    let year = numbers[0]
    let month = numbers[safe: 1]
    let day = numbers[safe: 2]
    let lastMonth = month ?? 12
    guard let first = Day(year: year, month: month ?? 1, day: day ?? 1),
      let last = Day(year: year, month: lastMonth, day: day ?? Day.length(ofMonth: lastMonth, in: year))
    else { throw .usage("there is no such date as '\(text)'") }
    return first...last
  }

  /// Reads "3d", "2w", "6m" and "1y".
  private func recentDays(_ word: String) -> ClosedRange<Day>? {
    guard let count = word.dropLast().wholeNumber.map({ min($0, Day.all.count) }), count > 0 else {
      return nil
    }
    switch word.last {
    case "d": return lastDays(count)
    case "w": return lastDays(7 * count)
    case "m": return lastMonths(count)
    case "y": return lastMonths(12 * count)
    default: return nil
    }
  }

  /// From the day after today's date so many months ago, or after that month's last day if it is shorter.
  private func lastMonths(_ count: Int) -> ClosedRange<Day> {
    let (thisYear, thisMonth, date) = today.parts
    let months = max(0, thisYear * 12 + thisMonth - 1 - count)
    let year = months / 12
    let month = months % 12 + 1
    let before = Day(year: year, month: month, day: min(date, Day.length(ofMonth: month, in: year)))
    return min(before?.advanced(by: 1) ?? Day.all.lowerBound, today)...today
  }

  private static func notADate(_ text: String) -> Failure {
    if let word = Spelling.nearest(to: text, among: ["today", "yesterday"]) {
      return .usage("'\(text)' is not a date; did you mean '\(word)'?")
    }
    return .usage(
      "'\(text)' is not a date; use 2024-05-01, 2024-05, 2024, today, yesterday, 3d, 2w, 6m, 1y or A..B")
  }

  /// The day's first second. Midnight can be skipped or repeated, so both nearby offsets are tried.
  private func start(of day: Day) -> Int {
    let candidates = [-1, 1].map { day.utcStart - offset(day.utcStart + $0 * Day.seconds) }
    return candidates.filter { self.day(of: $0) >= day }.min() ?? candidates[0]
  }
}
