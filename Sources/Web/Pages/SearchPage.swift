import Basics
import HTTP
import HackerNews
import SearchText
import Services

/// What the page's script asks for at a keystroke: first the matches alone, and if those are few or approximate,
/// the whole answer.
enum SearchPass: String {
  case exact, helpful
}

extension Request {
  var searchPass: SearchPass? { headers["x-search-pass"].flatMap(SearchPass.init) }
}

extension Visit {
  /// The most rows that a page lists, where the user can ask for more.
  static let longestList = 5000

  func search() throws -> Response {
    var visit = self
    // In the page's menu, a loose search is one of the orders.
    if parameters["sort"] == "loose" {
      visit.address = address.without("sort", "exact", "count").with("loose", "1")
    }
    let page = try visit.searchPage()
    let response = request.searchPass == nil ? visit.response(page) : Response(page.status, html: page.main)
    return response.with("Vary", "X-Search-Pass")
  }

  private func searchPage() throws -> View {
    let text = parameters["q"] ?? ""
    var status = Response.Status.ok
    let results: HTML
    do {
      results = try self.results(for: text)
    } catch  where ServiceError(error, at: services.location).kind == .invalidRequest {
      status = .badRequest
      results = #"<div id="results">\#(HTML.notice("\("\(error)".asSentence)"))</div>"#
    }
    return View(
      title: text.trimmed.nonEmpty ?? "Search", feed: text.isEmpty ? nil : feedAddress, query: text,
      status: status,
      content: #"<h1 class="unseen">Search</h1>\#(searchOptions)\#(results)"#)
  }

  private var feedAddress: Address {
    address.at("/search.atom").without("prefix", "offset", "after", "sort", "count")
  }

  private func results(for text: String) throws -> HTML {
    var form = try SearchForm(text: text, parameters, calendar: calendar)
    guard !form.isBlank else { return #"<div id="results">\#(Self.searchHelp)</div>"# }
    form.limit = try parameters.limit(default: form.limit, atMost: Self.longestList)
    if form.progress == .unfinished { form.progress = .typing }
    let isQuick = request.searchPass == .exact
    var search = try form.request(calendar: calendar)
    if !isQuick { search.allowsApproximation = false }
    let found = try hits(for: search)
    var page = try found.page.whole()
    let isApproximate = page.notices.contains(.approximateHits)
    page.notices.removeAll { $0 == .approximateHits }
    let hasMoreHelp = isQuick && Services.hasMoreHelp(for: search, hitCount: page.rows.count)
    let count = parameters.has("--count") ? try services.count(search).rows.first : nil
    return """
      <div id="results"\(if: hasMoreHelp, " data-has-more-help")\(if: isApproximate, " data-is-approximate")>\
      \(if: !page.rows.isEmpty, resultActions(count: count, for: search))\
      <div id="list">\(notices(of: page))\(try hitLists(page.rows, of: found))\(moreLink(after: page, of: found))</div></div>
      """
  }

  private func hits(for search: SearchRequest) throws -> SearchResults {
    if parameters["after"] != nil { return try services.search(search, after: shownHits) }
    if request.searchPass == .exact { return try services.search(search) }
    return try services.searchHelpfully(search, bends: !parameters.has("--exact"))
  }

  private func hitLists(_ hits: [Hit], of found: SearchResults) throws -> HTML {
    let rows = Rows(self, highlighter: found.highlighter)
    guard found.request.matching == .exact else { return try rows.longList(hits) }
    let loose = hits.filter { $0.match == .loose }
    let heading: HTML =
      "<header><h2>Loose matches <span>other spellings, or other or fewer words</span></h2></header>"
    return """
      \(try rows.longList(hits.filter { $0.match != .loose }))\
      \(if: !loose.isEmpty, #"<section class="day">\#(heading)\#(rows.list(loose))</section>"#)
      """
  }

  private func moreLink(after page: Page<Hit>, of found: SearchResults) -> HTML? {
    for case .mayHaveMore in page.notices {
      var next = address(after: page).without("count")
      for case .respelled(_, let shown) in page.notices { next = next.with("q", shown) }
      return .more("More results", at: next)
    }
    guard page.notices.contains(.moreLooseHits) else { return nil }
    let loose = address.without("sort", "count").with("loose", "1")
    return #"<p class="aside">\#(HTML.link("All loose matches", to: loose))</p>"#
  }

  private func resultActions(count: Int?, for search: SearchRequest) -> HTML {
    let scoped = Address("/trend", ["q": parameters["q"], "in": parameters["in"]])
    let counted: HTML =
      count.map { "<b>\($0.counting("match", "matches"))</b>" }
      ?? .link("Count", to: address.with("count", "1"))
    let hasTrend = search.scope != .articles && parameters["q"] != nil
    return """
      <p class="facts actions">\(if: search.matching == .exact, counted)\(if: hasTrend, .link("Trend", to: scoped))\
      \(if: hasTrend && mayWrite, .link("Watch", to: scoped.at("/watches")))\(feedLink(feedAddress))</p>
      """
  }

  private var searchOptions: HTML {
    let scopes = [
      ("", "Stories"), ("comments", "Comments"), ("all", "Stories and comments"),
      ("articles", "Saved articles"),
    ]
    let orders = [
      ("", "Default sort"), ("popular", "Popular"), ("recent", "Newest"), ("oldest", "Oldest"),
      ("relevance", "Relevant"),
      ("comments", "Most discussed"), ("loose", "Loose fit"),
    ]
    var periods = [
      ("", "All time"), ("1d", "Today"), ("1w", "Past week"), ("1m", "Past month"), ("1y", "Past year"),
    ]
    if let since = parameters["since"]?.lowercased(), !periods.contains(where: { $0.0 == since }) {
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
    let order = parameters.has("--loose") ? "loose" : parameters["sort"]
    return """
      <div class="line options">\(HTML.select("in", label: "What to search", form: "search", chosen: parameters["in"], scopes))\
      \(HTML.select("sort", label: "Order", form: "search", chosen: order, orders))\
      \(HTML.select("since", label: "Period", form: "search", chosen: parameters["since"], periods))\(others)\
      <noscript><button form="search">Search</button></noscript></div>
      """
  }

  private static var searchHelp: HTML {
    let examples = [
      ("rust async", "All of the words, in any case"), ("\"type system\"", "A phrase"),
      ("rust -game", "Without a word"),
      ("sqlite OR postgres", "Either"), ("by:pg", "By a member"), ("site:github.com", "From a site"),
      ("type:show points:300..", "Show HN with 300 points or more"),
      ("date:2024-05", "From a year, a month or a day"),
      ("thread:\"who is hiring\" remote", "Comments under such a title"),
      ("is:bookmarked", "Also is:read and is:unread"),
    ]
    let rows = examples.map { query, meaning -> HTML in
      #"<dt><a href="\#(Address("/search", ["q": query]))"><code>\#(query)</code></a></dt><dd>\#(meaning)</dd>"#
    }
    return #"<h2>What you can type</h2><dl class="table">\#(rows)</dl>"#
  }
}
