import Basics
import Documents
import HackerNews
import Platform
import SearchText
import Services

/// The panel beside a search's hits: how its matches are spread, and links that narrow it.
extension Visit {
  private enum Fields {
    static let from = Parameter.days("from")
    static let to = Parameter.days("to")
  }

  static let emptyNarrowing: HTML = "<summary>Narrow</summary><div></div>"
  private static let thresholds = [10, 100, 500]
  private static let kinds: KeyValuePairs<Query.Kind, String> = [
    .story: "Stories", .ask: "Ask HN", .show: "Show HN", .job: "Jobs", .poll: "Polls",
  ]

  /// Counting takes long, so without `count` it is left to a link, which the script follows.
  func narrowing() throws -> HTML {
    let asked = try read(SearchRequest.self)
    guard !asked.isBlank, let editor = QueryEditor(asked, in: self) else { return Self.emptyNarrowing }
    let search = try asked.parsed(in: calendar)
    let isCountable = search.matching == .exact
    let isCounted = isCountable && (arguments.has(.count) || request.searchPass == .narrowing)
    let breakdown = try isCounted ? breakdownInTime(of: search) : nil
    let count = breakdown.map { breakdown -> HTML in "<b>\(breakdown.count.counting("match", "matches"))</b> "
    }
    let countLink: HTML = #"<p class="facts actions">\#(HTML.link("Count", to: address.with(.count)))</p>"#
    let tooMany: HTML = #"<p class="aside">There are too many matches to count quickly.</p>"#
    let points = Self.thresholds.map { ("\($0)+", "points:\($0)..") }
    let kinds = Self.kinds.map { ($1, "type:" + $0.rawValue) }
    return """
      <summary>\(count)<span>Narrow</span></summary><div>\(if: isCountable && breakdown == nil, isCounted ? tooMany : countLink)\
      \(choices("Points", points, as: .points, editor))\
      \(if: search.scope != .comments, choices("Kind", kinds, as: .type, editor))\
      \(breakdown.map { histogram(of: $0.years, editor) })\(breakdown.map { names(in: $0, editor) })\
      \(dateForm(for: search.query))\(otherViews(of: search))</div>
      """
  }

  /// Where the panel's form for dates leads; nil if this request is not from there.
  func addressWithTypedDates() throws -> Address? {
    guard request.query.contains(where: { $0.name == Fields.from.signature.name }),
      let editor = QueryEditor(try SearchRequest(arguments), in: self)
    else { return nil }
    let ends = try [arguments[Fields.from]?.lowerBound, arguments[Fields.to]?.upperBound]
    let ordered = ends.contains(nil) ? ends : ends.compactMap(\.self).sorted()
    let range = ordered.map { $0?.description ?? "" }.joined(separator: "..")
    return editor.address(with: range == ".." ? nil : "date:" + range, as: .time).without(
      Fields.from, Fields.to)
  }

  /// Nil if it takes more than half of a query's time, as the controls are then needed most.
  private func breakdownInTime(of search: ParsedSearch) throws -> Breakdown? {
    let deadline = monotonicSeconds() + options.querySeconds / 2
    let isCancelled = services.options.isCancelled
    let hurried = services.with {
      $0.isCancelled = { monotonicSeconds() > deadline || isCancelled?() == true }
    }
    do {
      return try hurried.breakdown(of: search)
    } catch {
      guard error == .cancelled, monotonicSeconds() > deadline else { throw error }
      return nil
    }
  }

  private func histogram(of years: [(year: Int, count: Int)], _ editor: QueryEditor) -> HTML {
    guard let most = years.map(\.count).max() else { return "" }
    let bars = years.map { year, count -> HTML in
      let link = editor.address(with: "date:\(year)", as: .time)
      return """
        <a href="\(link)"><span>\(year)</span><svg viewBox="0 0 100 1" preserveAspectRatio="none" aria-hidden="true">\
        <rect width="\(max(1, 100 * Double(count) / Double(most)))" height="1"/></svg><span>\(count.grouped)</span></a>
        """
    }
    return #"<h2>Years</h2><div class="counts years">\#(bars)</div>"#
  }

  private func dateForm(for query: Query) -> HTML {
    let days = query.requiredDays(in: calendar) ?? Day.all
    let ends = [("from", "From", days.lowerBound), ("to", "To", days.upperBound)].map {
      name, label, day -> HTML in
      let value = day > .launch && day < calendar.today ? day.description : ""
      return #"<label>\#(label)<input type="date" name="\#(name)" value="\#(value)"></label>"#
    }
    let kept = address.without(.after, .offset, .count, .since, .until).fields.map(HTML.hidden)
    return
      #"<h2>Dates</h2><form class="dates" action="/search">\#(kept)\#(ends)<button>Set the dates</button></form>"#
  }

  /// The one that is chosen leads to none.
  private func choices(
    _ name: String, _ options: [(label: String, filter: String)], as kind: QueryEditor.Kind,
    _ editor: QueryEditor
  ) -> HTML {
    let tabs = options.map { label, filter in
      let isChosen = editor.filter(of: kind) == filter
      return (label, editor.address(with: isChosen ? nil : filter, as: kind), isChosen)
    }
    return "<h2>\(name)</h2>\(HTML.tabs(name + " to narrow by", tabs))"
  }

  private func names(in breakdown: Breakdown, _ editor: QueryEditor) -> HTML {
    func list(_ heading: String, _ rows: [TopRow], filter: String, as kind: QueryEditor.Kind) -> HTML {
      let links = rows.map { row -> HTML in
        let link = editor.address(with: filter + row.name, as: kind)
        return #"<a href="\#(link)"><span>\#(row.name)</span><span>\#(row.count.grouped)</span></a>"#
      }
      return "\(if: !rows.isEmpty, #"<h2>\#(heading)</h2><div class="counts">\#(links)</div>"#)"
    }
    let extent: HTML =
      #"<p class="aside">Sites and authors are those of the newest \#(Breakdown.mostRead.grouped) matches.</p>"#
    return """
      \(list("Sites", breakdown.sites, filter: "site:", as: .site))\
      \(list("Authors", breakdown.authors, filter: "by:", as: .author))\(if: breakdown.isSampled, extent)
      """
  }

  private func otherViews(of search: ParsedSearch) -> HTML {
    let scoped = Address("/trend").with(.query, arguments.text(of: .query)).with(
      .scope, arguments.text(of: .scope))
    let hasTrend = search.scope != .articles && arguments.has(.query)
    return """
      <p class="facts actions">\(if: hasTrend, .link("Trend", to: scoped))\
      \(if: !search.query.soughtPhrases.isEmpty, .link("Answers", to: scoped.without(.scope).at("/answers")))\
      \(if: hasTrend && mayWrite, .link("Watch", to: scoped.at("/watches")))\(feedLink(feedAddress))</p>
      """
  }
}
