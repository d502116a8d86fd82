import Basics

/// A date in the Gregorian calendar, counted from 1970-01-01.
package struct Day: Hashable, Strideable, Sendable, CustomStringConvertible {
  package static let seconds = 86400
  /// The day of the site's first item, 2006-10-09.
  package static let launch = Day(number: 13430)
  package static let all = Day(number: 0)...Day(utc: Item.validTimes.upperBound)

  package static let monthNames = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
    "November", "December",
  ]

  package let number: Int

  package init(number: Int) { self.number = number }

  package init(utc time: Int) { number = (time < 0 ? time - Self.seconds + 1 : time) / Self.seconds }

  /// Returns nil for a date that does not exist, or is outside the years 1970 to 9999.
  package init?(year: Int, month: Int, day: Int) {
    guard (1970...9999).contains(year), (1...12).contains(month),
      (1...Self.length(ofMonth: month, in: year)).contains(day)
    else { return nil }
    number =
      Self.daysBefore(year: year) + (1..<month).reduce(0) { $0 + Self.length(ofMonth: $1, in: year) } + day
      - 1
  }

  package var utcStart: Int { number * Self.seconds }

  /// The first second of the next day.
  package var utcEnd: Int { utcStart + Self.seconds }

  package var parts: (year: Int, month: Int, day: Int) {
    var year = 1970 + number / 365
    while Self.daysBefore(year: year) > number { year -= 1 }
    var month = 1
    var rest = number - Self.daysBefore(year: year)
    while rest >= Self.length(ofMonth: month, in: year) {
      rest -= Self.length(ofMonth: month, in: year)
      month += 1
    }
    return (year, month, rest + 1)
  }

  package var description: String {
    let (year, month, day) = parts
    return "\(year)-\(month.padded(to: 2))-\(day.padded(to: 2))"
  }

  package var weekday: String {
    ["Thursday", "Friday", "Saturday", "Sunday", "Monday", "Tuesday", "Wednesday"][(number % 7 + 7) % 7]
  }

  package func advanced(by days: Int) -> Day { Day(number: number + days) }
  package func distance(to other: Day) -> Int { other.number - number }

  package static func length(ofMonth month: Int, in year: Int) -> Int {
    if month == 2 { return daysBefore(year: year + 1) - daysBefore(year: year) - 337 }
    return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31
  }

  private static func daysBefore(year: Int) -> Int {
    func leapYears(through year: Int) -> Int { year / 4 - year / 100 + year / 400 }
    return (year - 1970) * 365 + leapYears(through: year - 1) - leapYears(through: 1969)
  }
}

extension ClosedRange<Day> {
  package var utcTimes: ClosedRange<Int> { lowerBound.utcStart...(upperBound.utcStart + Day.seconds - 1) }

  /// The UTC days that `times` touch.
  package init(touching times: ClosedRange<Int>) {
    self = Day(utc: times.lowerBound)...Day(utc: times.upperBound)
  }

  /// The range as the command line takes it.
  package var spelled: String { count == 1 ? "\(lowerBound)" : "\(lowerBound)..\(upperBound)" }
}
