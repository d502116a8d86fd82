import HackerNews
import Import
import JSON
import SearchText

package struct BookmarkImportRequest: ServiceRequest {
  package static let fields: [Field<Self>] = [
    Field(\.path, .text("file", as: "FILE").asWord("one file, or - for standard input").required),
    Field(\.dateOrder, .dateOrder),
    Field(
      \.matchesLinks,
      .flag("match_links", "Import a link to another site as the archive's best submission of it")),
  ]

  package var path = ""
  package var dateOrder: Timestamp.FieldOrder?
  package var matchesLinks = false

  package init() {}
}

package struct ImportedBookmarks {
  package let file: BookmarkFile
  package let addedCount: Int
  /// How many of the file's links to other sites have a story; nil if none was looked up.
  package let matchCount: Int?
  package let notices: [Notice]
  fileprivate let hasTakenMatches: Bool

  package var knownCount: Int { file.bookmarks.count - addedCount }

  package var json: JSONObject {
    let matches = matchCount ?? 0
    return [
      "format": file.format, "added": addedCount, "already_there": knownCount, "skipped": file.skipped.count,
      "matched": hasTakenMatches ? matches : 0, "would_match": hasTakenMatches ? 0 : matches,
      "problems": file.skipped.map { ["place": $0.place, "reason": $0.reason] as JSONObject },
    ]
  }
}

extension Services {
  package func importBookmarks(_ request: BookmarkImportRequest) throws -> ImportedBookmarks {
    var file = try BookmarkFile(
      reading: try ByteSource(path: request.path), now: settings.now, dateOrder: request.dateOrder)
    let pages = file.linkedPages
    var stories: Page<Int?>?
    // Bookmarks need no archive, so one that cannot be searched matters only if links are to be matched.
    if !pages.isEmpty {
      stories = request.matchesLinks ? try bestSubmissions(of: pages) : try? bestSubmissions(of: pages)
    }
    if request.matchesLinks { file.bookmarkLinkedPages(as: stories?.rows ?? []) }
    return ImportedBookmarks(
      file: file, addedCount: try adopt(file.bookmarks, revivingRemoved: true),
      matchCount: stories?.rows.count { $0 != nil },
      notices: request.matchesLinks ? stories?.notices ?? [] : [], hasTakenMatches: request.matchesLinks)
  }

  /// Takes bookmarks from elsewhere, and returns how many are new. One that is here already keeps its date, and
  /// gains the tags and a note that it lacks.
  func adopt(_ bookmarks: [Bookmark], revivingRemoved: Bool) throws(ServiceError) -> Int {
    try change { state in
      try bookmarks.filter { try revivingRemoved || !state.wasRemoved($0.id) }.count(where: state.adopt)
    } as: {
      "imported bookmarks, \($0) of them new"
    }
  }

  /// For each page, the id of its live submission with the most points; nil if it has none. No mute applies.
  private func bestSubmissions(of pages: [WebAddress]) throws(ServiceError) -> Page<Int?> {
    try withoutMutes.withSearcher { searcher in
      let ids = try pages.map { page in
        var request = ParsedSearch(Query(clauses: [Query.Clause([Query.Term(.link(page))])]))
        request.limit = 1
        return try searcher.search(request).ids.first
      }
      return Page(rows: ids, notices: try searcher.reader.hasTerms(.canonicalLinks) ? [] : [.indexIsOutdated])
    }
  }
}
