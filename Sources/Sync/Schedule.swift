import Archive
import Basics
import HackerNews

/// When things are read again.
enum Schedule {
  static let minute = 60
  static let hour = 3600
  static let day = Day.seconds

  /// Authors can edit and delete for two hours.
  static let editWindow = 2 * hour + minute
  /// After this, a day's scores barely move.
  static let settlingTime = 36 * hour
  /// Threads close after 14 days.
  static let threadLife = 15 * day

  /// The first six gaps are under an hour: most nulls are items that are only late.
  private static let nullGaps =
    [1, 5, 15, 30, 45, 55].map { $0 * minute } + [3 * hour, 12 * hour, 2 * day, 7 * day]
  /// From this many nulls on, Algolia is asked too.
  static let nullsBeforeAlgolia = 4

  /// When to ask again for an id that has answered `null` so many times; nil to record it as absent.
  static func retry(afterNulls nulls: Int, now: Int) -> Int? {
    nullGaps[safe: nulls - 1].map { now + $0 }
  }

  /// When to read again an item that Firebase has just served; nil if it has settled.
  static func reread(_ item: Item, now: Int) -> Int? {
    // A time far in the future is an error in the data, not a young item.
    guard let time = item.time, time < now + day else { return nil }
    if item.text == "[delayed]", now + 10 * minute < time + editWindow { return now + 10 * minute }
    // A dead item can be vouched for, and a story goes on gaining points and being retitled.
    let ages =
      [editWindow] + (item.isPost && item.isLive ? [12 * hour, 2 * day, threadLife] : item.dead ? [day] : [])
    return ages.map { time + $0 }.first { $0 > now }
  }

  /// Whether a day's stories are due to be listed again, for their scores and for late risers.
  static func isListingStale(_ record: DayRecord, of listedDay: Day, now: Int) -> Bool {
    guard let checked = record.checked else { return true }
    let age = checked - listedDay.advanced(by: 1).utcStart
    let interval =
      age < settlingTime ? 5 * minute : age < 30 * day ? day : age < 365 * day ? 7 * day : 30 * day
    return now - checked >= interval
  }

  /// Whether a bookmarked thread is due to be fetched whole again: at ever longer gaps, until it has closed.
  static func isThreadStale(fetched: Int, posted: Int, now: Int) -> Bool {
    fetched < posted + threadLife && now - fetched >= max(6 * hour, fetched - posted)
  }
}

extension DayRecord {
  /// Whether the day's scores were still moving when its stories were last listed.
  func wasUnsettled(_ day: Day) -> Bool {
    checked.map { $0 < day.advanced(by: 1).utcStart + Schedule.settlingTime } ?? false
  }

  /// Notes that every story of the day with `points` or more has just been stored.
  mutating func noteListing(from points: Int, of day: Day, now: Int) {
    // A listing made before the day was over says nothing about the whole of it.
    let dayEnd = day.advanced(by: 1).utcStart
    let isOutdated = checked ?? 0 < dayEnd && checked != now
    storyPoints = isOutdated ? points : min(storyPoints ?? points, points)
    checked = now
  }
}
