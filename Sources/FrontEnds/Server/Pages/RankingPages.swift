import Basics
import Documents
import HTTP
import HackerNews
import Services

/// The site's own lists.
extension Visit {
  private static let mostFrontPages = 31

  func feedRequest(named name: String) throws -> FeedRequest {
    guard Feed(rawValue: name.lowercased()) != nil else {
      throw Refusal(.notFound, Failure.unknown("feed", name, among: Feed.names).description)
    }
    return try taking(name, for: FeedRequest.name.signature).read(FeedRequest.self)
  }

  func feedPage(named name: String) throws -> View {
    let asked = try feedRequest(named: name)
    let feed = asked.feed
    let page = try services.feed(asked)
    let tabs = Feed.allCases.map { ($0.label, address.at("/feed/\($0.rawValue)"), $0 == feed) }
    let along = takeAlong(Self.ids(in: page), titled: "Hacker News: \(feed.label), \(calendar.today)")
    let atom = address.at("/feed/\(feed.rawValue).atom")
    let content: HTML = """
      <h1 class="unseen">\(feed.label)</h1><div class="bar">\(HTML.tabs("Feeds", tabs))\(along)</div>\
      <div id="list">\(notices(of: page))\(page.rows.map(section))\(limitHint(for: page))</div>\
      <p class="facts foot">\(feedLink(atom))</p>
      """
    return View(title: feed.label, section: .feeds, feed: atom, content: content)
  }

  func frontPages() throws -> View {
    let asked = try read(FrontPagesRequest.self)
    let days = asked.days
    guard days.count <= Self.mostFrontPages else {
      throw Refusal(.badRequest, "a page shows up to \(Self.mostFrontPages) front pages")
    }
    let page = try services.frontPages(asked).whole()
    let title = "The front page, \(days.spelled)"
    let content: HTML = """
      <div class="bar"><h1>The front page, by UTC days</h1>\(takeAlong(Self.ids(in: page), titled: title))</div>\
      <div id="list">\(notices(of: page))\(page.rows.map(section))\(limitHint(for: page))</div>
      """
    return View(title: title, section: .days, content: content)
  }

  private static func ids(in page: Page<RankedList>) -> [Int] {
    page.rows.flatMap(\.stories).map(\.entry.item.id)
  }

  private func section(of ranking: RankedList) -> HTML {
    let rows = RowWriter(self).knowing(ranking.stories.map(\.entry))
    let list = rows.list(ranking.stories.map { rows.row($0.entry, rank: $0.rank) })
    switch ranking.source {
    case .frontPage(let day):
      return #"<section class="day"><header>\#(heading(for: day))</header>\#(list)</section>"#
    case .feed(let feed, let storedAt):
      let empty = ranking.stories.isEmpty ? HTML.emptyState("This feed lists nothing.") : nil
      let refresh = fetchButton(for: feed == .active ? .syncActiveFeed : .sync, label: "Refresh")
      let age: HTML = "<p>As it was \((calendar.now - storedAt).asAge).</p>"
      return
        #"<section class="day"><header class="age">\#(age)\#(refresh)</header>\#(list)\#(empty)</section>"#
    }
  }
}

extension Feed {
  fileprivate var label: String { self == .job ? "Jobs" : rawValue.capitalizedFirst }
}
