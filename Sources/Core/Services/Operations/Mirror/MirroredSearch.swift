import Archive
import HackerNews
import Platform
import Search
import SearchText

/// A search in Algolia's manner.
package struct MirrorRequest: Sendable {
  package var query = Query()
  package var scope = SearchScope.all
  /// Newest first, strictly by time. Otherwise stories by points, and then comments, newest first.
  package var isByDate = false
  /// Whether a query that finds nothing is tried with its slips corrected.
  package var correctsSlips = false
  package var offset = 0
  package var limit = 20

  package init() {}
}

package struct MirrorResults: Sendable {
  package let hits: [(item: Item, story: Item?)]
  package let highlighter: Highlighter
  package let count: Int
  /// If not, counting took too long, and there are at least so many.
  package let isCountExact: Bool
  /// The UTC days of the request's period on which the archive may lack matches.
  package let lackingDays: [Day]
}

extension Services {
  private static let countingSeconds = 1.0

  package func mirroredSearch(_ asked: MirrorRequest) throws(ServiceError) -> MirrorResults {
    let today = calendar.inUTC.today
    let (request, reach, hits, lackingDays) = try withoutMutes.withSearcher { searcher in
      var request = asked
      var page = try searcher.page(of: request)
      if page.reach == 0, request.correctsSlips,
        let respelled = try searcher.respelled(ParsedSearch(request.query, scope: request.scope))
      {
        request.query = respelled.request.query
        page = try searcher.page(of: request)
      }
      let reader = searcher.reader
      let items = try page.ids.prefix(request.limit).compactMap(reader.knownItem)
      let hits = try items.map { (item: $0, story: try reader.story(of: $0)) }
      let days = request.query.requiredDays(in: LocalCalendar(now: 0))
      let storyPoints = request.scope == .stories ? request.query.requiredPoints : nil
      return (
        request, page.reach, hits,
        try days.map { try reader.lackingDays(among: $0, storyPoints: storyPoints, today: today) }
      )
    }
    let count = reach > request.offset + request.limit ? try quickCount(of: request) : reach
    return MirrorResults(
      hits: hits, highlighter: Highlighter(request.query), count: max(count ?? 0, reach),
      isCountExact: count != nil, lackingDays: lackingDays ?? [])
  }

  private func quickCount(of request: MirrorRequest) throws(ServiceError) -> Int? {
    let deadline = monotonicSeconds() + Self.countingSeconds
    let isCancelled = options.isCancelled
    let hurried = withoutMutes.with {
      $0.isCancelled = { monotonicSeconds() > deadline || isCancelled?() == true }
    }
    do {
      return try hurried.withSearcher {
        try $0.count(ParsedSearch(request.query, scope: request.scope)).shown
      }
    } catch .cancelled {
      return nil
    }
  }
}

extension Searcher {
  fileprivate func page(of request: MirrorRequest) throws -> MatchPage {
    // One more than is needed tells whether these are all.
    let places = request.offset..<(request.offset + request.limit + 1)
    let search = ParsedSearch(request.query, scope: request.scope)
    return try request.isByDate ? pageByTime(places, of: search) : page(places, of: search)
  }
}
