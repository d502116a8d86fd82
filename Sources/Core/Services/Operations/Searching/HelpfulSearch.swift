import HackerNews
import Search
import SearchText

/// Searches for people, who would rather have a close answer, and the reason, than none.
extension Services {
  /// With fewer exact hits than this, loose ones follow.
  private static let enoughHits = 5
  static let looseHitLimit = 10
  /// While typing, matching comments are counted only this far.
  private static let quickCountLimit = 100

  /// Whether `searchHelpfully` would add anything to so many exact hits.
  package static func hasMoreHelp(for request: ParsedSearch, hitCount: Int) -> Bool {
    request.offset == 0 && hitCount < min(enoughHits, request.limit) && request.matching == .exact
  }

  /// If nothing matches, notices say what may be the matter, and with `bends` the hits are those of the query
  /// respelled. With `bends`, few hits are also followed by loose ones.
  package func searchHelpfully(_ request: ParsedSearch, bends: Bool = true) throws(ServiceError)
    -> SearchResults
  {
    return try withSearcher { searcher in
      let reader = searcher.reader
      let exact = try searcher.searchLookingAhead(request)
      let isEmpty = exact.ids.isEmpty && request.offset == 0
      let mayBend = bends && Self.hasMoreHelp(for: request, hitCount: exact.ids.count)
      let respelled = mayBend && isEmpty && exact.mutedIds.isEmpty ? try searcher.respelled(request) : nil
      var found = respelled?.result ?? exact
      if mayBend, Self.hasMoreHelp(for: request, hitCount: found.ids.count) {
        try searcher.addLooseHits(to: &found, for: request, limit: Self.looseHitLimit)
      }
      guard isEmpty else { return try results(found, of: request, in: reader) }
      let reason: Notice =
        try respelled.map { .respelled(typed: request.query.source, shown: $0.request.query.source) }
        ?? commentsNotice(for: request, searcher: searcher)
        ?? (found.ids.isEmpty ? .noMatches : .noExactMatches)
      return try results(found, of: respelled?.request ?? request, leading: [reason], in: reader)
    }
  }

  private func commentsNotice(for request: ParsedSearch, searcher: Searcher) throws -> Notice? {
    guard request.scope == .stories, !request.query.impliesComments else { return nil }
    var inComments = ParsedSearch(request.query, scope: .comments)
    inComments.limit = Self.quickCountLimit
    inComments.allowsApproximation = true
    let count =
      try request.isTyping ? searcher.search(inComments).ids.count : searcher.count(inComments).shown
    let isLowerBound = request.isTyping && count == Self.quickCountLimit
    return count > 0 ? .onlyCommentsMatch(count: count, isLowerBound: isLowerBound) : nil
  }
}

extension Searcher {
  fileprivate func addLooseHits(to found: inout SearchResult, for request: ParsedSearch, limit: Int) throws {
    var close = request
    close.matching = .close
    close.limit = found.ids.count + limit
    let loose = try search(close)
    let added = loose.ids.filter { !found.ids.contains($0) }.prefix(
      min(limit, request.limit - found.ids.count))
    found.ids += added
    found.looseIds = Set(added)
    found.loosePhrases = added.isEmpty ? [] : loose.loosePhrases
    found.meaningTrouble = loose.meaningTrouble
    found.mutedIds.formUnion(loose.mutedIds)
  }
}
