import Basics
import HackerNews
import SQLite

/// Which threads to prune. A thread goes by its story's day and points.
package struct PruneRule: Sendable {
  /// Only threads from before this UTC day.
  package var before: Day?
  /// Only threads with fewer points than this.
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

  package init() {}
}

extension ArchiveWriter {
  /// Removes what `rule` selects, except from the threads of `bookmarks`.
  package func prune(_ rule: PruneRule, sparing bookmarks: [Int], isDryRun: Bool, now: Int) throws
    -> PruneCounts
  {
    let spared = try sparedIds(bookmarks)
    var counts = PruneCounts()
    if !isDryRun, let before = rule.before,
      let days = ClosedRange(from: .launch, through: min(before, Day(utc: now)).advanced(by: -1))
    {
      try transaction { try uncover(days, by: rule) }
    }
    // All ids are chosen first: once a story is gone, its comments no longer know its points.
    var ids: [Int] = []
    let rows = try connection.statement(
      """
      SELECT item.id, coalesce(item.story, item.id) FROM item LEFT JOIN item AS root ON root.id = item.story
      WHERE (?1 IS NULL OR coalesce(root.day, item.day) < ?1)
        AND (?2 IS NULL OR iif(item.type = 'comment' OR root.id, root.id AND coalesce(root.score, 0) < ?2, coalesce(item.score, 0) < ?2))
        AND (NOT ?3 OR item.type = 'comment')
      ORDER BY item.id DESC
      """
    ).bind(rule.before?.number).bind(rule.belowPoints).bind(rule.commentsOnly)
    while try rows.step() {
      if !spared.contains(rows[0]), !spared.contains(rows[1]) { ids.append(rows[0]) }
    }
    for chunk in ids.chunks(of: 20000) {
      let items = try chunk.reversed().compactMap { try stored($0)?.item }
      counts.items += items.count
      counts.stories += items.count(where: \.isPost)
      counts.comments += items.count(where: \.isComment)
      if !isDryRun { try transaction { try remove(items, by: rule) } }
    }
    return counts
  }

  /// Erases what authors deleted. Returns the number of such items.
  package func eraseRemovedContent(isDryRun: Bool) throws -> Int {
    let items = try connection.items(where: "deleted = ? AND coalesce(by, title, url, text) IS NOT NULL", 1)
    guard !isDryRun else { return items.count }
    try connection.execute(script: "PRAGMA secure_delete = ON")
    try transaction {
      var index = IndexChanges()
      for item in items {
        try connection.run(
          "UPDATE item SET by = NULL, title = NULL, url = NULL, text = NULL WHERE id = ?", item.id)
        index.replace(item, with: item.redacted)
      }
      try index.write(to: connection)
    }
    return items.count
  }

  /// Gives free space back to the file system.
  package func compact() throws {
    // FTS5 keeps a deleted row's terms until its segments are merged.
    for table in SearchIndex.allCases.map(\.rawValue) {
      try transaction { try connection.run("INSERT INTO \(table) (\(table)) VALUES ('optimize')") }
    }
    try refreshVocabulary()
    try connection.run("PRAGMA incremental_vacuum")
    try emptyLog()
    // Only a rewrite packs half-empty pages and drops stale bytes, and it needs room for two more copies.
    guard location.freeSpace ?? 0 > 2 * location.size else { return }
    try connection.run("VACUUM")
    try emptyLog()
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
    for run in items.map(\.id).runs { try recordPruned(run) }
    for day in Set(items.compactMap { $0.time.map(Day.init(utc:)) }) {
      // A later day loses only its replies to older threads.
      let keepsStories = rule.before.map { day >= $0 } ?? false
      try uncover(
        day...day, by: keepsStories ? PruneRule(before: nil, belowPoints: nil, commentsOnly: true) : rule)
    }
    try tally.write(to: connection)
    try index.write(to: connection)
  }

  /// Keeps the runs apart, so that the one that starts last before an id decides about it.
  private func recordPruned(_ run: ClosedRange<Int>) throws {
    let previous = try connection.integer(
      "SELECT first_id FROM pruned WHERE first_id <= ? ORDER BY first_id DESC LIMIT 1", run.lowerBound)
    let touching = try connection.rows(
      "DELETE FROM pruned WHERE first_id BETWEEN ? AND ? AND last_id >= ? RETURNING first_id, last_id",
      previous ?? 0, run.upperBound + 1, run.lowerBound - 1
    ) { [$0[0], $0[1]] }
    let ends = touching.joined() + [run.lowerBound, run.upperBound]
    try connection.run("INSERT INTO pruned VALUES (?, ?)", ends.min(), ends.max())
  }

  private func uncover(_ days: ClosedRange<Day>, by rule: PruneRule) throws {
    try updateDayRecords(days) { record in
      let storyPoints = record.isComplete ? 0 : record.storyPoints
      record.storyPoints =
        rule.commentsOnly ? storyPoints : rule.belowPoints.flatMap { bar in storyPoints.map { max($0, bar) } }
      record.checked = record.checked ?? (record.isComplete ? days.utcTimes.upperBound + 1 : nil)
      (record.isComplete, record.threadPoints) = (false, nil)
      record.isPruned = record.isPruned || !rule.commentsOnly
    }
  }
}
