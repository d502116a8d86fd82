import Basics
import HackerNews
import JSON
import SQLite

/// When a thread was last fetched from its root down.
package struct ThreadFetch: Sendable {
  /// By the local clock.
  package let fetched: Int
  /// The site had reached this time at least.
  package let asOf: Int
}

/// A service's refusal, and for how long it is to be left alone. The times are the local clock's.
package struct Backoff: Equatable, Sendable {
  package let since: Int
  package let until: Int
  /// How many refusals have come in a row.
  package let strikes: Int

  package init(since: Int, until: Int, strikes: Int) {
    self.since = since
    self.until = until
    self.strikes = strikes
  }
}

/// What a sync writes down besides items.
extension ArchiveWriter {
  /// Live stories of these UTC days with at least so many points, newest first.
  package func stories(on days: ClosedRange<Day>, minPoints: Int) throws -> [Landmark] {
    try connection.rows(
      """
      SELECT id, time FROM item WHERE \(ArchiveReader.isLivePost) AND day BETWEEN ? AND ? AND coalesce(score, 0) >= ?
      ORDER BY time DESC
      """, days.lowerBound.number, days.upperBound.number, minPoints
    ) { Landmark(id: $0[0], time: $0[1]) }
  }

  /// The ids of the live stories of a UTC day that only a dump has told of.
  package func dumpedStoryIds(on day: Day) throws -> [Int] {
    try connection.integers(
      "SELECT id FROM item WHERE \(ArchiveReader.isLivePost) AND day = ? AND source = 0", day.number)
  }

  /// The ids of the live items that are dated on these UTC days, wherever they lie.
  package func liveIds(on days: ClosedRange<Day>) throws -> [Int] {
    guard let ids = try connection.idBounds(of: days) else { return [] }
    return try connection.integers(
      "SELECT id FROM item WHERE id BETWEEN ? AND ? AND day BETWEEN ? AND ? AND NOT dead AND NOT deleted",
      ids.lowerBound, ids.upperBound, days.lowerBound.number, days.upperBound.number)
  }

  /// The UTC days with comments that were read while their threads were open, newest first.
  package func openDays(through last: Day, limit: Int) throws -> [Day] {
    try connection.integers(
      "SELECT day FROM open_day WHERE day <= ? ORDER BY day DESC LIMIT ?", last.number, limit
    ).map(Day.init(number:))
  }

  /// Those that a sync took from the public dump, made after their points had stopped moving.
  package func dumpedDays(among days: ClosedRange<Day>) throws -> Set<Day> {
    let numbers = try connection.integers(
      "SELECT day FROM dumped_day WHERE day BETWEEN ? AND ?", days.lowerBound.number, days.upperBound.number)
    return Set(numbers.map(Day.init(number:)))
  }

  package func noteDumped(_ day: Day) throws {
    try connection.run("INSERT OR IGNORE INTO dumped_day VALUES (?)", day.number)
  }

  package func noteOpen(_ day: Day) throws {
    try connection.run("INSERT OR IGNORE INTO open_day VALUES (?)", day.number)
  }

  package func noteClosed(_ day: Day) throws {
    try connection.run("DELETE FROM open_day WHERE day = ?", day.number)
  }

  /// Stores a feed as it stands, and thins its past: one snapshot an hour after two days, one a day after
  /// two weeks, none after a year. A snapshot is only as old as both clocks say it is.
  package func recordSnapshot(of feed: Feed, ids: [Int], at time: Int) throws {
    let present = min(time, try siteTime ?? 0)
    for (age, spacing) in [(2 * Day.seconds, 3600), (14 * Day.seconds, Day.seconds)] {
      try connection.run(
        """
        DELETE FROM feed_snapshot WHERE feed = ?1 AND time < ?2 AND time NOT IN
          (SELECT min(time) FROM feed_snapshot WHERE feed = ?1 GROUP BY time / ?3)
        """, feed.rawValue, present - age, spacing)
    }
    try connection.run(
      "DELETE FROM feed_snapshot WHERE feed = ? AND time < ?", feed.rawValue, present - 365 * Day.seconds)
    try connection.run("REPLACE INTO feed_snapshot VALUES (?, ?, ?)", feed.rawValue, time, ids.jsonBytes)
    guard feed == .top else { return }
    for (position, id) in ids.prefix(Feed.frontPageLength).enumerated() {
      try connection.run(
        "INSERT INTO best_rank VALUES (?, ?) ON CONFLICT DO UPDATE SET rank = min(rank, excluded.rank)", id,
        position + 1)
    }
  }

  package func threadFetch(_ id: Int) throws -> ThreadFetch? {
    try connection.rows("SELECT fetched, as_of FROM whole_thread WHERE id = ?", id) {
      ThreadFetch(fetched: $0[0], asOf: $0[1])
    }.first
  }

  package func recordWholeThread(_ id: Int, at time: Int, siteTime: Int) throws {
    try connection.run("REPLACE INTO whole_thread VALUES (?, ?, ?)", id, time, siteTime)
  }

  package func store(_ profile: Profile, at time: Int) throws {
    try connection.run(
      "REPLACE INTO profile VALUES (?, ?, ?, ?, ?)", profile.name, profile.created, profile.karma,
      profile.about, time)
  }

  package func backoff(from service: String) throws -> Backoff? {
    try connection.rows("SELECT since, until, strikes FROM backoff WHERE service = ?", service) {
      Backoff(since: $0[0], until: $0[1], strikes: $0[2])
    }.first
  }

  package func setBackoff(_ backoff: Backoff?, from service: String) throws {
    guard let backoff else { return try connection.run("DELETE FROM backoff WHERE service = ?", service) }
    try connection.run(
      "REPLACE INTO backoff VALUES (?, ?, ?, ?)", service, backoff.since, backoff.until, backoff.strikes)
  }

  package func wasPruned(_ id: Int) throws -> Bool {
    let endOfRun = try connection.integer(
      "SELECT last_id FROM pruned WHERE first_id <= ? ORDER BY first_id DESC LIMIT 1", id)
    guard let endOfRun, endOfRun >= id else { return false }
    return try connection.integer("SELECT 1 FROM item WHERE id = ?", id) == nil
  }
}
