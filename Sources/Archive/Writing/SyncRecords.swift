import Basics
import HackerNews
import JSON
import SQLite

/// What has been asked for about one UTC day.
package struct DayRecord: Equatable, Sendable {
  /// Every story with this many points is stored.
  package var storyPoints: Int?
  /// The thread of every story with this many points is stored or owed.
  package var threadPoints: Int?
  /// Every id is stored or owed.
  package var isComplete = false
  /// When the day's stories were last listed.
  package var checked: Int?
  package var isPruned = false

  package init() {}
}

extension Connection {
  func dayRecords(_ days: ClosedRange<Day>) throws -> [Day: DayRecord] {
    let records = try rows(
      "SELECT day, story_points, thread_points, complete, checked, pruned FROM coverage WHERE day BETWEEN ? AND ?",
      days.lowerBound.number, days.upperBound.number
    ) { row in
      var record = DayRecord()
      (record.storyPoints, record.threadPoints) = (row.integer(1), row.integer(2))
      (record.isComplete, record.checked, record.isPruned) = (row[3] != 0, row.integer(4), row[5] != 0)
      return (Day(number: row[0]), record)
    }
    return Dictionary(uniqueKeysWithValues: records)
  }

  /// Bounds on the ids of the items stored for these UTC days; nil if there are none.
  func idBounds(of days: ClosedRange<Day>) throws -> ClosedRange<Int>? {
    try rows(
      "SELECT min(first_id), max(last_id) FROM tally WHERE day BETWEEN max(0, ?) AND ? HAVING count(*) > 0",
      days.lowerBound.number, days.upperBound.number
    ) { $0[0]...$0[1] }.first
  }
}

/// What a sync writes down besides items.
extension ArchiveWriter {
  private static let frontPageLength = 30

  package func dayRecords(_ days: ClosedRange<Day>) throws -> [Day: DayRecord] {
    try connection.dayRecords(days)
  }

  package func updateDayRecords(_ days: ClosedRange<Day>, _ update: (inout DayRecord) -> Void) throws {
    let records = try dayRecords(days)
    for day in days {
      var record = records[day] ?? DayRecord()
      update(&record)
      try connection.run(
        "REPLACE INTO coverage VALUES (?, ?, ?, ?, ?, ?)",
        day.number, record.storyPoints, record.threadPoints, record.isComplete, record.checked,
        record.isPruned)
    }
  }

  /// Live stories of these UTC days with at least so many points, newest first.
  package func storyIds(on days: ClosedRange<Day>, minPoints: Int) throws -> [Int] {
    try connection.integers(
      "SELECT id FROM item WHERE \(Library.isLivePost) AND day BETWEEN ? AND ? AND coalesce(score, 0) >= ? ORDER BY id DESC",
      days.lowerBound.number, days.upperBound.number, minPoints)
  }

  /// The polls and poll options among these ids that Firebase has not been asked about.
  package func pollIds(in ids: ClosedRange<Int>) throws -> [Int] {
    try connection.integers(
      "SELECT id FROM item WHERE id BETWEEN ? AND ? AND type IN ('poll', 'pollopt') AND source < ?",
      ids.lowerBound, ids.upperBound, Source.firebase.rawValue)
  }

  /// Stores a feed as it stands, and thins its past: one snapshot an hour after two days, one a day after
  /// two weeks, none after a year.
  package func recordSnapshot(of feed: Feed, ids: [Int], at time: Int) throws {
    try connection.run("REPLACE INTO feed_snapshot VALUES (?, ?, ?)", feed.rawValue, time, ids.jsonBytes)
    for (age, spacing) in [(2 * Day.seconds, 3600), (14 * Day.seconds, Day.seconds)] {
      try connection.run(
        """
        DELETE FROM feed_snapshot WHERE feed = ?1 AND time < ?2 AND time NOT IN
          (SELECT min(time) FROM feed_snapshot WHERE feed = ?1 GROUP BY time / ?3)
        """, feed.rawValue, time - age, spacing)
    }
    try connection.run(
      "DELETE FROM feed_snapshot WHERE feed = ? AND time < ?", feed.rawValue, time - 365 * Day.seconds)
    guard feed == .top else { return }
    for (position, id) in ids.prefix(Self.frontPageLength).enumerated() {
      try connection.run(
        "INSERT INTO best_rank VALUES (?, ?) ON CONFLICT DO UPDATE SET rank = min(rank, excluded.rank)", id,
        position + 1)
    }
  }

  /// When the thread was last fetched from its root down.
  package func wholeThreadTime(_ id: Int) throws -> Int? {
    try connection.integer("SELECT fetched FROM whole_thread WHERE id = ?", id)
  }

  package func recordWholeThread(_ id: Int, at time: Int) throws {
    try connection.run("REPLACE INTO whole_thread VALUES (?, ?)", id, time)
  }

  package func store(_ profile: Profile, at time: Int) throws {
    try connection.run(
      "REPLACE INTO profile VALUES (?, ?, ?, ?, ?)", profile.name, profile.created, profile.karma,
      profile.about, time)
  }

  package func wasPruned(_ id: Int) throws -> Bool {
    try connection.integer(
      "SELECT last_id FROM pruned WHERE first_id <= ? ORDER BY first_id DESC LIMIT 1", id) ?? 0 >= id
      && connection.integer("SELECT 1 FROM item WHERE id = ?", id) == nil
  }
}
