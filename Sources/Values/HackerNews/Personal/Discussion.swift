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
  /// How many comments the user's mutes hide.
  package var mutedCount = 0

  package init(rows: [Row]) { self.rows = rows }

  package var story: Item? { rows.first.flatMap { $0.entry.item.isPost ? $0.entry.item : nil } }
}
