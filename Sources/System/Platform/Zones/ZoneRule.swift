import Basics

/// The rule at the end of a zoneinfo file, in the form of POSIX's `TZ`: "CET-1CEST,M3.5.0,M10.5.0/3".
struct ZoneRule: Sendable {
  private let standard: Int
  private let summer: (offset: Int, start: Change, end: Change)?

  init?(_ text: String) {
    let parts = text.split(separator: ",")
    // A name is letters, or anything between angle brackets.
    let unbracketed = (parts.first ?? "").split(separator: "<").map { $0.cut(at: ">")?.after ?? String($0) }
    let offsets = unbracketed.flatMap { $0.split(whereSeparator: \.isLetter) }.compactMap(Self.seconds)
    // POSIX counts hours westwards.
    guard let west = offsets.first else { return nil }
    standard = -west
    guard parts.count == 3 else {
      summer = nil
      return
    }
    guard let start = Change(parts[1]), let end = Change(parts[2]) else { return nil }
    summer = (offsets[safe: 1].map(-) ?? standard + 3600, start, end)
  }

  func offset(at time: Int) -> Int {
    guard let summer else { return standard }
    var moment = time_t(time + standard)
    var parts = tm()
    gmtime_r(&moment, &parts)
    let start = summer.start.localTime(inYear: parts.tm_year) - standard
    let end = summer.end.localTime(inYear: parts.tm_year) - summer.offset
    // South of the equator, summer spans the new year.
    let isSummer = start <= end ? (start..<end).contains(time) : !(end..<start).contains(time)
    return isSummer ? summer.offset : standard
  }

  /// "-5:30" is -19800.
  private static func seconds(_ text: Substring) -> Int? {
    let fields = text.drop { $0 == "+" || $0 == "-" }.split(separator: ":").compactMap { Int16($0) }
    guard !fields.isEmpty else { return nil }
    let magnitude = zip(fields, [3600, 60, 1]).reduce(0) { $0 + Int($1.0) * $1.1 }
    return text.hasPrefix("-") ? -magnitude : magnitude
  }

  /// "M3.5.0/3": in March, on the last Sunday, at 3:00. A rule that names days in another way is not read, which
  /// leaves the zone at its last listed offset.
  private struct Change {
    let month: Int32
    /// From 1; 5 is the last.
    let week: Int32
    let weekday: Int32
    let timeOfDay: Int

    init?(_ text: Substring) {
      let parts = text.split(separator: "/")
      let numbers = parts.first?.removingPrefix("M")?.split(separator: ".").compactMap { UInt8($0) } ?? []
      guard numbers.count == 3 else { return nil }
      month = Int32(numbers[0])
      week = Int32(numbers[1])
      weekday = Int32(numbers[2])
      timeOfDay = parts[safe: 1].flatMap(seconds) ?? 2 * 3600
    }

    /// `year` counts from 1900, as libc's does.
    func localTime(inYear year: Int32) -> Int {
      // The day is the first such weekday in a stretch of seven. `timegm` counts days below 1 backwards.
      var stretch = tm()
      stretch.tm_year = year
      stretch.tm_mon = week == 5 ? month : month - 1
      stretch.tm_mday = week == 5 ? -6 : 7 * week - 6
      let start = Int(timegm(&stretch))
      return start + Int((weekday - stretch.tm_wday + 7) % 7) * 86400 + timeOfDay
    }
  }
}
