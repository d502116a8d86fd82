import Basics
import HTTP
import HackerNews
import Services

extension AtomFeed.Entry {
  fileprivate init(_ match: LatestMatch) { self.init(item: match.item, story: match.story, time: match.time) }
}

/// Chooses the entries of each feed.
extension Visit {
  private static let feedLength = 50
  private static let dayFeedLength = 100
  private static let longestFeed = 1000

  func atom(_ route: FeedRoute) throws -> Response {
    let feed =
      switch route {
      case .search: try searchFeed()
      case .day: try dayFeed()
      case .bookmarks: try bookmarksFeed()
      case .catchup: try catchupFeed()
      case .replies: try repliesFeed()
      case .siteFeed(let name): try siteFeed(named: name)
      case .watch(let name): try watchFeed(named: name)
      }
    return Response(html: try xml(of: feed), type: "application/atom+xml")
  }

  private func searchFeed() throws -> AtomFeed {
    var search = try read(SearchRequest.self)
    guard !search.isBlank else {
      throw Refusal(.badRequest, "the feed needs a query, as in /search.atom?q=sqlite")
    }
    if !search.isLoose, search.order == nil { search.order = .recent }
    return try feed(of: search, title: "Search: " + search.text, page: address.at("/search"))
  }

  /// Its newest matches, whatever has been reported: a feed reader keeps its own marks.
  private func watchFeed(named name: String) throws -> AtomFeed {
    guard let watch = try services.watches().first(where: { $0.name == name }) else {
      throw Refusal(.notFound, "there is no watch '\(name)'")
    }
    var search = SearchRequest(text: watch.query)
    search.scope = watch.scope
    search.order = .recent
    return try feed(of: search, title: "Watch \(watch.name): \(watch.query)", page: watch.searchAddress)
  }

  private func dayFeed() throws -> AtomFeed {
    var listing = try read(DayRequest.self)
    listing.span = .endless(from: nil)
    listing.order = .time
    listing.limit = try feedLimit(default: Self.dayFeedLength)
    let stories = try services.latestStories(of: listing)
    let bar = listing.minPoints.flatMap { $0 > 0 ? " with \($0) points or more" : nil } ?? ""
    return AtomFeed(
      title: "Hacker News stories" + bar, page: address.at("/"), entries: stories.map(AtomFeed.Entry.init))
  }

  private func bookmarksFeed() throws -> AtomFeed {
    var asked = try read(BookmarksRequest.self)
    asked.limit = try feedLimit()
    let saved = try services.bookmarks(asked).rows
    return AtomFeed(
      title: "Hacker News bookmarks", page: address.at("/bookmarks"),
      entries: saved.map {
        AtomFeed.Entry(item: $0.entry.item, story: $0.story, time: $0.bookmark.created, bookmark: $0.bookmark)
      })
  }

  private func catchupFeed() throws -> AtomFeed {
    var asked = try read(CatchupRequest.self)
    asked.limit = try feedLimit(default: Self.dayFeedLength)
    let items = try services.catchup(asked).whole().rows.flatMap(\.entries).map(\.item)
    return AtomFeed(
      title: "Hacker News catch-up", page: address.at("/catchup"), entries: try entries(of: items))
  }

  private func repliesFeed() throws -> AtomFeed {
    let replies = try services.replies(limit: try feedLimit())
    return AtomFeed(title: "Replies to you", page: Address("/catchup"), entries: try entries(of: replies))
  }

  private func siteFeed(named name: String) throws -> AtomFeed {
    var asked = try feedRequest(named: name)
    asked.filter.limit = try feedLimit()
    let stories = try services.feed(asked).rows.flatMap(\.stories).map(\.entry.item)
    let kind = asked.feed.rawValue
    return AtomFeed(
      title: "Hacker News: " + kind, page: address.at("/feed/" + kind), entries: try entries(of: stories))
  }

  /// Each item once, dated by its posting.
  private func entries(of items: [Item]) throws -> [AtomFeed.Entry] {
    var ids: Set<Int> = []
    return try items.filter { ids.insert($0.id).inserted }.map { item in
      AtomFeed.Entry(
        item: item, story: item.story == nil ? nil : try services.story(of: item), time: item.time ?? 0)
    }
  }

  private func feedLimit(default standard: Int = feedLength) throws -> Int {
    try pageLength(default: standard, atMost: Self.longestFeed)
  }

  private func feed(of given: SearchRequest, title: String, page: Address) throws -> AtomFeed {
    var search = given
    search.limit = try feedLimit()
    let matches = try services.latestMatches(of: try search.parsed(in: calendar))
    return AtomFeed(title: title, page: page, entries: matches.map(AtomFeed.Entry.init))
  }
}
