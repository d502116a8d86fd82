import Basics
import HackerNews
import SQLite

/// Where in the ids a day's items lie, by the stored ones.
extension Connection {
  /// Bounds on the ids of the items stored for these UTC days; nil if there are none.
  package func idBounds(of days: ClosedRange<Day>) throws -> ClosedRange<Int>? {
    try rows(
      "SELECT min(first_id), max(last_id) FROM tally WHERE day BETWEEN max(0, ?) AND ? HAVING count(*) > 0",
      days.lowerBound.number, days.upperBound.number
    ) { $0[0]...$0[1] }.first
  }

  /// The same bounds, stretched to the nearest stored items of other days.
  func idsAround(_ days: ClosedRange<Day>) throws -> ClosedRange<Int>? {
    let own = try idBounds(of: days)
    let before = try integer(
      "SELECT last_id FROM tally WHERE day >= ? AND day < ? ORDER BY day DESC LIMIT 1", Day.launch.number,
      days.lowerBound.number)
    let after = try integer(
      "SELECT first_id FROM tally WHERE day > ? ORDER BY day LIMIT 1", days.upperBound.number)
    let ids = [own?.lowerBound, own?.upperBound, before, after].compactMap(\.self)
    guard let first = ids.min(), let last = ids.max() else { return nil }
    return first...last
  }
}

/// An id with its item's time.
package struct Landmark: Sendable {
  package let id: Int
  package let time: Int

  package init(id: Int, time: Int) {
    self.id = id
    self.time = time
  }
}

extension ArchiveWriter {
  /// The ids that are stored or recorded as absent.
  package var accounted: IdRuns { connection.ledger.runs }

  /// Bounds on the ids that a day can have, by the stored items of it and of the days beside it. Where there is
  /// no such day, the bound is the site's own.
  package func idsAround(_ day: Day, highestId: Int) throws -> ClosedRange<Int>? {
    guard let ids = try connection.idsAround(day...day) else { return nil }
    let hasDay = "SELECT 1 FROM tally WHERE day BETWEEN ? AND ?"
    let hasEarlier = try connection.integer(hasDay, Day.launch.number, day.number - 1) != nil
    let hasLater = try connection.integer(hasDay, day.number + 1, Int.max) != nil
    return ClosedRange(from: hasEarlier ? ids.lowerBound : 1, through: hasLater ? ids.upperBound : highestId)
  }

  /// A few stored items with times, from as near the middle of `ids` as there are any.
  package func landmarks(in ids: ClosedRange<Int>, count: Int) throws -> [Landmark] {
    func first(_ count: Int, from lower: Int, through upper: Int, order: StaticString) throws -> [Landmark] {
      try connection.rows(
        "SELECT id, time FROM item WHERE id BETWEEN ? AND ? AND time >= ? ORDER BY id \(order) LIMIT ?",
        lower, upper, Day.launch.utcStart, count
      ) { Landmark(id: $0[0], time: $0[1]) }
    }
    let middle = (ids.lowerBound + ids.upperBound) / 2
    let above = try first(count, from: middle, through: ids.upperBound, order: "ASC")
    return try above + first(count - above.count, from: ids.lowerBound, through: middle - 1, order: "DESC")
  }
}
