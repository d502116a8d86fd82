import Basics
import HackerNews
import Website

/// What a list takes along about each of its stories.
package struct ChapterRequest: ServiceRequest {
  package static let maxComments = Parameter.number(
    "max_comments", "Only N comments of each thread: its first branches, and their first replies",
    zeroMeansAll: true)

  package static let fields: [Field<Self>] = [
    Field(\.thread.depth, ThreadRequest.depth), Field(\.mostComments, maxComments),
  ]

  /// Its id does not count.
  package var thread = ThreadRequest()
  package var mostComments = Int.max

  package init() {}
}

/// A thread with its saved article.
package struct Chapter: Sendable {
  /// The story, unless that is not archived.
  package let top: Item
  /// Depth first, with the story.
  package let rows: [Discussion.Row]
  package let article: Article?
  package let lacksComments: Bool
  /// The comments that the request's limits leave out.
  package let leftOutCount: Int
  package let mutedCount: Int

  package var lacksArticle: Bool { article == nil && top.hasArticleLink }
}

extension Item {
  package var hasArticleLink: Bool { articleAddress != nil }
}

extension Services {
  /// The comments of `keptIds` stay, with their ancestors, whatever the limits.
  package func chapter(on id: Int, as request: ChapterRequest, keeping keptIds: Set<Int> = [])
    throws(ServiceError) -> Chapter
  {
    var asked = request.thread
    (asked.id, asked.depth) = (id, .max)
    let (page, discussion) = try thread(asked)
    let top = discussion.rows[0].entry.item
    let focusDepth = page.rows.first { $0.entry.item.id == id }?.depth ?? 0
    let deepest = focusDepth + min(request.thread.depth, page.rows.count)
    let rows = page.rows.shortened(to: request.mostComments, deepest: deepest, keeping: keptIds)
    let article = try withoutMutes.read { try $0.article(top.id) }
    return Chapter(
      top: top, rows: rows, article: article?.status == .saved ? article : nil,
      lacksComments: discussion.lacksItems || discussion.isBare, leftOutCount: page.rows.count - rows.count,
      mutedCount: discussion.mutedCount)
  }
}

extension [Discussion.Row] {
  /// A reply ranks so many places behind its parent, or behind the reply before it.
  private static let replyStep = 4

  /// Each row's parent, as a position.
  package var parentPositions: [Int?] {
    var path: [Int] = []
    return indices.map { position in
      while let last = path.last, self[last].depth >= self[position].depth { path.removeLast() }
      defer { path.append(position) }
      return path.last
    }
  }

  /// The comments that the site ranks highest. None ranks before its parent, so none is left without it.
  package func shortened(to count: Int, deepest: Int = .max, keeping keptIds: Set<Int> = []) -> Self {
    let parents = parentPositions
    var ranks = [Int](repeating: 0, count: self.count)
    var lastRanks: [Int?: Int] = [:]
    var isKept = map { !$0.entry.item.isComment }
    let comments = indices.filter { !isKept[$0] }
    for position in comments {
      let parent = parents[position]
      let before = lastRanks[parent] ?? parent.map { ranks[$0] } ?? 0
      ranks[position] = before + (self[position].depth == 1 ? 1 : Self.replyStep)
      lastRanks[parent] = ranks[position]
    }
    let candidates = comments.filter { self[$0].depth <= deepest }
    for position in candidates.sorted(by: { (ranks[$0], $0) < (ranks[$1], $1) }).prefix(count) {
      isKept[position] = true
    }
    for position in comments where keptIds.contains(self[position].entry.item.id) {
      for above in sequence(first: position, next: { parents[$0] }) { isKept[above] = true }
    }
    return indices.filter { isKept[$0] }.map { self[$0] }
  }
}
