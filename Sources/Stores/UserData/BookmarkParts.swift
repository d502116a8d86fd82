import Basics
import HackerNews

/// Something that was added to a bookmark, on any machine.
package struct BookmarkPart: Equatable, Sendable {
  package enum Kind: String, Sendable {
    /// The bookmark is there while one of these is on. Whatever adds to it brings another, so that it outlasts
    /// a removal that was made without sight of it. The value is the bookmark's date.
    case saved
    case tag, note
    /// The archive's highest id when the bookmark was made.
    case newestId = "newest_id"
  }

  package let token: String
  package let kind: Kind
  /// Nil if the part is off.
  package let value: String?
  /// In milliseconds, as is `changed`.
  package let added: Int
  package let changed: Int

  package init(token: String, kind: Kind, value: String?, added: Int, changed: Int) {
    self.token = token
    self.kind = kind
    self.value = value
    self.added = added
    self.changed = changed
  }
}

/// All that is known of one bookmark.
package struct BookmarkParts: Equatable, Sendable {
  /// Between notes that were written without sight of each other.
  package static let noteSeparator = "\n\n"

  package let id: Int
  /// In the order in which they were added.
  package let parts: [BookmarkPart]

  package init(id: Int, parts: [BookmarkPart]) {
    self.id = id
    self.parts = parts
  }

  /// Nil if it is removed.
  package var bookmark: Bookmark? {
    guard let created = numbers(of: .saved).min() else { return nil }
    let note = values(of: .note).joined(separator: Self.noteSeparator)
    return Bookmark(id: id, created: created, tags: values(of: .tag), note: note.nonEmpty)
  }

  var newestId: Int? { numbers(of: .newestId).min() }

  private func values(of kind: BookmarkPart.Kind) -> [String] {
    parts.filter { $0.kind == kind }.compactMap(\.value).uniqued
  }

  private func numbers(of kind: BookmarkPart.Kind) -> [Int] { values(of: kind).compactMap { Int($0) } }
}
