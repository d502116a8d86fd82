import Basics
import HackerNews
import SQLite

extension ArchiveReader {
  private typealias Node = (item: Item, depth: Int)

  /// The item with its ancestors before it and its replies after it; nil if it is not archived.
  package func discussion(around id: Int, showsDead: Bool = false) throws -> Discussion? {
    try connection.snapshot {
      guard let focus = try connection.stored(id)?.item else { return nil }
      let path = try pathFromTop(to: focus)
      let reachesStory = path[0].container == nil && !path[0].isComment
      let firstDepth = reachesStory ? 0 : 1
      var discussion = Discussion(rows: [])
      var nodes = path.dropLast().enumerated().map { Node(item: $1, depth: firstDepth + $0) }
      nodes += try descend(
        from: focus, depth: firstDepth + path.count - 1, visited: Set(path.map(\.id)), noting: &discussion)
      let commentCount = nodes.count(where: \.item.isComment)
      if try !reachesStory || (focus.isPost && mayLackComments(focus, found: commentCount)) {
        discussion.lacksItems = true
      }
      try addRows(for: nodes, focusId: id, showsDead: showsDead, to: &discussion)
      return discussion
    }
  }

  /// The item's archived ancestors, then the item.
  private func pathFromTop(to item: Item) throws -> [Item] {
    var path = [item]
    var visited: Set = [item.id]
    while let container = path.last?.container, visited.insert(container).inserted,
      let ancestor = try connection.stored(container)?.item
    {
      path.append(ancestor)
    }
    return path.reversed()
  }

  /// A comment that is not shown keeps a row only if one of its descendants has one.
  private func addRows(for nodes: [Node], focusId: Int, showsDead: Bool, to discussion: inout Discussion)
    throws
  {
    let ancestorIds = Set(nodes.prefix { $0.item.id != focusId }.map(\.item.id))
    // Walking backwards, the next row that is kept is a descendant exactly if it is deeper.
    var nextDepth = 0
    // By id, the live comments below each item. A descendant comes before its ancestors here.
    var replies: [Int: Int] = [:]
    for (item, depth) in nodes.reversed() {
      let own = replies[item.id] ?? 0
      if let parent = item.parent {
        replies[parent, default: 0] += own + (item.isComment && item.isLive ? 1 : 0)
      }
      let isAskedFor = item.id == focusId || !item.isComment
      var entry = try entry(for: item)
      let isGone = (item.dead && !showsDead && !isAskedFor) || (item.deleted && !revealsRemoved)
      let isMuted = !isGone && !isAskedFor && mutes.hides(entry)
      if isMuted { discussion.mutedCount += 1 }
      let isShown = !isGone && !isMuted
      guard isShown || item.id == focusId || nextDepth > depth else { continue }
      if !isShown { entry.item.text = nil }
      var row = Discussion.Row(entry, depth: depth, isPlaceholder: !isShown)
      row.replies = ancestorIds.contains(item.id) && item.isComment ? try replyCount(of: item) : own
      discussion.rows.append(row)
      nextDepth = depth
    }
    discussion.rows.reverse()
  }

  private func descend(
    from focus: Item, depth: Int, visited: Set<Int>, noting discussion: inout Discussion
  ) throws -> [Node] {
    let members = try focus.root.map { try connection.items(where: "story = ? ORDER BY id", $0) }
    let byContainer = members.map { Dictionary(grouping: $0) { $0.container ?? 0 } }
    var visited = visited
    var nodes: [Node] = []
    var stack = [(item: focus, depth: depth)]
    while let node = stack.popLast() {
      nodes.append(node)
      let replies =
        try byContainer.map { $0[node.item.id] ?? [] }
        ?? connection.items(where: "id IN (\(ThreadRoots.orphansOfParent)) ORDER BY id", node.item.id)
      let listed = (node.item.parts ?? []) + (node.item.kids ?? [])
      let places = Dictionary(zip(listed, 0...)) { first, _ in first }
      if replies.count(where: \.isComment) > 1,
        replies.contains(where: { $0.isComment && places[$0.id] == nil })
      {
        discussion.hasGuessedOrder = true
      }
      // A listed reply may also be archived under another parent, to which it was moved.
      if replies.count(where: { places[$0.id] != nil }) < places.count, !discussion.lacksItems {
        discussion.lacksItems = try listed.contains { try connection.stored($0) == nil }
      }
      let ordered = replies.sorted {
        ($0.isComment ? 1 : 0, places[$0.id] ?? .max, $0.time ?? 0, $0.id)
          < ($1.isComment ? 1 : 0, places[$1.id] ?? .max, $1.time ?? 0, $1.id)
      }
      stack += ordered.reversed().filter { visited.insert($0.id).inserted }.map { ($0, node.depth + 1) }
    }
    return nodes
  }

  /// The site's count can be wrong, so it tells only about a thread whose replies Firebase never listed.
  func mayLackComments(_ story: Item, found: Int) throws -> Bool {
    guard let expected = story.descendants, expected > found else { return false }
    let wasFetchedWhole = try connection.integer("SELECT 1 FROM whole_thread WHERE id = ?", story.id) != nil
    let wasFollowed = try value(of: .firstFollowedId).map { story.id >= $0 } ?? false
    return !wasFetchedWhole && !wasFollowed
  }
}
