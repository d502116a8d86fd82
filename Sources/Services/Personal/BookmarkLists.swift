import HackerNews
import SearchText

/// Bookmarks are listed newest first. A query's words may also be in a bookmark's note or tags.
extension Services {
  private static let bookmarksPerPage = 200

  package func bookmarks(
    matching query: Query = Query(), below place: Bookmark.Place = .top, limit: Int = .max
  )
    throws(ServiceError) -> Page<SavedEntry>
  {
    var page = try readBookmarks {
      try $0.savedEntries(matching: query, below: place, limit: limit.andOneMore)
    }
    page.cut(at: limit)
    return page
  }

  /// The same, a page at a time.
  package func bookmarkPages(matching query: Query, below place: Bookmark.Place = .top) throws(ServiceError)
    -> Page<SavedEntry>
  {
    var page = try bookmarks(matching: query, below: place, limit: Self.bookmarksPerPage)
    if let cut = page.notices.firstIndex(of: .mayHaveMore(nextOffset: nil)),
      let last = page.rows.last?.bookmark.place
    {
      page.notices.remove(at: cut)
      page.next = { () throws(ServiceError) in try bookmarkPages(matching: query, below: last) }
    }
    return page
  }

  package func savedEntry(_ id: Int) throws(ServiceError) -> SavedEntry? {
    try readBookmarks { [try $0.savedEntry(id)] }.rows[0]
  }

  package func bookmarkCount(matching query: Query) throws(ServiceError) -> Int {
    try readBookmarks { [try $0.bookmarkCount(matching: query)] }.rows[0]
  }

  /// The tags of the bookmarks that match, commonest first.
  package func tags(ofBookmarksMatching query: Query) throws(ServiceError) -> [(tag: String, count: Int)] {
    let counts = try readBookmarks { [try $0.tagCounts(ofBookmarksMatching: query)] }.rows[0]
    return counts.map { ($0, $1) }.sorted { ($1.count, $0.tag) < ($0.count, $1.tag) }
  }
}
