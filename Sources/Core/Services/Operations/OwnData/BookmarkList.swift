import Basics
import HackerNews
import JSON
import SearchText

package struct BookmarksRequest: ServiceRequest {
  package static let fields: [Field<Self>] = [
    Field(
      \.query,
      Parameter("query", as: nil, "As for search; it also looks in notes, and takes tag:NAME") {
        try Query(parsing: $0, calendar: $1)
      }.asWords("a query")),
    Field(limit: \.limit), Field(.removed),
  ]

  package var query = Query()
  /// The list starts below this.
  package var place = Bookmark.Place.top
  package var limit = Int.max

  package init() {}
}

/// Bookmarks are listed newest first. A query's words may also be in a bookmark's note or tags.
extension Services {
  private static let bookmarksPerPage = 200

  package func bookmarks(_ request: BookmarksRequest) throws(ServiceError) -> Page<SavedEntry> {
    var page = try readBookmarks {
      try $0.savedEntries(matching: request.query, below: request.place, limit: request.limit.andOneMore)
    }
    page.cut(at: request.limit)
    return page
  }

  /// All that match, a page at a time.
  package func bookmarkPages(matching query: Query, below place: Bookmark.Place = .top) throws(ServiceError)
    -> Page<SavedEntry>
  {
    var request = BookmarksRequest()
    (request.query, request.place, request.limit) = (query, place, Self.bookmarksPerPage)
    var page = try bookmarks(request)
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

extension SavedEntry: JSONRow {
  package func json(calendar: LocalCalendar) -> JSONObject {
    var object = entry.json(calendar: calendar)
    object.add("bookmarked_at", bookmark.created)
    object.add("tags", bookmark.tags)
    object.add("note", bookmark.note)
    return object
  }
}
