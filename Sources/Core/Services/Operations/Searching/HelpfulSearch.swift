import Archive
import Basics
import HackerNews
import Search
import SearchText

/// Searches for people, who would rather have a close answer, and the reason, than none.
extension Services {
  /// With fewer exact hits than this, loose ones follow.
  private static let enoughHits = 5
  static let looseHitLimit = 10
  /// Beside stories, or while typing, matching comments are counted only this far.
  private static let quickCountLimit = 300
  /// So many comments for each story are worth a mention.
  private static let commentsPerStory = 10

  /// Whether so few exact hits should not be shown without what `searchHelpfully` adds.
  package static func hasMoreHelp(for request: ParsedSearch, hitCount: Int) -> Bool {
    request.offset == 0 && hitCount < min(enoughHits, request.limit) && request.matching == .exact
  }

  /// Whether `searchHelpfully` may put other hits first, however many exact ones there are.
  package static func mayFindBetterHits(for request: ParsedSearch) -> Bool {
    request.matching == .exact && (request.numberedItem != nil || request.hasRoomForStrongerStories)
  }

  /// If nothing matches, notices say what may be the matter. With `bends`, the hits are then those of the query
  /// respelled, few hits are followed by loose ones, and what is likelier to be meant comes first.
  package func searchHelpfully(_ asked: ParsedSearch, bends: Bool = true) throws(ServiceError)
    -> SearchResults
  {
    try withSearcher { searcher in
      var request = asked
      let stronger =
        try bends && asked.hasRoomForStrongerStories
        ? searcher.strongerStories(than: asked) : (ids: [], phrases: [])
      let numbered = bends ? asked.numberedItem.map { [$0] } ?? [] : []
      request.leadingIds += numbered + stronger.ids
      var found = try searcher.searchLookingAhead(request)
      found.strongerIds = stronger.ids.filter(found.ids.contains)
      found.loosePhrases += found.strongerIds.isEmpty ? [] : stronger.phrases
      let exactCount = found.ids.count - found.strongerIds.count
      let isEmpty = found.ids.isEmpty && request.offset == 0
      let hasMutedHits = !found.mutedIds.isEmpty
      let mayRespell = bends && isEmpty && request.matching == .exact && !hasMutedHits
      let respelled = mayRespell ? try searcher.respelled(request) : nil
      let inComments =
        respelled == nil ? try commentsNotice(for: request, beside: found, searcher: searcher) : nil
      found = respelled?.result ?? found
      if bends, Self.hasMoreHelp(for: request, hitCount: respelled?.result.ids.count ?? exactCount) {
        try searcher.addLooseHits(to: &found, for: request, limit: Self.looseHitLimit)
      }
      let emptiness: Notice? =
        isEmpty && !hasMutedHits ? (found.ids.isEmpty ? .noMatches : .noExactMatches) : nil
      let reason =
        respelled.map { .respelled(typed: request.query.source, shown: $0.request.query.source) }
        ?? inComments ?? emptiness
      let order: Notice? =
        found.strongerIds.isEmpty ? nil : .strongerStoriesLead(count: found.strongerIds.count)
      let byId = numbered.first { $0 == found.ids.first }.map(Notice.itemLeads)
      return try results(
        found, of: respelled?.request ?? request, leading: [reason, byId, order].compactMap(\.self),
        in: searcher.reader)
    }
  }

  /// Only for a list of stories that ends on its first page. Beside a longer one, comments always have more.
  private func commentsNotice(for request: ParsedSearch, beside found: SearchResult, searcher: Searcher)
    throws -> Notice?
  {
    let storyCount = found.ids.count + found.mutedIds.count
    guard request.scope == .stories, !request.query.impliesComments, request.offset == 0,
      storyCount < request.limit,
      storyCount == 0 || (request.matching == .exact && !request.query.soughtPhrases.isEmpty),
      storyCount * Self.commentsPerStory <= Self.quickCountLimit
    else { return nil }
    var inComments = ParsedSearch(request.query, scope: .comments)
    inComments.limit = Self.quickCountLimit
    inComments.allowsApproximation = request.isTyping
    let isQuick = request.isTyping || storyCount > 0
    let count = try isQuick ? searcher.search(inComments).ids.count : searcher.count(inComments).shown
    guard count >= max(1, storyCount * Self.commentsPerStory) else { return nil }
    return .commentsMatch(
      count: count, isLowerBound: isQuick && count == Self.quickCountLimit, besideStories: storyCount > 0)
  }
}

extension ParsedSearch {
  /// The item that a query of one number may mean.
  fileprivate var numberedItem: Int? { query.clauses.count == 1 ? query.source.wholeNumber : nil }

  fileprivate var hasRoomForStrongerStories: Bool {
    matching == .exact && scope == .stories && order == .popular && query.clauses.contains(where: \.isBare)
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
    found.loosePhrases += added.isEmpty ? [] : loose.loosePhrases
    found.discussedWords = loose.discussedWords.filter { added.contains($0.key) }
    found.meaningTrouble = loose.meaningTrouble
    found.mutedIds.formUnion(loose.mutedIds)
  }
}
