import Archive
import HackerNews
import Platform
import Search
import SearchText

/// A search in Algolia's manner.
package struct MirrorRequest: Sendable {
  /// The words to look for. Each later choice is for when the one before finds nothing.
  package var wordChoices: [[Query.Clause]] = [[]]
  package var filters: [Query.Clause] = []
  /// Whether poll options are searched, and nothing else.
  package var wantsPollOptions = false
  package var scope = SearchScope.all
  /// Newest first, strictly by time. Otherwise stories by points, and then comments, newest first.
  package var isByDate = false
  /// If it is set, a query that finds nothing is tried with slips corrected, in words of so many letters or more.
  package var shortestSlip: Int?
  package var offset = 0
  package var limit = 20
  /// The choice that is being tried, with the filters.
  fileprivate var query = Query()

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
      let (request, page) = try searcher.firstFruitful(of: asked)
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
    let count =
      reach > request.offset + request.limit && !request.wantsPollOptions
      ? try quickCount(of: request) : reach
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
  fileprivate typealias Matches = (ids: [Int], reach: Int)

  /// The first choice of words that finds anything, or else the last.
  fileprivate func firstFruitful(of asked: MirrorRequest) throws -> (MirrorRequest, Matches) {
    var request = asked
    var page: Matches = ([], 0)
    for words in asked.wordChoices where page.reach == 0 {
      request.query = Query(clauses: words + asked.filters)
      page = try self.page(of: request)
      guard page.reach == 0, let corrected = try corrected(request) else { continue }
      request.query = corrected
      page = try self.page(of: request)
    }
    return (request, page)
  }

  private func corrected(_ request: MirrorRequest) throws -> Query? {
    guard let shortest = request.shortestSlip,
      let query = try respelled(ParsedSearch(request.query, scope: request.scope))?.request.query
    else { return nil }
    let slips = Set(request.query.soughtPhrases.flatMap(\.words)).subtracting(
      query.soughtPhrases.flatMap(\.words))
    return slips.allSatisfy { $0.count >= shortest } ? query : nil
  }

  private func page(of request: MirrorRequest) throws -> Matches {
    guard !request.wantsPollOptions else {
      let rank = { (option: Item) in (request.isByDate ? option.time ?? 0 : option.points, option.id) }
      let ids = try pollOptions(matching: request.query).sorted { rank($0) > rank($1) }.map(\.id)
      return (Array(ids.dropFirst(request.offset)), ids.count)
    }
    // One more than is needed tells whether these are all.
    let places = request.offset..<(request.offset + request.limit + 1)
    let search = ParsedSearch(request.query, scope: request.scope)
    let found = try request.isByDate ? pageByTime(places, of: search) : page(places, of: search)
    return (found.ids, found.reach)
  }
}
