import Basics
import HackerNews
import SQLite
import SearchText
import UserData

/// What the user has not seen in threads.
extension ArchiveReader {
  private struct Member {
    let id: Int
    let parent: Int
    let time: Int
    let isRead: Bool
    let isAnnounced: Bool
    /// Whether a thread would show it.
    let isVisible: Bool
  }

  /// How many of the comments that a story's thread shows are unread.
  package func unreadCommentCount(in story: Int) throws -> Int {
    try members(of: story).count { $0.isVisible && !$0.isRead }
  }

  /// `now` is in milliseconds. A thread with `mostCounted` comments passes for whole, which bounds the work.
  package func holding(of story: Item, now: Int, mostCounted: Int) throws -> Holding {
    let expected = min(story.commentCount, mostCounted)
    let facts = try connection.statement(
      """
      SELECT (SELECT count(*) FROM (SELECT 1 FROM item WHERE story = ?1 LIMIT ?2)),
        (SELECT status = 'saved' FROM article WHERE id = ?1), (SELECT 1 FROM thread_visit WHERE id = ?1)
      """)
    _ = try facts.bind(story.id).bind(expected).step()
    let (found, hasArticle, wasVisited) = (facts[0], facts[1] != 0, facts[2] != 0)
    var holding = Holding()
    holding.hasArticle = hasArticle && (revealsRemoved || !story.deleted)
    if found < expected, try found == 0 || mayLackComments(story, found: found) {
      holding.thread = found == 0 ? .missing : .partial
    }
    if wasVisited, let lastKnown = try connection.visit(to: story.id)?.lastKnownId(at: now) {
      holding.newComments = try members(of: story.id, after: lastKnown).count { $0.isVisible && !$0.isRead }
    }
    return holding
  }

  /// Bookmarks with unread replies that came after they were made, or after the last reply that was read.
  package func grownThreads(now: Int) throws -> [(saved: SavedEntry, newComments: [Int])] {
    try connection.snapshot {
      try bookmarks().compactMap { bookmark in
        guard let root = try item(bookmark.id)?.root else { return nil }
        let thread = try members(of: root)
        let replies = root == bookmark.id ? thread : Self.descendants(of: bookmark.id, among: thread)
        let lastRead = replies.last(where: \.isRead)?.id ?? .max
        let newestId = try connection.integer("SELECT newest_id FROM bookmark WHERE id = ?", bookmark.id)
        // A date in the future says nothing about which replies came after it.
        let lastKnown = min(lastRead, newestId ?? (bookmark.created > now ? 0 : .max))
        let new = replies.filter {
          $0.isVisible && !$0.isRead && !$0.isAnnounced && ($0.time > bookmark.created || $0.id > lastKnown)
        }
        return new.isEmpty ? nil : (try savedEntry(for: bookmark), new.map(\.id))
      }
    }
  }

  /// In id order.
  private func members(of story: Int, after id: Int = 0) throws -> [Member] {
    try connection.rows(
      """
      SELECT id, parent, time, (SELECT active FROM read_mark WHERE read_mark.id = item.id),
        id IN (SELECT id FROM announced WHERE active), dead OR deleted, by
      FROM item WHERE story = ? AND +id > ? AND type = 'comment' ORDER BY id
      """, story, id
    ) {
      Member(
        id: $0[0], parent: $0[1], time: $0[2], isRead: $0[3] != 0, isAnnounced: $0[4] != 0,
        isVisible: $0[5] == 0 && !mutes.hides(author: $0.text(6)))
    }
  }

  private static func descendants(of id: Int, among thread: [Member]) -> [Member] {
    var replies = Dictionary(grouping: thread, by: \.parent)
    var found: [Member] = []
    var parents = [id]
    while let parent = parents.popLast() {
      let children = replies.removeValue(forKey: parent) ?? []
      found += children
      parents += children.map(\.id)
    }
    return found.sorted { $0.id < $1.id }
  }
}
