import Basics
import HTTP
import HackerNews
import SearchText
import Services

struct AtomFeed {
  struct Entry {
    let item: Item
    var story: Item?
    /// When it joined the feed, if that is not when it was posted.
    var time: Int?
    var bookmark: Bookmark?
  }

  let title: String
  /// The page that lists the same.
  let page: Address
  /// Newest first.
  let entries: [Entry]
}

extension Visit {
  private static let feedLength = 50
  /// A story that reaches a threshold late has to be in the feed still.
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
    let stories = try services.days(listing).whole().rows.flatMap(\.stories)
    let bar = listing.minPoints.flatMap { $0 > 0 ? " with \($0) points or more" : nil } ?? ""
    return AtomFeed(
      title: "Hacker News stories" + bar, page: address.at("/"),
      entries: stories.map { AtomFeed.Entry(item: $0.item) })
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
    let hits = try services.search(try form.request(calendar: calendar)).page.whole().rows
    let entries = hits.map { AtomFeed.Entry(item: $0.entry.item, story: $0.story) }
    return AtomFeed(
      title: title, page: page,
      entries: entries.sorted { ($0.item.time ?? 0, $0.item.id) > ($1.item.time ?? 0, $1.item.id) })
  }

  private func xml(of feed: AtomFeed) -> HTML {
    let updated = feed.entries.compactMap { $0.time ?? $0.item.time }.max() ?? Day.launch.utcStart
    return """
      <?xml version="1.0" encoding="utf-8"?>
      <feed xmlns="http://www.w3.org/2005/Atom">
      <id>\(origin)\(address)</id>
      <title>\(feed.title)</title>
      <updated>\(Timestamp.iso(updated))</updated>
      <link rel="self" href="\(forFeedReader(address))"/>
      <link rel="alternate" type="text/html" href="\(origin)\(feed.page)"/>
      <generator>hnarchive</generator>
      \(feed.entries.map(xml))</feed>
      """
  }

  private func xml(of entry: AtomFeed.Entry) -> HTML {
    let item = entry.item
    let thread = origin + Address.item(item.id).description
    let posted = item.time ?? entry.time ?? Day.launch.utcStart
    let facts = [item.score?.counting("point"), item.site, entry.bookmark?.note].compactMap {
      $0.map { $0 + " · " }
    }
    let threadLabel = item.isComment ? "in its thread" : item.commentCount.counting("comment")
    let content: HTML = """
      \(Prose(keepsLinksLocal: false).html(ofMarkup: item.text))<p>\(facts.joined())<a href="\(thread)">\(threadLabel)</a> · \
      <a href="\(item.discussionURL)">on Hacker News</a></p>
      """
    let tags = (entry.bookmark?.tags ?? []).map { tag -> HTML in #"<category term="\#(tag)"/>"# }
    return """
      <entry><id>\(item.discussionURL)</id><title>\(item.name(in: entry.story))</title>\
      <link href="\(item.url.flatMap(WebAddress.init)?.text ?? thread)"/>\
      <link rel="replies" type="text/html" href="\(thread)"/>\
      <author><name>\(item.by ?? "unknown")</name></author><published>\(Timestamp.iso(posted))</published>\
      <updated>\(Timestamp.iso(entry.time ?? posted))</updated>\(tags)\
      <content type="html">\(String(bytes: content.bytes))</content></entry>

      """
  }
}
