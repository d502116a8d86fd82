import Basics
import HackerNews
import SQLite

/// Which threads to prune. A thread goes by its story's day and points.
package struct PruneRule: Sendable {
  /// Only threads from before this UTC day.
  package var before: Day?
  /// Only threads with fewer points than this, once those have stopped moving.
  package var belowPoints: Int?
  /// Keep the stories themselves.
  package var commentsOnly: Bool

  package init(before: Day?, belowPoints: Int?, commentsOnly: Bool) {
    self.before = before
    self.belowPoints = belowPoints
    self.commentsOnly = commentsOnly
  }
}

package struct PruneCounts: Equatable, Sendable {
  package var items = 0
  package var stories = 0
  package var comments = 0
  /// Deleted items whose words are erased.
  package var erased = 0
  /// Stories below the bar that were spared, as their points were read while they could still rise.
  package var rising = 0

  package init() {}
}

extension ArchiveWriter {
  private static let pruneBatchSize = 20000

  /// Removes what `rule` selects, except from the threads of `bookmarks`.
  package func prune(_ rule: PruneRule, sparing bookmarks: [Int], isDryRun: Bool) throws -> PruneCounts {
    var counts = PruneCounts()
    // All ids are chosen first: once a story is gone, its comments no longer know its points.
    var rest = try select(by: rule, sparing: try sparedIds(bookmarks), counts: &counts)[...]
    guard !isDryRun else { return counts }
    try inSteps(ofAtMost: Self.pruneBatchSize) { size in
      let batch = rest.prefix(size)
      try transaction { try remove(try batch.reversed().compactMap { try stored($0)?.item }, by: rule) }
      rest = rest.dropFirst(size)
      if isShortOfSpace { try releaseFreePages() }
      return rest.isEmpty
    }
    try keepHistoryOut(by: rule)
    return counts
  }

  /// Erases what authors deleted. Returns the number of such items.
  package func eraseRemovedContent(isDryRun: Bool) throws -> Int {
    let items = try connection.items(where: "deleted = ? AND coalesce(by, title, url, text) IS NOT NULL", 1)
    guard !isDryRun else { return items.count }
    try connection.execute(script: "PRAGMA secure_delete = ON")
    var rest = items[...]
    try inSteps(ofAtMost: Self.pruneBatchSize) { size in
      try transaction { try erase(rest.prefix(size)) }
      rest = rest.dropFirst(size)
      return rest.isEmpty
    }
    return items.count
  }

  /// The ids to remove, highest first, so that a prune that is killed leaves no comment without its story.
  private func select(by rule: PruneRule, sparing spared: Set<Int>, counts: inout PruneCounts) throws -> [Int]
  {
    // `story` is the item itself unless it is a reply. Its points are as old as its day's listing, if it has one.
    let rows = try connection.statement(
      """
      SELECT item.id, coalesce(story.id, item.story, item.id), item.type IN ('story', 'job', 'poll'),
        item.type = 'comment',
        ?2 IS NOT NULL AND story.time > coalesce((SELECT nullif(as_of, 0) FROM listing WHERE day = story.day), ?4) - ?5
      FROM item LEFT JOIN item AS story ON story.id = iif(item.type = 'comment', item.story, coalesce(item.story, item.id))
      WHERE (?1 IS NULL OR coalesce(story.day, item.day) < ?1)
        AND (?2 IS NULL OR story.id AND coalesce(story.score, 0) < ?2)
        AND (NOT ?3 OR item.type = 'comment')
      ORDER BY item.id DESC
      """
    ).bind(rule.before?.number).bind(rule.belowPoints).bind(rule.commentsOnly).bind(try siteTime ?? 0)
      .bind(SiteTime.settling)
    var ids: [Int] = []
    var rising: Set<Int> = []
    while try rows.step() {
      let (id, story, canRise) = (rows[0], rows[1], rows[4] != 0)
      guard !spared.contains(id), !spared.contains(story) else { continue }
      guard !canRise else {
        rising.insert(story)
        continue
      }
      ids.append(id)
      counts.stories += rows[2]
      counts.comments += rows[3]
    }
    counts.items = ids.count
    counts.rising = rising.count
    return ids
  }

  /// The bookmarks' roots, and every stored item of a bookmarked thread whose root is not archived.
  private func sparedIds(_ bookmarks: [Int]) throws -> Set<Int> {
    var spared: Set<Int> = []
    var unvisited = bookmarks
    while let id = unvisited.popLast() {
      guard spared.insert(id).inserted else { continue }
      let item = try stored(id)?.item
      if let root = item?.root {
        spared.insert(root)
      } else {
        unvisited +=
          try connection.integers(ThreadRoots.orphansOfParent, id) + [item?.container].compactMap(\.self)
      }
    }
    return spared
  }

  /// Takes items in ascending order.
  private func remove(_ items: [Item], by rule: PruneRule) throws {
    try updateListings(forRemoving: items, by: rule)
    var (index, tally) = (IndexChanges(), TallyChanges())
    for item in items {
      if item.isPost, let article = try connection.article(item.id) {
        index.remove(IndexRow.rows(for: article))
      }
      for table in ["item", "owed", "whole_thread", "best_rank", "article"] {
        try connection.run("DELETE FROM \(table) WHERE id = ?", item.id)
      }
      index.remove(item)
      tally.count(item, weight: -1)
    }
    for root in Set(items.compactMap(\.story)) {
      try connection.run("DELETE FROM whole_thread WHERE id = ?", root)
    }
    let ids = items.map(\.id)
    for run in ids.runs { try IdRuns(.pruned, in: connection).add(run) }
    try connection.ledger.remove(ids)
    try tally.write(to: connection)
    try index.write(to: connection)
  }

  private func updateListings(forRemoving items: [Item], by rule: PruneRule) throws {
    let days = Set(items.compactMap(\.utcDay))
    guard let first = days.min(), let last = days.max() else { return }
    // A day can lose its proof with its neighbour's items too.
    let wholeDays = try connection.ledger.wholeDays(among: first.advanced(by: -1)...last.advanced(by: 1))
    for stretch in wholeDays.sorted().runs { try updateListings(of: stretch) { $0.noteWholeDay() } }
    for day in Set(items.filter(\.isPost).compactMap(\.utcDay)) {
      try updateListings(of: day...day) { $0.notePruned(below: rule.belowPoints) }
    }
  }

  /// Keeps a plain sync from fetching the notable stories of days that had none to remove yet.
  private func keepHistoryOut(by rule: PruneRule) throws {
    guard !rule.commentsOnly, let before = rule.before, let siteTime = try siteTime,
      let days = ClosedRange(from: .launch, through: min(before, Day(utc: siteTime)).advanced(by: -1))
    else { return }
    var rest = Array(days)[...]
    try inSteps(ofAtMost: rest.count) { size in
      try transaction {
        for stretch in rest.prefix(size).runs {
          try updateListings(of: stretch) { $0.notePruned(below: rule.belowPoints) }
        }
      }
      rest = rest.dropFirst(size)
      return rest.isEmpty
    }
  }

  private func erase(_ items: ArraySlice<Item>) throws {
    var index = IndexChanges()
    for item in items {
      try connection.run(
        "UPDATE item SET by = NULL, title = NULL, url = NULL, text = NULL WHERE id = ?", item.id)
      index.replace(item, with: item.redacted)
    }
    try index.write(to: connection)
  }
}
