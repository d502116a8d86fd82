import Archive
import Basics
import HackerNews
import UserData

/// Bookmarks some items, or changes their bookmarks.
package struct BookmarkEdit: ServiceRequest {
  package static let fields: [Field<Self>] = [
    Field(\.ids, .ids.required),
    Field(\.addedTags, Parameter.text("tag", as: "TAG", "Add a tag; can be repeated").repeated),
    Field(\.removedTags, Parameter.text("untag", as: "TAG", "Take a tag off").repeated),
    Field(\.note, .text("note", "Set the note; an empty one removes it")),
  ]

  package var ids: [Int] = []
  /// As they were typed.
  package var addedTags: [String] = []
  package var removedTags: [String] = []
  /// An empty one removes the note.
  package var note: String?
  /// The note as an editor showed it, empty if there was none. One that has been written since is kept too.
  package var shownNote: String?

  package init() {}
  package init(ids: [Int]) { self.ids = ids }

  /// For an editor's whole list of tags. Only one that it showed is taken off, so one added elsewhere meanwhile stays.
  package mutating func setTags(_ typed: [String], inPlaceOf shown: [String]) {
    addedTags = Bookmark.tags(from: typed)
    removedTags = Bookmark.tags(from: shown).filter { !addedTags.contains($0) }
  }

  fileprivate func applied(to old: Bookmark) -> Bookmark {
    var bookmark = old
    let removed = Bookmark.tags(from: removedTags)
    bookmark.tags = (old.tags + Bookmark.tags(from: addedTags)).uniqued.filter { !removed.contains($0) }
    if let note {
      let notes = [newerNote(in: old), note.nonEmpty].compactMap(\.self).uniqued
      bookmark.note = notes.joined(separator: BookmarkParts.noteSeparator).nonEmpty
    }
    return bookmark
  }

  /// The note that this edit would replace without its author having seen it.
  fileprivate func newerNote(in old: Bookmark) -> String? {
    guard let note, let shownNote, let current = old.note else { return nil }
    // Editors change line ends and the space around a text.
    let isKnown = [shownNote, note].contains { $0.trimmed.lines == current.trimmed.lines }
    return isKnown ? nil : current
  }

  fileprivate func summary(of outcomes: [EditedBookmark.Outcome]) -> String {
    let touched = zip(ids, outcomes).filter { $1 != .unchanged }.map(\.0).naming("bookmark")
    guard !outcomes.contains(.added) else { return "added \(touched)" }
    let fields = [(addedTags + removedTags).isEmpty ? nil : "tags", note.map { _ in "note" }].compactMap(
      \.self)
    return "changed the \(fields.joined(separator: " and ")) of \(touched)"
  }
}

package struct EditedBookmark: Sendable {
  package enum Outcome: Sendable {
    case added, changed, unchanged
    /// The note had changed since it was shown, so both are there now.
    case keptNewerNote
  }

  package let saved: SavedEntry
  package let outcome: Outcome
}

/// What an export can add to a bookmark.
package struct BookmarkContents: Sendable {
  /// The bookmark's replies, or for a comment also its ancestors, depth first.
  package var thread: [Discussion.Row] = []
  package var article: Article?

  package init() {}
}

/// No mute applies to bookmarks, and they can be read and changed whatever has become of the archive.
extension Services {
  package func bookmark(_ id: Int) throws(ServiceError) -> Bookmark? { try withState { try $0.bookmark(id) } }

  /// Newest first.
  func bookmarkedIds() throws(ServiceError) -> [Int] {
    try readState { try $0.bookmarks().map(\.id) }
  }

  package func contents(ofBookmark id: Int) throws(ServiceError) -> BookmarkContents {
    try readBookmarks { reader in
      var contents = BookmarkContents()
      contents.thread = try reader.discussion(around: id)?.rows.filter { $0.depth > 0 } ?? []
      contents.article = try reader.article(id).flatMap { $0.status == .saved ? $0 : nil }
      return [contents]
    }.rows[0]
  }

  @discardableResult package func edit(_ edit: BookmarkEdit) throws(ServiceError) -> Page<EditedBookmark> {
    let now = settings.now
    let newestIds = newestIds(forBookmarking: edit.ids)
    let edited = try change { state in
      try edit.ids.map { id -> (bookmark: Bookmark, outcome: EditedBookmark.Outcome) in
        let old = try state.bookmark(id)
        let bookmark = edit.applied(to: old ?? Bookmark(id: id, created: now))
        if bookmark != old { try state.save(bookmark, newestId: newestIds[id]) }
        guard let old else { return (bookmark, .added) }
        guard edit.newerNote(in: old) == nil else { return (bookmark, .keptNewerNote) }
        return (bookmark, bookmark == old ? .unchanged : .changed)
      }
    } as: {
      edit.summary(of: $0.map(\.outcome))
    }
    return try readBookmarks { reader in
      try edited.map { EditedBookmark(saved: try reader.savedEntry(for: $0), outcome: $1) }
    }
  }

  /// Says for each id whether it was bookmarked. A slip of the finger must not cost what the user wrote, so a bookmark
  /// with tags or a note goes only if that `isConfirmed`.
  @discardableResult package func removeBookmarks(_ ids: [Int], isConfirmed: Bool) throws(ServiceError)
    -> [Bool]
  {
    try change { state in
      for id in ids where try !isConfirmed && state.bookmark(id)?.hasRemarks == true {
        throw Mistake.unconfirmedRemoval(id: id)
      }
      return try ids.map(state.removeBookmark)
    } as: {
      "removed " + zip(ids, $0).filter(\.1).map(\.0).naming("bookmark")
    }
  }

  /// For a browser's change, which may have waited. A bookmark with tags or a note is not removed, and nor is one
  /// that was made again since.
  package func setBookmark(_ id: Int, isOn: Bool, stamp: ChangeStamp) throws(ServiceError) {
    let newestId = newestIds(forBookmarking: [id])[id]
    try change { state in
      let old = try state.bookmark(id)
      guard !isOn else {
        return try state.addBookmark(id, newestId: old == nil ? newestId : nil, stamp: stamp)
      }
      try state.removeBookmark(id, stamp: stamp)
      if try old?.hasRemarks == true || state.bookmark(id) != nil { throw Mistake.unconfirmedRemoval(id: id) }
    } as: {
      "\(isOn ? "added" : "removed") bookmark \(id)"
    }
  }

  /// The archive's highest id, for each of the items that it has. Later replies are new whatever the clock says.
  private func newestIds(forBookmarking ids: [Int]) -> [Int: Int] {
    let known = try? withoutMutes.read { reader in
      let newest = try reader.highestId()
      return try ids.filter { try reader.item($0) != nil }.map { ($0, newest) }
    }
    return Dictionary(known ?? [], uniquingKeysWith: max)
  }

  /// Reads bookmarks with their items, or without them if the archive is gone or damaged.
  func readBookmarks<Row>(_ rows: (ArchiveReader) throws -> [Row]) throws(ServiceError) -> Page<Row> {
    try typingErrors { try location.requireStateFolder() }
    let trouble: Notice.ArchiveTrouble
    do {
      return Page(rows: try withoutMutes.read(rows))
    } catch {
      guard location.hasState, let found = error.archiveTrouble else { throw error }
      trouble = found
    }
    // Opened alone, a state file that is itself the trouble fails under its own name.
    _ = try bookmarkedIds()
    return try typingErrors {
      Page(
        rows: try rows(try ArchiveReader(withoutArchive: location)),
        notices: [.archiveUnreadable(path: location.path, trouble)])
    }
  }
}

extension Bookmark {
  fileprivate var hasRemarks: Bool { note != nil || !tags.isEmpty }
}

extension ServiceError {
  fileprivate var archiveTrouble: Notice.ArchiveTrouble? {
    switch self {
    case .noArchive: .missing
    case .damaged: .damaged
    case .notOurFile: .unrecognised
    default: nil
    }
  }
}
