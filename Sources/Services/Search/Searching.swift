import Archive
import HackerNews
import SearchText

/// An item that a search has found.
package struct Hit: Sendable {
  package let entry: Entry
  /// A comment's story.
  package let story: Item?
  /// The part of the item, or of its article, that shows why it matched.
  package let snippet: String
}

/// The hits of one request.
package struct SearchResults: Sendable {
  /// After a near miss, this is not the request that was made.
  package let request: SearchRequest
  package var page: Page<Hit>
  /// Among the hits of all pages; 0 if there are none.
  package let highestId: Int
}

extension Services {
  private static let hitsPerPage = 1000

  package func search(_ request: SearchRequest) throws(ServiceError) -> SearchResults {
    try withSearcher { searcher in try results(try searcher.search(request), of: request, in: searcher.reader)
    }
  }

  /// For people: if nothing matches, the hits are a near miss's, and notices say what may be the matter.
  package func searchHelpfully(_ request: SearchRequest, typed: String) throws(ServiceError) -> SearchResults
  {
    let calendar = calendar
    return try withSearcher { searcher in
      let reader = searcher.reader
      let exact = try searcher.search(request)
      guard exact.ids.isEmpty, request.offset == 0 else { return try results(exact, of: request, in: reader) }
      let doubts = try reader.searchNotices(for: request, calendar: calendar)
      guard let miss = try searcher.nearMiss(for: request) else {
        return try results(exact, of: request, leading: [.noMatches] + doubts, in: reader)
      }
      var found = miss.result
      found.mutedIds.formUnion(exact.mutedIds)
      return try results(found, of: miss.request, leading: [miss.notice(typed: typed)] + doubts, in: reader)
    }
  }

  /// The hits of the query respelled, or else less one word; nil if neither finds anything.
  package func nearMiss(for request: SearchRequest) throws(ServiceError) -> SearchResults? {
    try withSearcher { searcher in
      try searcher.nearMiss(for: request).map { try results($0.result, of: $0.request, in: searcher.reader) }
    }
  }

  /// How many matches would be listed, and how many more the mutes hide.
  package func count(_ request: SearchRequest) throws(ServiceError) -> (shown: Int, muted: Int) {
    try withSearcher { try $0.count(request) }
  }

  func results(_ result: SearchResult, of request: SearchRequest, closing: [Notice], in reader: ArchiveReader)
    throws -> SearchResults
  {
    var page = try page(of: result.ids[...], request: request, closing: closing, in: reader)
    page.mutedCount = result.mutedIds.count
    return SearchResults(request: request, page: page, highestId: result.ids.max() ?? 0)
  }

  private func results(
    _ result: SearchResult, of request: SearchRequest, leading: [Notice] = [], in reader: ArchiveReader
  ) throws -> SearchResults {
    var closing: [Notice] = result.isExact ? [] : [.onlyCommonCompletions]
    if let count = result.rankedComments { closing.append(.onlyNewestRanked(count: count)) }
    if result.ids.count == request.limit {
      closing.append(.mayHaveMore(nextOffset: request.offset + request.limit))
    }
    var results = try results(result, of: request, closing: closing, in: reader)
    results.page.notices.insert(contentsOf: leading, at: 0)
    return results
  }

  private func page(
    of ids: ArraySlice<Int>, request: SearchRequest, closing: [Notice], in reader: ArchiveReader
  )
    throws -> Page<Hit>
  {
    let highlighter = Highlighter(request.query)
    let hits = try reader.snapshot {
      try reader.entries(ids.prefix(Self.hitsPerPage)).map {
        try reader.hit(for: $0, in: request.scope, highlighter)
      }
    }
    let rest = ids.dropFirst(Self.hitsPerPage)
    guard !rest.isEmpty else { return Page(rows: hits, notices: closing) }
    return Page(rows: hits) { () throws(ServiceError) in
      try withoutMutes.read { try page(of: rest, request: request, closing: closing, in: $0) }
    }
  }
}

extension ArchiveReader {
  func hit(for entry: Entry, in scope: SearchRequest.Scope, _ highlighter: Highlighter) throws -> Hit {
    let articleText = scope == .articles ? try article(entry.item.id)?.asComment : nil
    return Hit(
      entry: entry, story: try story(of: entry.item),
      snippet: highlighter.snippet(of: articleText ?? entry.item))
  }
}

extension NearMiss {
  fileprivate func notice(typed: String) -> Notice {
    .showingNearMiss(typed: typed, shown: request.query.source, withoutWord: droppedWord)
  }
}
