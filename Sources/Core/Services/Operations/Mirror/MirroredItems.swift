import Archive
import Basics
import HackerNews
import SearchText

/// What the archive can say of an id, in the site's place.
package enum MirroredItem: Sendable {
  /// Its `kids` take in every archived reply.
  case item(Item)
  case absent
  /// It is above every archived id, so the site may not have given it out yet.
  case beyondNewest
  case notArchived
}

/// Answers for the site's APIs. No mute applies, and what authors deleted is never given.
extension Services {
  package func mirroredItem(_ id: Int) throws(ServiceError) -> MirroredItem {
    try withoutMutes.read { reader in
      try reader.snapshot {
        guard var item = try reader.knownItem(id) else {
          if try id < 1 || reader.isAbsent(id) { return .absent }
          return try id > reader.newestIds(count: 1).first ?? 0 ? .beyondNewest : .notArchived
        }
        item.lacksReplies =
          try item.isPost && item.kids == nil && item.commentCount > reader.memberIds(ofThread: id).count
        let kids = ((item.kids ?? []) + (try reader.replyIds(to: item))).uniqued
        item.kids = kids.isEmpty ? nil : kids
        return .item(item)
      }
    }
  }

  /// A live item and its live replies, depth first, from depth 0. What is below a removed one is left out.
  package func liveTree(from id: Int) throws(ServiceError) -> [(item: Item, depth: Int)] {
    let rows = try withoutMutes.read { try $0.discussion(around: id) }?.rows ?? []
    let subtree = rows.drop { $0.entry.item.id != id }
    let topDepth = subtree.first?.depth ?? 0
    var removedDepth = Int.max
    return subtree.compactMap { row in
      guard row.depth <= removedDepth else { return nil }
      removedDepth = row.entry.item.isLive ? .max : row.depth
      return row.entry.item.isLive ? (row.entry.item, row.depth - topDepth) : nil
    }
  }

  package func profile(_ name: String) throws(ServiceError) -> Profile? {
    try withoutMutes.read { try $0.profile(name) }
  }

  /// The ids of a member's archived live stories and comments, highest first.
  package func submissions(by name: String) throws(ServiceError) -> [Int] {
    var request = ParsedSearch(Query(requiring: .author(name)), scope: .all, order: .recent)
    request.limit = .max
    return try withoutMutes.withSearcher { try $0.search(request).ids }
  }

  /// Nil if the feed was never fetched.
  package func feedIds(_ feed: Feed) throws(ServiceError) -> [Int]? {
    try withoutMutes.read { try $0.lastSnapshot(of: feed)?.ids }
  }

  /// Highest first.
  package func newestIds(count: Int) throws(ServiceError) -> [Int] {
    try withoutMutes.read { try $0.newestIds(count: count) }
  }

  package func lastFetchedProfiles(count: Int) throws(ServiceError) -> [String] {
    try withoutMutes.read { try $0.lastFetchedProfiles(count: count) }
  }

  /// The story's id, and those of all in its thread.
  package func threadIds(of story: Int) throws(ServiceError) -> [Int] {
    try withoutMutes.read { [story] + (try $0.memberIds(ofThread: story)) }
  }

  package func replyIds(to id: Int) throws(ServiceError) -> [Int] {
    try withoutMutes.read { reader in
      var unarchived = Item(id: id)
      unarchived.type = "comment"
      return try reader.replyIds(to: try reader.item(id) ?? unarchived)
    }
  }
}
