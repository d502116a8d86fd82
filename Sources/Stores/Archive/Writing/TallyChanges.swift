import HackerNews
import SQLite

/// Changes to the per-day counts and id bounds.
struct TallyChanges {
  private struct Change {
    var items = 0
    var stories = 0
    var comments = 0
    var ids: ClosedRange<Int>
  }

  private var days: [Int: Change] = [:]

  /// Counts an item in, or with a `weight` of -1, out.
  mutating func count(_ item: Item, weight: Int = 1) {
    let day = item.time.map { Day(utc: $0).number } ?? -1
    var change = days[day] ?? Change(ids: item.id...item.id)
    change.items += weight
    if item.isComment { change.comments += weight } else if item.isPost { change.stories += weight }
    change.ids = min(change.ids.lowerBound, item.id)...max(change.ids.upperBound, item.id)
    days[day] = change
  }

  func write(to connection: Connection) throws {
    for (day, change) in days {
      try connection.run(
        """
        INSERT INTO tally VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
          items = items + excluded.items, stories = stories + excluded.stories,
          comments = comments + excluded.comments,
          first_id = min(first_id, excluded.first_id), last_id = max(last_id, excluded.last_id)
        """, day, change.items, change.stories, change.comments, change.ids.lowerBound, change.ids.upperBound)
    }
  }
}
