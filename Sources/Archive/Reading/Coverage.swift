import Basics
import HackerNews
import SQLite

/// How much of a UTC day the archive holds.
package struct DayCoverage: Equatable, Sendable {
  package enum Level: String, CaseIterable, Sendable {
    case none, partial, notable, stories, complete
  }

  package let day: Day
  package let stories: Int
  package let comments: Int
  /// Every story with this many points is stored, as of the last sync.
  package let storyPoints: Int?
  /// Every item is stored, as of the last sync.
  package let hasEverything: Bool
  /// Whether the day was not over when it was last synced.
  package let isOpen: Bool

  package func hasStories(from points: Int) -> Bool { storyPoints.map { $0 <= max(1, points) } ?? false }

  /// `notablePoints` is the threshold from which stories count as notable.
  package func level(notablePoints: Int) -> Level {
    if !isOpen {
      if hasEverything { return .complete }
      if hasStories(from: 0) { return .stories }
      if hasStories(from: notablePoints) { return .notable }
    }
    return stories + comments > 0 || storyPoints != nil ? .partial : .none
  }
}

package struct ArchiveStatus: Sendable {
  package let items: Int
  package let stories: Int
  package let comments: Int
  package let bookmarks: Int
  package let pending: Int
  /// Ids that answered `null` so often that they are no longer asked for.
  package let absent: Int
  package let lastSync: Int?
}

extension Library {
  package func status() throws -> ArchiveStatus {
    try connection.snapshot {
      let counts = try connection.statement("SELECT sum(items), sum(stories), sum(comments) FROM tally")
      _ = try counts.step()
      return ArchiveStatus(
        items: counts[0], stories: counts[1], comments: counts[2],
        bookmarks: try connection.integer("SELECT count(*) FROM bookmark WHERE active") ?? 0,
        pending: try connection.pendingCount,
        absent: try connection.integer("SELECT count(*) FROM owed WHERE due IS NULL") ?? 0,
        lastSync: try value(of: .lastSync))
    }
  }

  /// The coverage of each of these UTC days, oldest first.
  package func coverage(of days: ClosedRange<Day>) throws -> [DayCoverage] {
    try connection.coverage(of: days)
  }
}

extension ArchiveWriter {
  package func coverage(of days: ClosedRange<Day>) throws -> [DayCoverage] {
    try connection.coverage(of: days)
  }
}

extension Connection {
  fileprivate func coverage(of days: ClosedRange<Day>) throws -> [DayCoverage] {
    try snapshot {
      let records = try dayRecords(days)
      let tallies = Dictionary(
        uniqueKeysWithValues: try rows(
          "SELECT day, stories, comments FROM tally WHERE day BETWEEN ? AND ?",
          days.lowerBound.number, days.upperBound.number
        ) { (Day(number: $0[0]), (stories: $0[1], comments: $0[2])) })
      return try days.map { day in
        let record = records[day] ?? DayRecord()
        let followedUntil = try record.isComplete || record.isPruned ? nil : followedTime(on: day)
        let claimsEverything = record.isComplete || followedUntil != nil
        let hasEverything = try claimsEverything && !awaitsItems(on: day)
        let lastLook = max(record.checked ?? 0, followedUntil ?? 0)
        return DayCoverage(
          day: day, stories: tallies[day]?.stories ?? 0, comments: tallies[day]?.comments ?? 0,
          storyPoints: hasEverything ? 0 : record.storyPoints, hasEverything: hasEverything,
          isOpen: !record.isComplete && lastLook < day.advanced(by: 1).utcStart)
      }
    }
  }

  /// How far into `day` plain syncs have followed the site, if that is where they stand.
  private func followedTime(on day: Day) throws -> Int? {
    try value(of: .cursorTime).flatMap { Day(utc: $0) == day ? $0 : nil }
  }

  /// Whether an owed id may belong to the day. Its time is unknown, so it counts for the days on both sides.
  private func awaitsItems(on day: Day) throws -> Bool {
    let own = try idBounds(of: day...day)
    let before = try integer(
      "SELECT last_id FROM tally WHERE day BETWEEN 0 AND ? - 1 ORDER BY day DESC LIMIT 1", day.number)
    let after = try integer("SELECT first_id FROM tally WHERE day > ? ORDER BY day LIMIT 1", day.number)
    return try integer(
      "SELECT 1 FROM owed WHERE id BETWEEN ? AND ? AND duties & ? AND \(Connection.isPending)",
      min(own?.lowerBound ?? .max, before ?? 0), max(own?.upperBound ?? 0, after ?? .max),
      Debt.Duties.cover.rawValue
    ) != nil
  }
}
