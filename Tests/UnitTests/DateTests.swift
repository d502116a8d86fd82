import Basics
import HackerNews
import Platform
import Support
import Testing

struct DateTests {
  let calendar = LocalCalendar(now: mayDay + 12 * hour)

  @Test(arguments: [
    ("2024-05-01", "2024-05-01"), ("2024/5/1", "2024-05-01"), ("today", "2024-05-01"),
    ("Yesterday", "2024-04-30"),
    ("3d", "2024-04-29..2024-05-01"), ("2024-02", "2024-02-01..2024-02-29"),
    ("2023", "2023-01-01..2023-12-31"),
    ("2023-12..2024-01-02", "2023-12-01..2024-01-02"), ("2024-04-30..", "2024-04-30..2024-05-01"),
  ])
  func readsDates(text: String, expected: String) throws {
    #expect(try calendar.days(text).spelled == expected)
  }

  @Test(arguments: ["1d", "1w", "1m", "1y"])
  func aClockThatWasNeverSetHasRecentDaysWestOfGreenwich(text: String) throws {
    let unset = LocalCalendar(now: 0) { _ in -8 * hour }
    #expect(try unset.days(text) == unset.today...unset.today)
  }

  @Test(arguments: [
    ("01/05/2024", "ambiguous"), ("2023-02-29", "no such date"), ("2024-13", "no such date"),
    ("0d", "not a date"),
    ("yesteday", "did you mean 'yesterday'"), ("2024..2023", "ends before it starts"), ("", "not a date"),
    ("..", "not a date"), ("2024-1-99999999999999999999", "not a date"),
  ])
  func refusesDates(text: String, reason: String) {
    let failure = #expect(throws: Failure.self) { try calendar.days(text) }
    #expect(failure?.kind == .usage)
    #expect(failure?.description.contains(reason) == true)
  }

  @Test func daysSurviveARoundTrip() {
    for number in stride(from: 0, to: 60000, by: 13) {
      let (year, month, day) = Day(number: number).parts
      #expect(Day(year: year, month: month, day: day)?.number == number)
    }
    #expect(Day(utc: mayDay).weekday == "Wednesday")
  }

  @Test(arguments: [
    ("Europe/Berlin", "2024-03-31", 23), ("Europe/Berlin", "2024-10-27", 25),
    ("America/Sao_Paulo", "2018-11-04", 23),
    ("Asia/Kolkata", "2024-05-01", 24),
  ])
  func localDaysHaveTheirRealLength(zone: String, date: String, hours: Int) throws {
    let timeZone = try Zone.named(zone, environment: [:])
    let local = LocalCalendar(now: mayDay) { timeZone.offset(at: $0) }
    let times = local.times(of: try local.days(date))
    #expect(times.count == hours * hour)
    #expect(local.day(of: times.lowerBound).description == date)
    #expect(local.day(of: times.lowerBound - 1).description != date)
  }

  @Test(arguments: [
    "2024-05-13T14:30:00Z", "2024-05-13 14:30:00 UTC", "2024-05-13T14:30:00.000Z",
    "2024-05-13T16:30:00+02:00",
    "2024/5/13 09:30:00 -0500", "5/13/2024 2:30 PM", "13.05.2024 14:30", "13/5/24 14:30",
    "May 13, 2024 14:30",
    "Mon, 13 May 2024 14:30:00 GMT", "13-May-2024 14:30",
  ])
  func readsTimestamps(text: String) throws {
    #expect(Timestamp.iso(try Timestamp.parse(text)) == "2024-05-13T14:30:00Z")
  }

  @Test func anAmbiguousTimestampNeedsAnOrder() throws {
    #expect(throws: Failure.self) { try Timestamp.parse("5/6/2016") }
    #expect(Timestamp.iso(try Timestamp.parse("5/6/2016", order: .dayFirst)) == "2016-06-05T00:00:00Z")
    #expect(throws: Failure.self) { try Timestamp.parse("13/6/2016", order: .monthFirst) }
    #expect(throws: Failure.self) { try Timestamp.parse("2016-06-05 10:00 PST") }
  }
}
