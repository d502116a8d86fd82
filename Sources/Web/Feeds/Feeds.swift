import HTTP
import SearchText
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
      case .watch(let name): try watchFeed(named: name)
      }
    return Response(html: xml(of: feed), type: "application/atom+xml")
  }

  private func searchFeed() throws -> AtomFeed {
    var form = try SearchForm(text: parameters["q"] ?? "", parameters, calendar: calendar)
    guard !form.isBlank else {
      throw Refusal(.badRequest, "the feed needs a query, as in /search.atom?q=sqlite")
    }
    if !form.isLoose, form.order == nil { form.order = .recent }
    return try feed(of: form, title: "Search: " + form.text, page: address.at("/search"))
  }

  /// Its newest matches, whatever has been reported: a feed reader keeps its own marks.
  private func watchFeed(named name: String) throws -> AtomFeed {
    guard let watch = try services.watches().first(where: { $0.name == name }) else {
      throw Refusal(.notFound, "there is no watch '\(name)'")
    }
    var form = SearchForm(text: watch.query)
    form.scope = watch.scope
    form.order = .recent
    return try feed(of: form, title: "Watch \(watch.name): \(watch.query)", page: watch.searchAddress)
  }

  private func dayFeed() throws -> AtomFeed {
    var listing = try DayRequest(.endless(from: nil), parameters)
    listing.order = .time
    listing.limit = try feedLimit(default: Self.dayFeedLength)
    let stories = try services.latestStories(of: listing)
    let bar = listing.minPoints.flatMap { $0 > 0 ? " with \($0) points or more" : nil } ?? ""
    return AtomFeed(
      title: "Hacker News stories" + bar, page: address.at("/"),
      entries: stories.map(AtomFeed.Entry.init))
  }

  private func bookmarksFeed() throws -> AtomFeed {
    let saved = try services.bookmarks(matching: try bookmarkQuery(), limit: try feedLimit()).rows
    return AtomFeed(
      title: "Hacker News bookmarks", page: address.at("/bookmarks"),
      entries: saved.map {
        AtomFeed.Entry(item: $0.entry.item, story: $0.story, time: $0.bookmark.created, bookmark: $0.bookmark)
      })
  }

  private func feedLimit(default standard: Int = feedLength) throws -> Int {
    try parameters.limit(default: standard, atMost: Self.longestFeed)
  }

  private func feed(of given: SearchForm, title: String, page: Address) throws -> AtomFeed {
    var form = given
    form.limit = try feedLimit()
    let matches = try services.latestMatches(of: try form.request(calendar: calendar))
    return AtomFeed(title: title, page: page, entries: matches.map(AtomFeed.Entry.init))
  }
}
