import Basics
import HackerNews
import SQLite

/// Tells from a file's first items whether its ids are the ones that the archive goes by.
package struct ForeignIds {
  /// Only a stray's time is so far from that of the ids beside it.
  private static let timeTolerance = 30 * Day.seconds
  /// So many items out of place are no strays.
  private static let tellingCount = 10

  fileprivate let connection: Connection

  /// Why the items' ids cannot be the site's; nil if they may be.
  package func objection(to items: [Item]) throws -> String? {
    let pairs = try items.compactMap { item in try connection.stored(item.id).map { (item, $0) } }
    let contradictions = pairs.filter { item, stored in item.contradicts(stored.item) }
    if contradictions.count >= 2, 2 * contradictions.count > pairs.count,
      let (item, stored) = contradictions.first
    {
      let objection = Self.contradiction(of: stored.item, by: item)
      guard stored.source == .dump else { return objection }
      return objection
        + ". If the archive is wrong, from an earlier dump, 'hnarchive sync --all --refresh' mends it"
    }
    let misplaced = try items.compactMap(misplacement)
    return misplaced.count >= Self.tellingCount && 2 * misplaced.count > items.count ? misplaced.first : nil
  }

  package static func contradiction(of stored: Item, by offered: Item) -> String {
    "id \(offered.id) is \(offered.identity) here, but \(stored.identity) in the archive"
  }

  /// Ids follow time, so the site's own items on either side bound an item's.
  private func misplacement(of item: Item) throws -> String? {
    guard let time = item.time, SiteTime.isPlausible(time) else { return nil }
    let next = try neighbour(where: "id > ? ORDER BY id", item.id)
    let previous = try neighbour(where: "id < ? ORDER BY id DESC", item.id)
    let witnesses = [
      next.flatMap { time > $0.time + Self.timeTolerance ? $0 : nil },
      previous.flatMap { time < $0.time - Self.timeTolerance ? $0 : nil },
    ]
    return witnesses.compactMap(\.self).first.map {
      "id \(item.id) is dated \(Day(utc: time)) here, but the site gave out id \($0.id) on \(Day(utc: $0.time))"
    }
  }

  private func neighbour(where condition: StaticString, _ id: Int) throws -> Landmark? {
    try connection.rows(
      "SELECT id, time FROM (SELECT id, time, source FROM item WHERE \(condition) LIMIT 1) WHERE source > 0 AND time >= ?",
      id, Day.launch.utcStart
    ) { Landmark(id: $0[0], time: $0[1]) }.first
  }
}

extension ArchiveWriter {
  package var foreignIds: ForeignIds { ForeignIds(connection: connection) }
}

extension ArchiveReader {
  package var foreignIds: ForeignIds { ForeignIds(connection: connection) }
}
