import Archive
import HackerNews
import SearchText
import UserData

/// A query's words may also be in a bookmark's note or tags, or in the title of a comment's story.
extension ArchiveReader {
  /// The first bookmarks that match, newest first.
  package func savedEntries(
    matching query: Query = Query(), below place: Bookmark.Place = .top, limit: Int = .max
  ) throws -> [SavedEntry] {
    var entries: [SavedEntry] = []
    try forEachBookmark(matching: query, below: place) { bookmark in
      if entries.count < limit { entries.append(try savedEntry(for: bookmark)) }
      return entries.count < limit
    }
    return entries
  }

  package func bookmarkCount(matching query: Query) throws -> Int {
    guard !query.clauses.isEmpty else { return try connection.bookmarkCount }
    var count = 0
    try forEachBookmark(matching: query, below: .top) { _ in
      count += 1
      return true
    }
    return count
  }

  package func tagCounts(ofBookmarksMatching query: Query) throws -> [String: Int] {
    guard !query.clauses.isEmpty else { return try connection.tagCounts }
    var counts: [String: Int] = [:]
    try forEachBookmark(matching: query, below: .top) { bookmark in
      for tag in bookmark.tags { counts[tag, default: 0] += 1 }
      return true
    }
    return counts
  }

  /// An item is loaded only if the user's marks leave it in, and the query asks more.
  private func forEachBookmark(
    matching query: Query, below place: Bookmark.Place, visit: (Bookmark) throws -> Bool
  ) throws {
    try connection.snapshot {
      let cache = SearchCache(connection, states: .unbuilt)
      let marks = try Matcher(query.clauses.filter(\.isAboutMarks), cache: cache)
      let rest = try Matcher(query.clauses.filter { !$0.isAboutMarks }, cache: cache)
      try connection.forEachBookmark(below: place) { bookmark in
        guard try marks.matches(Candidate(Item(id: bookmark.id))),
          try rest.isEmpty || rest.matches(Candidate(savedEntry(for: bookmark).searchedItem))
        else { return true }
        return try visit(bookmark)
      }
    }
  }
}

extension SavedEntry {
  fileprivate var searchedItem: Item {
    var item = entry.item
    let extras = [bookmark.note, story?.plainTitle].compactMap(\.self) + bookmark.tags
    item.text = ([item.text ?? ""] + extras.map(Entities.escaped)).joined(separator: "<p>")
    return item
  }
}

extension Query.Clause {
  fileprivate var isAboutMarks: Bool { terms.allSatisfy { $0.condition.kind is MarkCondition } }
}
