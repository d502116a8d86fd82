import Basics
import Documents
import HackerNews
import Services

extension Visit {
  private static let catchupLength = 300

  func catchupPage() throws -> View {
    var request = try read(CatchupRequest.self)
    request.limit = try pageLength(default: Self.catchupLength)
    let page = try services.catchup(request).whole()
    let bar = request.minPoints(under: services.settings)
    let tabs = (DayRequest.thresholds.dropFirst() + [bar]).uniqued.sorted().map {
      ("\($0)+", address.with(.minPoints, String($0)), $0 == bar)
    }
    let hasMore = page.notices.contains(.mayHaveMore(nextOffset: nil))
    let done = doneButton(for: page.rows, verb: "read")
    let ids = page.rows.flatMap(\.entries).map(\.item.id)
    let feed = address.at("/catchup.atom")
    let replies =
      #"<a href="\#(forFeedReader(Address("/replies.atom")))">Atom feed of replies to you</a>"# as HTML
    let content: HTML = """
      <div class="bar"><h1>Catch-up <span><span id="unread-count">\(ids.count.grouped)</span>\(if: hasMore, "+")<span class="wide-only"> unread</span></span></h1>\
      \(HTML.tabs("Points", tabs))\(takeAlong(ids, titled: "Hacker News catch-up, \(calendar.today)"))</div>\
      <div id="list">\(notices(of: page))\(page.rows.filter { $0.count > 0 }.map(section))\
      \(done.map { HTML.notice(hasMore ? "More follow once these are read." : "That is all.", action: $0) })</div>\
      <p class="facts foot">\(feedLink(feed))\(if: !services.settings[.username].isEmpty, replies)</p>
      """
    return View(title: "Catch-up", section: .catchup, feed: feed, content: content)
  }

  /// Marks just what the page lists, whatever a sync has added since.
  func doneButton(for sections: [CatchupSection], verb: String) -> HTML? {
    var receipt = CatchupReceipt()
    for section in sections { receipt.add(section) }
    guard receipt.count > 0 else { return nil }
    let label = receipt.count == 1 ? "Mark it as \(verb)" : "Mark these \(receipt.count.grouped) as \(verb)"
    return form(to: "/catchup/done", #"\#(sections.receiptFields)<button data-key="M">\#(label)</button>"#)
  }

  private func section(_ section: CatchupSection) -> HTML {
    var rows = RowWriter(self)
    var heading: HTML = "<h2>\(section.heading)</h2>"
    let list: HTML
    switch section {
    case .stories(let listed):
      rows.showsDates = false
      heading = self.heading(for: listed.day) + markButton(for: listed)
      list = rows.list(listed.stories)
    case .grownThreads(let threads):
      list = rows.list(
        threads.map { thread in
          let label = thread.newComments.count.counting("new comment")
          let link = HTML.link(label, to: .item(thread.saved.bookmark.id).with(.new))
          return rows.row(
            thread.saved.entry, story: thread.saved.story, below: #"<p class="facts">\#(link)</p>"#)
        })
    case .replies(let hits): list = rows.list(hits)
    case .watch(let news):
      let rows = RowWriter(self, highlighter: news.highlighter)
      let hasComments = news.hits.contains(where: \.entry.item.isComment)
      list = hasComments ? "\(news.hits.byThread.map(rows.thread))" : rows.list(news.hits)
    }
    return #"<section class="day"><header>\#(heading)</header>\#(list)</section>"#
  }
}
