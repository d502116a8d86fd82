import Archive
import Basics
import HackerNews
import SearchText

extension Searcher {
  /// Direct replies to a member's stories and comments, posted from `time` on, newest first.
  /// No mute applies.
  package func replies(to name: String, since time: Int) throws -> [Entry] {
    var query = Query()
    query.require(.author(name))
    // Threads close after two weeks, so older items get no replies.
    query.require(.time(max(0, time - 30 * Day.seconds)...Item.validTimes.upperBound))
    let own = try unfiltered(ParsedSearch(query, scope: .all, order: .recent), limit: 1 << 40).ids
    let ownIds = Set(own)
    var ids: [Int] = []
    for root in try own.compactMap({ try reader.item($0)?.root }).uniqued {
      let members = try reader.connection.rows("SELECT id, parent FROM item WHERE story = ?", root) {
        ($0[0], $0[1])
      }
      ids += members.filter { ownIds.contains($1) }.map(\.0)
    }
    for id in own { ids += try reader.connection.integers(ThreadRoots.orphansOfParent, id) }
    return try reader.entries(Set(ids).subtracting(ownIds).sorted(by: >)).filter {
      $0.item.isLive && ($0.item.time ?? 0) >= time
    }
  }
}
