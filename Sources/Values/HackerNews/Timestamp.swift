import Basics

/// Moments as files spell them.
package enum Timestamp {
  /// How to read a date such as 5/6/2016.
  package enum FieldOrder: String, CaseIterable, Sendable {
    case monthFirst = "mdy"
    case dayFirst = "dmy"
  }

  /// "2024-05-01T13:45:00Z".
  package static func iso(_ time: Int) -> String {
    let seconds = time - Day(utc: time).utcStart
    let clock = [seconds / 3600, seconds / 60 % 60, seconds % 60].map { $0.padded(to: 2) }
    return "\(Day(utc: time))T\(clock.joined(separator: ":"))Z"
  }

  /// "Wed, 01 May 2024 13:45:00 GMT".
  package static func http(_ time: Int) -> String {
    let day = Day(utc: time)
    let (year, month, date) = day.parts
    let clock = iso(time).dropLast().suffix(8)
    return
      "\(day.weekday.prefix(3)), \(date.padded(to: 2)) \(Day.monthNames[month - 1].prefix(3)) \(year) \(clock) GMT"
  }

  /// Seconds from an epoch count in seconds, milliseconds, microseconds or nanoseconds.
  package static func seconds(fromEpoch count: Int) -> Int? {
    [count, count / 1000, count / 1_000_000, count / 1_000_000_000].first {
      $0 > 0 && Item.validTimes.contains($0)
    }
  }

  /// Reads ISO 8601 and its looser relatives, dates with a month's name, and dates with the year last.
  /// A moment without a zone is UTC.
  package static func parse(_ text: String, order: FieldOrder? = nil) throws(Failure) -> Int {
    var fields = Fields(text)
    if fields.couldBeEitherOrder, order == nil {
      throw Failure(
        "the date '\(text)' could be month first or day first; say which with --date-order mdy or dmy")
    }
    guard let day = fields.day(order: order ?? fields.evidentOrder), let seconds = fields.secondsIntoDay(),
      Item.validTimes.contains(day.utcStart + seconds)
    else { throw Failure("'\(text)' is not a date") }
    return day.utcStart + seconds
  }

  /// The only order in which the date makes sense, if the year is last and there is just one.
  package static func evidentOrder(of text: String) -> FieldOrder? { Fields(text).evidentOrder }

  private struct Fields {
    private var date: [(value: Int, digits: Int)] = []
    private var clock: [Int] = []
    private var zone: [(value: Int, digits: Int)] = []
    private var zoneSign = 0
    private var namedMonth: Int?
    private var isAfternoon: Bool?
    private var isValid = true
    private var isDotted = false

    init(_ text: String) {
      let bytes = Array(text.lowercased().utf8)
      var position = 0
      while position < bytes.count {
        let before: UInt8 = position > 0 ? bytes[position - 1] : 32
        let isNumber = bytes[position].isDigit
        let run = bytes[position...].prefix { isNumber ? $0.isDigit : $0.isLetter }
        position += max(1, run.count)
        guard let first = run.first else { continue }
        if !first.isDigit {
          add(word: String(bytes: run))
        } else if !(before == "." && !clock.isEmpty) {
          add(number: Int(String(bytes: run.prefix(9))) ?? 0, digits: run.count, after: before)
        }
      }
    }

    private var hasYearLast: Bool { namedMonth == nil && date.count == 3 && date[0].digits <= 2 }

    var evidentOrder: FieldOrder? {
      guard hasYearLast else { return nil }
      if date[1].value > 12 { return .monthFirst }
      return date[0].value > 12 || isDotted ? .dayFirst : nil
    }

    var couldBeEitherOrder: Bool { hasYearLast && evidentOrder == nil && date[0].value != date[1].value }

    func day(order: FieldOrder?) -> Day? {
      guard isValid, date.count == (namedMonth == nil ? 3 : 2) else { return nil }
      var numbers = date.map(\.value)
      let year = date[0].digits == 4 ? numbers.removeFirst() : numbers.removeLast()
      if hasYearLast, order == .dayFirst { numbers.reverse() }
      return Day(
        year: year < 100 ? year + 2000 : year, month: namedMonth ?? numbers[0],
        day: numbers[numbers.count - 1])
    }

    mutating func secondsIntoDay() -> Int? {
      guard clock.count <= 3, zone.count <= 2 else { return nil }
      clock += [0, 0, 0]
      if let isAfternoon { clock[0] = clock[0] % 12 + (isAfternoon ? 12 : 0) }
      guard clock[0] < 24, clock[1] < 60, clock[2] <= 60 else { return nil }
      var offset = 0
      if let first = zone.first {
        offset = first.digits > 2 ? first.value / 100 * 60 + first.value % 100 : first.value * 60
        offset += zone[safe: 1]?.value ?? 0
      }
      return clock[0] * 3600 + (clock[1] - zoneSign * offset) * 60 + clock[2]
    }

    private mutating func add(number: Int, digits: Int, after separator: UInt8) {
      if date.count < (namedMonth == nil ? 3 : 2) {
        date.append((number, digits))
        isDotted = isDotted || separator == "."
      } else if zoneSign != 0 || (!clock.isEmpty && (separator == "+" || separator == "-")) {
        if zoneSign == 0 { zoneSign = separator == "+" ? 1 : -1 }
        zone.append((number, digits))
      } else {
        clock.append(number)
      }
    }

    private mutating func add(word: String) {
      // A zone's name may follow its offset.
      guard zone.isEmpty else { return }
      let weekdays = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
      if word.count >= 3, let month = Day.monthNames.firstIndex(where: { $0.lowercased().hasPrefix(word) }) {
        namedMonth = month + 1
      } else if word == "am" || word == "pm" {
        isAfternoon = word == "pm"
      } else if !["t", "z", "utc", "gmt", "at", "st", "nd", "rd", "th"].contains(word) {
        isValid = isValid && weekdays.contains(String(word.prefix(3)))
      }
    }
  }
}
