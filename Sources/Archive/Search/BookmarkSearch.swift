import Basics
import HackerNews
import SearchText
import UserData

extension ArchiveReader {
  /// The bookmarks that match a query, newest first. Words may also be in a bookmark's note or tags, or in
  /// the title of a comment's story.
  package func savedEntries(matching query: Query = Query()) throws -> [SavedEntry] {
    try connection.snapshot {
      let matcher = try Matcher(query.clauses, cache: SearchCache(connection))
      return try bookmarks().map(savedEntry).filter { saved in
        guard !matcher.isEmpty else { return true }
        var item = saved.entry.item
        let extras = [saved.bookmark.note, saved.story?.plainTitle].compactMap(\.self) + saved.bookmark.tags
        item.text = ([item.text ?? ""] + extras.map(Entities.escaped)).joined(separator: "<p>")
        return try matcher.matches(Candidate(item))
      }
    }
  }

  package func savedEntry(for bookmark: Bookmark) throws -> SavedEntry {
    let archived = try item(bookmark.id)
    return SavedEntry(
      bookmark, entry: try entry(for: archived ?? Item(id: bookmark.id)),
      isArchived: archived != nil,
      story: try archived?.story.flatMap(item))
  }
}
