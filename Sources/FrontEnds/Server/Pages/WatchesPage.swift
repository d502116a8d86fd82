import Basics
import Documents
import Services

extension Visit {
  private static let newsPerWatch = 30

  func watchesPage() throws -> View {
    let limit = try pageLength(default: Self.newsPerWatch)
    let watches = try services.watches()
    let scopes = [("", "Stories"), ("comments", "Comments"), ("all", "Stories and comments")]
    let fields: HTML = """
      <input name="name" required maxlength="64" pattern="\\S+" title="One word" placeholder="Name" aria-label="The watch's name" size="10" \
      autocapitalize="none"\(if: arguments.has(.query), " autofocus")><input class="wide" name="q" \
      value="\(arguments.text(of: .query) ?? "")" required placeholder="A query, such as sqlite" \
      aria-label="The watch's query" autocapitalize="none">\
      \(HTML.select("in", label: "What to watch", chosen: arguments.text(of: .scope), scopes))<button class="primary">Add</button>
      """
    let news = try watches.map {
      try services.watchNews(WatchNewsRequest(name: $0.name, limit: limit)).whole()
    }
    let sections = zip(watches, news).map(section)
    let ids = news.flatMap(\.rows).flatMap(\.hits).map(\.entry.item.id)
    let content: HTML = """
      <div class="bar"><h1>Watches</h1>\(takeAlong(ids, titled: "Hacker News watches, \(calendar.today)"))</div>\
      <p class="lead">A watch is a saved search that tells you of each new match once.</p>\
      \(form(to: "/watches/add", style: "line", back: Address("/watches"), fields))\(if: !mayWrite, .readOnlyHint)\
      \(sections)\(if: watches.isEmpty, .emptyState("No watches yet."))
      """
    return View(title: "Watches", section: .watches, content: content)
  }

  private func section(of watch: Watch, news page: Page<WatchNews>) -> HTML {
    let lists = page.rows.map { RowWriter(self, highlighter: $0.highlighter).list($0.hits) }
    let hasNews = page.rows.contains { !$0.hits.isEmpty }
    let hasMore = page.notices.contains(.mayHaveMore(nextOffset: nil))
    let feed = Address("/watch/\(watch.name.percentEncoded()).atom")
    let remove: HTML = """
      <details class="menu"><summary>Remove</summary><div>\
      \(button("Remove \(watch.name)", to: "/watches/remove", ["name": watch.name]))</div></details>
      """
    return """
      <section class="day"><header><h2>\(watch.name) <span>\(watch.query)</span></h2>\
      \(doneButton(for: page.rows.map(CatchupSection.watch), verb: "seen"))</header>\(notices(of: page))\(lists)\
      <div class="facts foot">\(if: !hasNews, "<span>Nothing new.</span>")\(if: hasMore, "<span>More follow once these are seen.</span>")\
      \(HTML.link("All matches", to: watch.searchAddress))\(feedLink(feed))\(if: mayWrite, remove)</div></section>
      """
  }
}

extension Watch {
  var searchAddress: Address {
    Address("/search").with(.query, query).with(.scope, scope.rawValue).with(.searchOrder, "recent")
  }
}
