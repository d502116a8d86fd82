import Basics
import Documents
import HTTP
import HackerNews
import Services

/// The site's own lists.
extension Visit {
  private static let mostFrontPages = 31

  func feedPage(named name: String) throws -> View {
    guard let feed = Feed(rawValue: name.lowercased()) else {
      throw Refusal(.notFound, Failure.unknown("feed", name, among: Feed.names).description)
    }
    let page = try services.feed(try taking(name, for: FeedRequest.name.signature).read(FeedRequest.self))
    let tabs = Feed.allCases.map { ($0.label, address.at("/feed/\($0.rawValue)"), $0 == feed) }
    let content: HTML = """
      <h1 class="unseen">\(feed.label)</h1><div class="bar">\(HTML.tabs("Feeds", tabs))</div>\
      \(notices(of: page))\(page.rows.map(section))\(limitHint(for: page))
      """
    return View(title: feed.label, section: .feeds, content: content)
  }

  func frontPages() throws -> View {
    let asked = try read(FrontPagesRequest.self)
    let days = asked.days
    guard days.count <= Self.mostFrontPages else {
      throw Refusal(.badRequest, "a page shows up to \(Self.mostFrontPages) front pages")
    }
    let page = try services.frontPages(asked).whole()
    let content: HTML =
      "<h1>The front page, by UTC days</h1>\(notices(of: page))\(page.rows.map(section))\(limitHint(for: page))"
    return View(title: "The front page, \(days.spelled)", section: .days, content: content)
  }

  private func section(of ranking: RankedList) -> HTML {
    let rows = RowWriter(self)
    let list = rows.list(ranking.stories.map { rows.row($0.entry, rank: $0.rank) })
    switch ranking.source {
    case .frontPage(let day):
      return #"<section class="day"><header>\#(heading(for: day))</header>\#(list)</section>"#
    case .feed(_, let storedAt):
      let empty = ranking.stories.isEmpty ? HTML.emptyState("This feed lists nothing.") : nil
      return #"<p class="aside">As it was \#((calendar.now - storedAt).asAge).</p>\#(list)\#(empty)"#
    }
  }
}

extension Feed {
  fileprivate var label: String { self == .job ? "Jobs" : rawValue.capitalizedFirst }
}
