import Basics
import HackerNews
import JSON

package struct ThreadRequest: ServiceRequest {
  package enum Order: String, CaseIterable, Sendable {
    case site, replies
  }

  package static let depth = Parameter.number(
    "depth", "Only replies down to this depth; 0 is the story alone"
  )
  .forTools("Only replies down to this depth; 1 gives the top-level comments")

  package static let fields: [Field<Self>] = [
    Field(\.id, .id),
    Field(\.depth, depth),
    Field(\.isOutline, .outline), Field(\.order, .threadOrder), Field(\.onlyUnread, .new),
    Field(\.showsDead, .flag("dead", "Include dead comments")), Field(.removed),
    Field(limit: \.limit), Field(.noMute),
  ]

  /// A story, or a comment to be shown in its place.
  package var id = 0
  /// How far below that item replies are listed.
  package var depth = Int.max
  /// Whether only the direct replies are listed, each with its first words.
  package var isOutline = false
  package var order = Order.site
  /// Whether only unread comments are listed, with their ancestors.
  package var onlyUnread = false
  package var showsDead = false
  package var limit = Int.max

  package init() {}
  package init(id: Int) { self.id = id }

  package static func check(_ arguments: Arguments) throws {
    try arguments.forbid([depth.signature], with: .outline)
  }
}

extension Parameter<ThreadRequest.Order> {
  package static let threadOrder = choice(
    "sort", "The order of replies: the site's, or the largest branch first")
}

extension Parameter<Bool> {
  package static let outline = flag(
    "outline", "Only each top-level comment's first words, and its number of replies"
  )
  .forTools(
    "For a large thread: only each top-level comment's first words and size. Then read a branch by its id")
  package static let new = flag("new", "Only unread comments, with their ancestors")
    .forTools("Only comments that the user has not read")
}

extension Services {
  /// The rows that were asked for, and the discussion that they are taken from.
  package func thread(_ request: ThreadRequest) throws(ServiceError) -> (
    page: Page<Discussion.Row>, discussion: Discussion
  ) {
    guard
      let discussion = try read({ try $0.discussion(around: request.id, showsDead: request.showsDead) })?
        .sorted(by: request.order)
    else { throw .itemNotArchived(request.id) }
    var page = Page(
      rows: discussion.rows(for: request), mutedCount: discussion.mutedCount,
      notices: discussion.notices(askedFor: request.id))
    if request.onlyUnread, !page.rows.contains(where: { $0.entry.item.isComment && !$0.entry.isRead }) {
      page.notices.append(.noUnreadComments)
    }
    page.cut(at: request.limit)
    return (page, discussion)
  }

  /// All of the thread that an item is in. If that would hide the item, only the part around it.
  package func wholeThread(containing id: Int) throws(ServiceError) -> Discussion {
    let discussion = try read { reader -> Discussion? in
      guard let item = try reader.item(id) else { return nil }
      let whole = try reader.discussion(around: item.root ?? id, showsDead: item.dead)
      if let whole, whole.rows.contains(where: { $0.entry.item.id == id }) { return whole }
      return try reader.discussion(around: id)
    }
    guard let discussion else { throw .itemNotArchived(id) }
    return discussion
  }

  /// A story's first comment, unless that is gone or muted.
  package func firstComment(on story: Item) throws(ServiceError) -> Entry? {
    try read { reader in
      guard let first = try story.kids?.first.flatMap(reader.entry) else { return nil }
      return first.item.isLive && !reader.mutes.hides(first) ? first : nil
    }
  }

  /// By id, for those of the items that are posts. If `isQuick`, a thread that is partly there passes for whole.
  package func holdings(of items: [Item], isQuick: Bool = false) throws(ServiceError) -> [Int: Holding] {
    let posts = items.filter(\.isPost)
    guard !posts.isEmpty else { return [:] }
    let now = settings.nowMilliseconds
    let holdings = try read { reader in
      try reader.snapshot {
        try posts.map { try reader.holding(of: $0, now: now, mostCounted: isQuick ? 1 : .max) }
      }
    }
    return Dictionary(zip(posts.map(\.id), holdings)) { first, _ in first }
  }

  /// How many of the comments that a story's thread shows are unread.
  package func unreadCommentCount(in story: Int) throws(ServiceError) -> Int {
    try read { try $0.unreadCommentCount(in: story) }
  }
}

extension Discussion {
  package var unreadComments: [Int] {
    rows.filter { $0.entry.item.isComment && !$0.isPlaceholder && !$0.entry.isRead }.map(\.entry.item.id)
  }

  /// Until a comment has been read, it is no news that the others are unread.
  package var isBegun: Bool { rows.contains { $0.entry.item.isComment && $0.entry.isRead } }

  /// Whether the story counts comments, and the archive has none of them.
  package var isBare: Bool { rows.count == 1 && mutedCount == 0 && rows[0].entry.item.commentCount > 0 }

  package var newestId: Int { rows.map(\.entry.item.id).max() ?? 0 }

  /// Siblings of one size keep the site's order.
  package func sorted(by order: ThreadRequest.Order) -> Discussion {
    guard order == .replies else { return self }
    var children = [[Int]](repeating: [], count: rows.count + 1)
    for (position, parent) in rows.parentPositions.enumerated() {
      children[parent ?? rows.count].append(position)
    }
    // A poll's options stay in front.
    func size(_ position: Int) -> Int { rows[position].entry.item.isComment ? rows[position].replies : .max }
    var sorted = self
    sorted.rows = []
    var stack = [rows.count]
    while let position = stack.popLast() {
      if let row = rows[safe: position] { sorted.rows.append(row) }
      stack += children[position].sorted { (size($0), $1) < (size($1), $0) }
    }
    return sorted
  }

  fileprivate func notices(askedFor id: Int) -> [Notice] {
    if lacksItems { return [.threadLacksComments(id: id)] }
    return hasGuessedOrder ? [.replyOrderIsGuessed(id: id)] : []
  }

  fileprivate func rows(for request: ThreadRequest) -> [Row] {
    let focusDepth = rows.first { $0.entry.item.id == request.id }?.depth ?? 0
    // Walking backwards, the next row that is kept is a descendant exactly if it is deeper.
    var nextDepth = 0
    return rows.reversed().filter { row in
      let isComment = row.entry.item.isComment
      if isComment, row.depth - focusDepth > request.depth { return false }
      let isUnread = !row.entry.isRead && !row.isPlaceholder
      let isWanted = !request.onlyUnread || !isComment || isUnread
      let leadsToWanted = row.depth <= focusDepth || nextDepth > row.depth
      guard isWanted || leadsToWanted else { return false }
      nextDepth = row.depth
      return !request.isOutline || row.depth <= focusDepth + 1
    }.reversed()
  }
}

extension Discussion.Row: JSONRow {
  package func json(calendar: LocalCalendar) -> JSONObject {
    var object = entry.json(calendar: calendar)
    object.add("depth", depth)
    object.add("replies", entry.item.isComment ? replies : nil)
    if isPlaceholder, entry.item.isLive { object.add("muted", true) }
    return object
  }
}
