import Archive
import Basics
import HackerNews
import Platform
import SearchText

/// A search in Algolia's manner.
package struct MirrorRequest: Sendable {
  package var query = Query()
  package var scope = SearchRequest.Scope.all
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
    let (request, ids, hits, lackingDays) = try withoutMutes.withSearcher { searcher in
      var request = asked
      // One more than is needed tells whether these are all.
      let wanted = request.offset + request.limit + 1
      var ids = try searcher.first(wanted, of: request)
      if ids.isEmpty, request.correctsSlips,
        let respelled = try searcher.respelled(SearchRequest(request.query, scope: request.scope))
      {
        request.query = respelled.request.query
        ids = try searcher.first(wanted, of: request)
      }
      let reader = searcher.reader
      let items = try ids.dropFirst(request.offset).prefix(request.limit).compactMap(reader.knownItem)
      let hits = try items.map { (item: $0, story: try reader.story(of: $0)) }
      let days = request.query.requiredDays
      let storyPoints = request.scope == .stories ? request.query.requiredPoints : nil
      return (
        request, ids, hits,
        try days.map { try reader.lackingDays(among: $0, storyPoints: storyPoints, today: today) }
      )
    }
    let count = ids.count > request.offset + request.limit ? try quickCount(of: request) : ids.count
    return MirrorResults(
      hits: hits, highlighter: Highlighter(request.query), count: max(count ?? 0, ids.count),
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
        try $0.count(SearchRequest(request.query, scope: request.scope)).shown
      }
    } catch .cancelled {
      return nil
    }
  }
}

extension Searcher {
  /// A few more than the limit are looked at, so that an item with a stray time does not set the bar.
  private static let strayAllowance = 20

  fileprivate func first(_ limit: Int, of request: MirrorRequest) throws -> [Int] {
    if request.isByDate { return try latest(limit, matching: request.query, in: request.scope) }
    let stories = request.scope == .comments ? [] : try ids(request.query, .stories, .popular, limit: limit)
    guard request.scope != .stories, stories.count < limit else { return stories }
    return try stories + ids(request.query, .comments, .recent, limit: limit - stories.count)
  }

  /// The index is in the order of ids, and times run backwards now and then. A client that pages by time would
  /// lose items by that, so the highest ids only set a bar, and all that is as late as the bar is sorted.
  private func latest(_ limit: Int, matching query: Query, in scope: SearchRequest.Scope) throws -> [Int] {
    var times: [Int: Int] = [:]
    func sorted(_ ids: [Int]) throws -> [(time: Int, id: Int)] {
      for id in ids where times[id] == nil { times[id] = try reader.time(of: id) ?? 0 }
      return ids.map { (time: times[$0] ?? 0, id: $0) }.sorted(by: >)
    }
    var matches = try sorted(ids(query, scope, .recent, limit: limit + Self.strayAllowance))
    if matches.count == limit + Self.strayAllowance, case let bar = matches[limit - 1].time, bar > 0 {
      var late = query
      late.require(.time(bar...Item.validTimes.upperBound))
      matches = try sorted(ids(late, scope, .recent, limit: .max))
    }
    return matches.prefix(limit).map(\.id)
  }

  private func ids(_ query: Query, _ scope: SearchRequest.Scope, _ order: SearchRequest.Order, limit: Int)
    throws
    -> [Int]
  {
    var request = SearchRequest(query, scope: scope, order: order)
    request.limit = limit
    return try search(request).ids
  }
}
