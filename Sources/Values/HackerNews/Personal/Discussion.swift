import Basics

/// A thread, or the part of one around a comment, depth first.
package struct Discussion: Sendable {
  package struct Row: Equatable, Sendable {
    /// In bytes.
    private static let firstWordsLength = 120

    package var entry: Entry
    /// 0 for the story.
    package let depth: Int
    /// A dead, deleted or muted comment that stands only for its replies' sake. Its words are withheld.
    package let isPlaceholder: Bool
    /// The live comments below it, at any depth.
    package var replies = 0

    package init(_ entry: Entry, depth: Int, isPlaceholder: Bool = false) {
      self.entry = entry
      self.depth = depth
      self.isPlaceholder = isPlaceholder
    }

    /// The start of what its author says, past any opening quotation, on one line.
    package var firstWords: String {
      let lines = Markup.plainBytes(entry.item.text ?? "").split(separator: 10)
      let own = lines.drop { $0.first { !$0.isSpace } == UInt8(ascii: ">") }
      let words = (own.isEmpty ? lines[...] : own).lazy.flatMap { $0.lazy.split(whereSeparator: \.isSpace) }
      var start: [UInt8] = []
      for word in words {
        let room = Self.firstWordsLength - start.count
        guard word.count <= room else {
          let part =
            start.isEmpty
            ? word.prefix(room).reversed().drop(while: UTF8.isContinuation).dropFirst().reversed() : []
          return String(bytes: start.dropLast() + part) + "…"
        }
        start += word + [32]
      }
      return String(bytes: start.dropLast())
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
