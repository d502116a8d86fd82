import Basics
import HackerNews
import SQLite

/// A thread, or the part of one around a comment, depth first.
package struct Discussion: Sendable {
  package struct Row: Equatable, Sendable {
    package var entry: Entry
    /// 0 for the story.
    package let depth: Int
    /// A dead, deleted or muted comment that stands only for its replies' sake. Its words are withheld.
    package let isPlaceholder: Bool

    package init(_ entry: Entry, depth: Int, isPlaceholder: Bool = false) {
      self.entry = entry
      self.depth = depth
      self.isPlaceholder = isPlaceholder
    }

    /// Why a placeholder is one.
    package var absence: String { entry.item.deleted ? "deleted" : entry.item.dead ? "dead" : "muted" }
  }

  package var rows: [Row]
  /// Whether some replies are oldest first, because the site's order is not known.
  package var hasGuessedOrder = false
  /// Whether there are signs of replies, options or ancestors that are not archived.
  package var lacksItems = false

  package init(rows: [Row]) { self.rows = rows }

  package var story: Item? { rows.first.flatMap { $0.entry.item.isPost ? $0.entry.item : nil } }
}

extension Library {
  /// The item with its ancestors before it and its replies after it; nil if it is not archived.
  package func discussion(around id: Int, showsDead: Bool = false) throws -> Discussion? {
    try connection.snapshot {
      guard let focus = try connection.stored(id)?.item else { return nil }
      var path = [focus]
      var visited: Set = [id]
      while let container = path[path.count - 1].container, visited.insert(container).inserted,
        let ancestor = try connection.stored(container)?.item
      {
        path.append(ancestor)
      }
      path.reverse()
      var discussion = Discussion(rows: [])
      let firstDepth = path[0].container == nil && !path[0].isComment ? 0 : 1
      var nodes = path.dropLast().enumerated().map { (item: $1, depth: firstDepth + $0) }
      nodes += try descend(
        from: focus, depth: firstDepth + path.count - 1, visited: visited, noting: &discussion)
      if try firstDepth > 0
        || (focus.isPost && mayLackComments(focus, found: nodes.count { $0.item.isComment }))
      {
        discussion.lacksItems = true
      }

      // Walking backwards, the next row that is kept is a descendant exactly if it is deeper.
      var nextDepth = 0
      for (item, depth) in nodes.reversed() {
        let isAskedFor = item.id == id || !item.isComment
        var entry = try entry(for: item)
        let isShown =
          (!item.dead || showsDead || isAskedFor) && (!item.deleted || revealsRemoved)
          && (isAskedFor || mutes.allows(entry))
        guard isShown || item.id == id || nextDepth > depth else { continue }
        if !isShown { entry.item.text = nil }
        discussion.rows.append(Discussion.Row(entry, depth: depth, isPlaceholder: !isShown))
        nextDepth = depth
      }
      discussion.rows.reverse()
      return discussion
    }
  }

  private func descend(
    from focus: Item, depth: Int, visited: Set<Int>, noting discussion: inout Discussion
  ) throws -> [(item: Item, depth: Int)] {
    let members = try focus.root.map { try connection.items(where: "story = ? ORDER BY id", $0) }
    let byContainer = members.map { Dictionary(grouping: $0) { $0.container ?? 0 } }
    var visited = visited
    var nodes: [(item: Item, depth: Int)] = []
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
  private func mayLackComments(_ story: Item, found: Int) throws -> Bool {
    guard story.descendants ?? 0 > found else { return false }
    return try connection.integer("SELECT 1 FROM whole_thread WHERE id = ?", story.id) == nil
      && story.id < value(of: .firstFollowedId) ?? .max
  }
}
