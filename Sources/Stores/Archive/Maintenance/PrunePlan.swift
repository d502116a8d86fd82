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
  /// Stories below the bar that were spared, as a dump has frozen their day's points.
  package var unsettled = 0
  /// Stories that were spared, as they have no points here, or a dump gave them too few for their comments.
  package var unknownPoints = 0

  package init(erased: Int = 0) { self.erased = erased }
}

/// What a prune would do. This only reads.
extension ArchiveReader {
  package func countToPrune(
    by rule: PruneRule, sparing bookmarks: [Int], onProgress: WorkProgress.Listener = { _ in }
  ) throws -> PruneCounts {
    try connection.idsToPrune(by: rule, sparing: bookmarks, onProgress: onProgress).counts
  }

  package func countToErase() throws -> Int { try connection.itemsToErase().count }
}

extension Connection {
  /// Deleted items that still have their words, or a saved article.
  func itemsToErase() throws -> [Item] {
    try items(
      where: "deleted AND (coalesce(by, title, url, text) IS NOT NULL OR id IN (SELECT id FROM article))")
  }

  /// The ids to remove, highest first, so that a prune that is killed leaves no comment without its story.
  func idsToPrune(by rule: PruneRule, sparing bookmarks: [Int], onProgress: WorkProgress.Listener) throws -> (
    ids: [Int], counts: PruneCounts
  ) {
    onProgress(WorkProgress("Choosing what goes"))
    let spared = try sparedIds(bookmarks)
    let understated = try understatedStories(among: rule)
    let listedAt = "(SELECT nullif(as_of, 0) FROM listing WHERE day = story.day)"
    let highestId =
      try rule.before.map(highestId(inThreadsBefore:)) ?? integer("SELECT max(id) FROM item") ?? 0
    // `story` is the item itself unless it is a reply. Its points are as old as its day's listing, if it has one.
    let rows = try statement(
      """
      SELECT item.id, coalesce(story.id, item.story, item.id), item.type IN ('story', 'job', 'poll'),
        item.type = 'comment',
        ?2 IS NOT NULL AND story.time > coalesce(\(listedAt), ?4) - ?5,
        ?2 IS NOT NULL AND story.day IN (SELECT day FROM unsettled_day),
        ?2 IS NOT NULL AND story.score IS NULL AND (NOT story.deleted OR EXISTS (
          SELECT 1 FROM item AS reply WHERE reply.story = story.id))
      FROM item LEFT JOIN item AS story ON story.id = iif(item.type = 'comment', item.story, coalesce(item.story, item.id))
      WHERE item.id <= ?6 AND (?1 IS NULL OR coalesce(story.day, item.day) < ?1)
        AND (?2 IS NULL OR story.id AND coalesce(story.score, 0) < ?2)
        AND (NOT ?3 OR item.type = 'comment')
      ORDER BY item.id DESC
      """
    ).bind(rule.before?.number).bind(rule.belowPoints).bind(rule.commentsOnly).bind(try siteTime ?? 0)
      .bind(SiteTime.settling).bind(highestId)
    var ids: [Int] = []
    var counts = PruneCounts()
    var rising: Set<Int> = []
    var unsettled: Set<Int> = []
    var unknown: Set<Int> = []
    while try rows.step() {
      let id = rows[0]
      let story = rows[1]
      let canRise = rows[4] != 0
      let hasUnknownPoints = rows[6] != 0 || understated.contains(story)
      guard !spared.contains(id), !spared.contains(story) else { continue }
      guard rows[5] == 0 else {
        unsettled.insert(story)
        continue
      }
      guard !canRise else {
        rising.insert(story)
        continue
      }
      guard !hasUnknownPoints else {
        unknown.insert(story)
        continue
      }
      ids.append(id)
      if ids.count.isMultiple(of: 1 << 16) {
        onProgress(WorkProgress("Choosing what goes", done: highestId - id, of: highestId, unit: "ids"))
      }
      counts.stories += rows[2]
      counts.comments += rows[3]
    }
    counts.items = ids.count
    counts.rising = rising.count
    counts.unsettled = unsettled.count
    counts.unknownPoints = unknown.count
    return (ids, counts)
  }

  /// A dump's stories whose points cannot explain their comments, and so were probably read too early.
  private func understatedStories(among rule: PruneRule) throws -> Set<Int> {
    guard let bar = rule.belowPoints else { return [] }
    let (chanceComments, commentsAPoint) = (10, 5)
    let ids = try integers(
      """
      SELECT id FROM item AS post WHERE \(ArchiveReader.isLivePost) AND day < ? AND score < ? AND source = 0
        AND max(coalesce(descendants, 0), (SELECT count(*) FROM item AS reply WHERE reply.story = post.id))
          >= ? + ? * score
      """, rule.before?.number ?? Int.max, bar, chanceComments, commentsAPoint)
    return Set(ids)
  }

  /// A bound on the ids of the items from before a day, and of all replies to them.
  private func highestId(inThreadsBefore day: Day) throws -> Int {
    let ownBound = try integer("SELECT max(last_id) FROM tally WHERE day < ?", day.number) ?? 0
    return max(ownBound, try integer("SELECT max(+id) FROM item WHERE story <= ?", ownBound) ?? 0)
  }

  /// The bookmarks' roots, and every stored item of a bookmarked thread whose root is not archived.
  func sparedIds(_ bookmarks: [Int]) throws -> Set<Int> {
    var spared: Set<Int> = []
    var unvisited = bookmarks
    while let id = unvisited.popLast() {
      guard spared.insert(id).inserted else { continue }
      let item = try stored(id)?.item
      if let root = item?.root {
        spared.insert(root)
      } else {
        unvisited += try integers(ThreadRoots.orphansOfParent, id) + [item?.container].compactMap(\.self)
      }
    }
    return spared
  }
}
