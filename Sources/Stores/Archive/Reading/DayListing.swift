import Basics
import HackerNews
import SQLite

extension ArchiveReader {
  /// The newest day up to `day` that has a live story.
  package func newestDay(through day: Day, calendar: LocalCalendar) throws -> Day? {
    let end = calendar.times(of: day...day).upperBound
    var limit = Day(utc: end).number
    // In a time zone, all of a UTC day's stories can lie after the end of the local day.
    while let utcDay = try connection.integer(
      "SELECT max(day) FROM item WHERE \(Self.isLivePost) AND day <= ?", limit)
    {
      let candidates = calendar.days(touching: Day(number: utcDay)).reversed().filter { $0 <= day }
      if let local = try candidates.first(where: { try hasStory(on: $0, within: utcDay, calendar: calendar) })
      {
        return local
      }
      limit = utcDay - 1
    }
    return nil
  }

  /// The oldest day after `day` that has a live story.
  package func oldestDay(after day: Day, calendar: LocalCalendar) throws -> Day? {
    let start = calendar.times(of: day...day).upperBound + 1
    var limit = Day(utc: start).number
    while let utcDay = try connection.integer(
      "SELECT min(day) FROM item WHERE \(Self.isLivePost) AND day >= ?", limit)
    {
      let candidates = calendar.days(touching: Day(number: utcDay)).filter { $0 > day }
      if let local = try candidates.first(where: { try hasStory(on: $0, within: utcDay, calendar: calendar) })
      {
        return local
      }
      limit = utcDay + 1
    }
    return nil
  }

  private func hasStory(on day: Day, within utcDay: Int, calendar: LocalCalendar) throws -> Bool {
    let times = calendar.times(of: day...day)
    return try connection.integer(
      "SELECT 1 FROM item WHERE \(Self.isLivePost) AND day = ? AND time BETWEEN ? AND ? LIMIT 1", utcDay,
      times.lowerBound, times.upperBound) != nil
  }

  /// Visits a day's live stories, most points first, until `visit` returns false.
  package func forEachStory(on day: Day, calendar: LocalCalendar, minPoints: Int, visit: (Entry) -> Bool)
    throws
  {
    let times = calendar.times(of: day...day)
    let days = ClosedRange<Day>(touching: times)
    // With one UTC day the index gives the order, so a short list reads only its own rows.
    let sql = """
      SELECT \(StoredItem.columns) FROM item
      WHERE \(Self.isLivePost) AND \(days.count == 1 ? "day = ?1" : "day BETWEEN ?1 AND ?2")
        AND time BETWEEN ?3 AND ?4 AND \(minPoints > 0 ? "score >= ?5" : "?5 <= 0")
      ORDER BY score DESC, id DESC
      """
    let rows = try connection.statement(sql).bind(days.lowerBound.number).bind(days.upperBound.number)
      .bind(times.lowerBound).bind(times.upperBound).bind(minPoints)
    while try rows.step() {
      guard visit(try entry(for: StoredItem(row: rows).item)) else { return }
    }
  }
}

extension LocalCalendar {
  fileprivate func days(touching utcDay: Day) -> ClosedRange<Day> {
    day(of: utcDay.utcStart)...day(of: utcDay.utcEnd - 1)
  }
}
