import Basics

package struct Bookmark: Equatable, Sendable {
  package var id: Int
  /// Epoch seconds.
  package var created: Int
  package var tags: [String]
  package var note: String?

  package init(id: Int, created: Int, tags: [String] = [], note: String? = nil) {
    self.id = id
    self.created = created
    self.tags = tags
    self.note = note
  }

  /// Tags as they are kept: in lower case, each once. A comma separates tags, as it does in browsers.
  package static func tags(from texts: [String]) -> [String] {
    texts.flatMap { $0.split(separator: ",") }.compactMap { $0.trimmed.lowercased().nonEmpty }.uniqued
  }
}

/// A bookmark with its item. An item that is not archived yet has only its id.
package struct SavedEntry: Equatable, Sendable {
  package let bookmark: Bookmark
  package let entry: Entry
  package let isArchived: Bool
  /// The story of a bookmarked comment.
  package let story: Item?

  package init(_ bookmark: Bookmark, entry: Entry, isArchived: Bool, story: Item?) {
    self.bookmark = bookmark
    self.entry = entry
    self.isArchived = isArchived
    self.story = story
  }

  /// What to call the bookmark.
  package var title: String { entry.item.name(in: story) }
}
