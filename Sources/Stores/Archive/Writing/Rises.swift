import Basics
import HackerNews
import SQLite

/// Records how stories' points and comment counts rise, as they are stored.
struct Rises {
  private struct Rise {
    let story: Item
    let pointsBefore: Int
    let commentsBefore: Int
    let isFromDump: Bool
  }

  /// For how long a rise is remembered.
  private static let life = 30 * Day.seconds

  private let connection: Connection
  private var rises: [Rise] = []
  private var arrivals: [Item] = []

  init(_ connection: Connection) { self.connection = connection }

  mutating func note(_ old: StoredItem, becoming story: Item) {
    guard story.isPost, story.points > old.item.points || story.commentCount > old.item.commentCount else {
      return
    }
    rises.append(
      Rise(
        story: story, pointsBefore: old.item.points, commentsBefore: old.item.commentCount,
        isFromDump: old.source == .dump))
  }

  mutating func noteNew(_ stored: StoredItem) {
    if stored.item.isPost, stored.source != .dump { arrivals.append(stored.item) }
  }

  func write() throws {
    guard !rises.isEmpty || !arrivals.isEmpty, let siteTime = try connection.siteTime else { return }
    for rise in try rises + risesOfArrivals() {
      let story = rise.story
      // Correcting an old dump is no news.
      guard let posted = story.time, !rise.isFromDump || posted > siteTime - Self.life else { continue }
      try connection.run(
        """
        INSERT INTO rise VALUES (?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET points = excluded.points, comments = excluded.comments
        """, max(siteTime, posted), story.id, rise.pointsBefore, story.points, rise.commentsBefore,
        story.commentCount)
    }
    try connection.run("DELETE FROM rise WHERE time < ?", siteTime - Self.life)
  }

  /// A story that its day's listing lacked was below that listing's bar then.
  private func risesOfArrivals() throws -> [Rise] {
    let days = arrivals.compactMap(\.utcDay)
    guard let first = days.min(), let last = days.max() else { return [] }
    let listings = try connection.listings(of: first...last)
    return arrivals.compactMap { story in
      guard let listing = story.utcDay.flatMap({ listings[$0] }), listing.spansDay, let bar = listing.points,
        bar > 1, story.points >= bar
      else { return nil }
      return Rise(story: story, pointsBefore: bar - 1, commentsBefore: 0, isFromDump: false)
    }
  }
}

extension ArchiveReader {
  /// The stories that came to have both so many points and so many comments after they were first archived or
  /// listed, in the site's last 30 days. Each has the site's time at which that was seen, and the latest comes
  /// first. A story may since have fallen again, or gone.
  package func lateMatches(minPoints: Int, minComments: Int = 0, limit: Int = .max) throws -> [Landmark] {
    try connection.rows(
      """
      SELECT id, max(time) AS latest FROM rise
      WHERE points >= ?1 AND comments >= ?2 AND (points_before < ?1 OR comments_before < ?2)
      GROUP BY id ORDER BY latest DESC, id DESC LIMIT ?3
      """, minPoints, minComments, limit
    ) { Landmark(id: $0[0], time: $0[1]) }
  }
}
