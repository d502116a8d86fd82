import Basics
import HackerNews
import SQLite

/// Keeps each reply's `story` true while items arrive in any order and move between threads.
package struct ThreadRoots {
  private let connection: Connection
  private let lookup: Statement
  /// The roots of the items written in this batch.
  private var known: [Int: Int] = [:]
  private var written: [Int] = []
  private var moved: [(id: Int, from: Int)] = []
  private var refiled: [Int] = []

  init(_ connection: Connection) throws {
    self.connection = connection
    lookup = try connection.statement(
      "SELECT iif(parent IS NULL AND poll IS NULL AND type IS NOT 'comment', id, story) FROM item WHERE id = ?"
    )
  }

  /// The root that `item` has by its stored parent, else by `hint`.
  func story(of item: Item, hint: Int?) throws -> Int? {
    guard let container = item.container else { return item.isComment ? hint : nil }
    if let root = known[container] ?? item.poll { return root }
    defer { lookup.reset() }
    return try (lookup.bind(container).step() ? lookup.integer(0) : nil) ?? hint
  }

  /// Items must be noted in id order.
  mutating func note(_ item: Item, previousRoot: Int?) {
    if let previousRoot, previousRoot != item.root { moved.append((item.id, previousRoot)) }
    guard let root = item.root else { return }
    known[item.id] = root
    if previousRoot == nil { written.append(item.id) }
  }

  /// Passes the batch's roots on to the replies that were stored before it, and returns their ids.
  mutating func finish() throws -> [Int] {
    for (id, oldRoot) in moved { try moveReplies(of: id, from: oldRoot) }
    var adopted: [(id: Int, root: Int)] = []
    for run in written.runs {
      let orphans = try connection.rows(
        "SELECT id, parent FROM item WHERE story IS NULL AND type = 'comment' AND parent BETWEEN ? AND ?",
        run.lowerBound, run.upperBound
      ) { (id: $0[0], parent: $0[1]) }
      adopted += orphans.compactMap { orphan in known[orphan.parent].map { (orphan.id, $0) } }
    }
    while let (id, root) = adopted.popLast() {
      try file(id, under: root)
      adopted += try connection.integers(Self.orphansOfParent, id).map { ($0, root) }
    }
    return refiled
  }

  package static let orphansOfParent =
    "SELECT id FROM item WHERE story IS NULL AND type = 'comment' AND parent = ?"

  private mutating func file(_ id: Int, under root: Int?) throws {
    try connection.run("UPDATE item SET story = ? WHERE id = ?", root, id)
    refiled.append(id)
  }

  private mutating func moveReplies(of id: Int, from oldRoot: Int) throws {
    let members = try connection.rows("SELECT parent, id FROM item WHERE story = ?", oldRoot) {
      ($0[0], [$0[1]])
    }
    var replies = Dictionary(members, uniquingKeysWith: +)
    let root = known[id]
    var parents = [id]
    while let parent = parents.popLast() {
      for reply in replies.removeValue(forKey: parent) ?? [] {
        try file(reply, under: root)
        known[reply] = root
        parents.append(reply)
      }
    }
  }
}
