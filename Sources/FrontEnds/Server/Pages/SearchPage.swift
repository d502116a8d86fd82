import Basics
import Documents
import HTTP
import HackerNews
import SearchText
import Services

/// What the page's script asks for at a keystroke: first the matches alone, and if those are few or provisional,
/// the whole answer. Once typing pauses, it asks for the ways to narrow it.
enum SearchPass: String {
  case exact, helpful, narrowing
}

extension Request {
  var searchPass: SearchPass? { headers["x-search-pass"].flatMap(SearchPass.init) }
}

extension Visit {
  func search() throws -> Response {
    var visit = self
    // In the page's menu, a loose search is one of the orders.
    if arguments.text(of: .searchOrder) == "loose" {
      visit.address = address.without(.searchOrder, .exact, .count).with(.loose)
      visit.arguments = Arguments(page: visit.address.fields, calendar: calendar)
    }
    if let dated = try visit.addressWithTypedDates() { return .redirect(to: dated.description) }
    let page = try visit.searchPage()
    let response = request.searchPass == nil ? visit.response(page) : Response(page.status, html: page.main)
    return response.with("Vary", "X-Search-Pass")
  }

  private func searchPage() throws -> View {
    let text = arguments.text(of: .query) ?? ""
    var status = Response.Status.ok
    var (results, narrowing): (HTML, HTML) = ("", Self.emptyNarrowing)
    do {
      if request.searchPass != .narrowing { results = try self.results() }
      if request.searchPass == nil || request.searchPass == .narrowing { narrowing = try self.narrowing() }
    } catch {
      status = .badRequest
      let notice = try mistake(in: error)
      results = #"<div id="results">\#(notice)</div>"#
    }
    return View(
      title: text.trimmed.nonEmpty ?? "Search", feed: text.isEmpty ? nil : feedAddress, query: text,
      status: status,
      content: """
        <h1 class="unseen">Search</h1><div class="searching">\(searchOptions)\
        <details id="narrowing"\(if: arguments.has(.count), " open")>\(narrowing)</details>\
        <details class="menu syntax"><summary>Syntax</summary><div>\(Self.examples)</div></details>\(results)</div>
        """)
  }

  var feedAddress: Address {
    address.at("/search.atom").without(.prefix, .offset, .after, .searchOrder, .count)
  }

  private func results() throws -> HTML {
    var asked = try read(SearchRequest.self)
    guard !asked.isBlank else {
      return #"<div id="results"><h2>What you can type</h2>\#(Self.examples)</div>"#
    }
    asked.limit = try pageLength(default: asked.limit)
    if asked.stage == .unfinished { asked.stage = .typing }
    let isQuick = request.searchPass == .exact
    var search = try asked.parsed(in: calendar)
    if !isQuick { search.allowsApproximation = false }
    let found = try hits(for: search)
    var page = try found.page.whole()
    let isProvisional =
      page.notices.contains(.approximateHits) || (isQuick && Services.mayFindBetterHits(for: search))
    page.notices.removeAll { $0 == .approximateHits }
    let hasMoreHelp = isQuick && Services.hasMoreHelp(for: search, hitCount: page.rows.count)
    let along = takeAlong(page.rows.map(\.entry.item.id), titled: "Search: " + asked.text.trimmed)
    let lists = try hitLists(page.rows, of: found)
    return """
      <div id="results"\(if: hasMoreHelp, " data-has-more-help")\(if: isProvisional, " data-is-provisional")>\
      <div class="bar">\(QueryEditor(asked, in: self)?.chips)\(along)</div>\
      <div id="list">\(notices(of: page))\(lists)\(moreLink(after: page, of: found))</div></div>
      """
  }

  private func hits(for search: ParsedSearch) throws -> SearchResults {
    if arguments.has(.after) { return try services.search(search, after: shownHits) }
    if request.searchPass == .exact { return try services.search(search) }
    return try services.searchHelpfully(search, bends: !arguments.has(.exact))
  }

  private func hitLists(_ hits: [Hit], of found: SearchResults) throws -> HTML {
    let rows = RowWriter(self, highlighter: found.highlighter)
    let loose = hits.filter(\.isUnasked)
    let heading: HTML =
      "<header><h2>Loose matches <span>other spellings, or other or fewer words</span></h2></header>"
    let exact = try rows.longList(hits.filter { !$0.isUnasked })
    return """
      \(exact)\
      \(if: !loose.isEmpty, #"<section class="day">\#(heading)\#(rows.list(loose))</section>"#)
      """
  }

  private func moreLink(after page: Page<Hit>, of found: SearchResults) -> HTML? {
    for case .mayHaveMore in page.notices {
      var next = address(after: page).without(.count)
      for case .respelled(_, let shown) in page.notices { next = next.with(.query, shown) }
      return .more("More results", at: next)
    }
    guard page.notices.contains(.moreLooseHits) else { return nil }
    let loose = address.without(.searchOrder, .count).with(.loose)
    return #"<p class="aside">\#(HTML.link("All loose matches", to: loose))</p>"#
  }

  private var searchOptions: HTML {
    let scopes = [
      ("", "Stories"), ("comments", "Comments"), ("all", "Stories and comments"),
      ("articles", "Saved articles"),
    ]
    let orders = [
      ("", "Default"), ("popular", "Popular"), ("recent", "Newest"), ("oldest", "Oldest"),
      ("relevance", "Relevant"), ("comments", "Most discussed"), ("loose", "Loose fit"),
    ]
    var periods = Period.recent
    if let since = arguments.text(of: .since)?.lowercased(), !periods.contains(where: { $0.0 == since }) {
      periods.append((since, "From \(since)"))
    }
    let labels = ["until": "Until", "min_points": "Points from", "limit": "At most"]
    let switches = [
      "exact": "Exact only", "no_mute": "With muted", "removed": "With deleted", "full": "Whole texts",
    ]
    let others = address.fields.compactMap { name, value -> HTML? in
      guard let label = labels[name].map({ "\($0) \(value)" }) ?? switches[name] else { return nil }
      return
        #"<label class="check"><input type="checkbox" form="search" name="\#(name)" value="\#(value)" checked>\#(label)</label>"#
    }
    let order = arguments.has(.loose) ? "loose" : (try? arguments[.searchOrder])?.rawValue
    return """
      <div class="line options">\(HTML.select("in", label: "What to search", form: "search", chosen: arguments.text(of: .scope), scopes))\
      \(HTML.select("sort", label: "Order", form: "search", chosen: order, orders))\
      \(HTML.select("since", label: "Period", form: "search", chosen: arguments.text(of: .since), periods.map { ($0.since, $0.label) }))\(others)\
      <noscript><button form="search">Search</button></noscript></div>
      """
  }

  private static let examples: HTML = {
    let rows = QueryGuide.examples.map { query, meaning -> HTML in
      #"<dt><a href="\#(Address("/search").with(.query, query))"><code>\#(query)</code></a></dt><dd>\#(meaning)</dd>"#
    }
    return #"<dl class="table">\#(rows)</dl>"#
  }()
}
