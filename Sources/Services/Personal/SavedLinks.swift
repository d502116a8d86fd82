import Archive
import HackerNews
import SearchText

extension Services {
  /// For each page, the id of its live submission with the most points; nil if it has none. No mute applies.
  package func bestSubmissions(of pages: [WebAddress]) throws(ServiceError) -> Page<Int?> {
    upgradeSmallIndex(to: .canonicalLinks)
    return try withoutMutes.withSearcher { searcher in
      let ids = try pages.map { page in
        var request = SearchRequest(Query(clauses: [Query.Clause([Query.Term(.link(page))])]))
        request.limit = 1
        return try searcher.search(request).ids.first
      }
      return Page(rows: ids, notices: try searcher.reader.hasTerms(.canonicalLinks) ? [] : [.indexIsOutdated])
    }
  }
}
