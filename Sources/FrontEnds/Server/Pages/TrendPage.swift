import Basics
import Documents
import HTTP
import HackerNews
import SearchText
import Services

extension Visit {
  /// Each point is a link in two charts and a table.
  private static let mostTrendPoints = 5000
  private static let chartWidths = (wide: 760.0, narrow: 350.0)

  func trend() throws -> Response {
    let queries = try arguments[Parameter.query.repeated] ?? []
    guard !queries.isEmpty else { return response(trendPage(queries: [], result: "")) }
    do {
      return try trend(of: queries)
    } catch {
      var page = trendPage(queries: queries, result: try mistake(in: error))
      page.status = .badRequest
      return response(page)
    }
  }

  private func trend(of queries: [String]) throws -> Response {
    var request = try read(TrendRequest.self)
    let format = try arguments[.trendFormat]
    request.namesPeaks = format == nil
    let trend = try services.trend(request)
    guard let format else { return response(trendPage(queries: queries, result: result(trend))) }
    return try .download(named: "trend." + format.rawValue) { output in
      for line in trend.lines(as: format) { try output.line(line) }
    }
  }

  private func trendPage(queries: [String], result: HTML) -> View {
    let examples = ["python", "ruby", "\"machine learning\""]
    let boxes = (0..<min(TrendRequest.queryLimit, max(3, queries.count + 1))).map { place -> HTML in
      let example = queries.isEmpty ? examples[place] : "Another query"
      return """
        <input class="wide" name="q" value="\(queries[safe: place] ?? "")" placeholder="\(example)" \
        aria-label="Query \(place + 1)" autocapitalize="none">
        """
    }
    let scopes = [("", "Stories"), ("comments", "Comments"), ("all", "Stories and comments")]
    let lengths = [("", "Automatic periods")] + PeriodLength.names.map { ($0, "By " + $0) }
    let ends = [(Parameter.since, "From: 2015"), (.until, "Until: 2020")].map { end, label -> HTML in
      let value = arguments.text(of: end) ?? ""
      return
        #"<input name="\#(end.signature.name)" value="\#(value)" size="12" placeholder="\#(label)" aria-label="\#(label)">"#
    }
    let content: HTML = """
      <h1>Trends</h1><p class="lead">How often people wrote about something, as a share of all they wrote.</p>
      <form action="/trend"><div class="line">\(boxes)</div><div class="line">\
      \(HTML.select("in", label: "What to count", chosen: arguments.text(of: .scope), scopes))\
      \(HTML.select("by", label: "Periods", chosen: arguments.text(of: TrendRequest.by), lengths))\
      <span class="period">\(ends)<button class="primary">Chart</button></span></div></form>\(result)
      """
    return View(
      title: queries.joined(separator: ", ").nonEmpty ?? "Trends", section: .trends, content: content)
  }

  private func result(_ trend: Trend) -> HTML {
    guard !trend.periods.isEmpty else { return "\(notices(trend.notices))" }
    let hasLinks = trend.periods.count * trend.series.count <= Self.mostTrendPoints
    let link = { (series: Int, period: Int) in
      search(for: trend.series[series], in: trend.periods[period], of: trend)
    }
    func picture(width: Double) -> TrendPicture {
      TrendPicture(trend, inPageOfWidth: width) { hasLinks ? link($0, $1).description : nil }
    }
    let wide = picture(width: Self.chartWidths.wide)
    let narrow = picture(width: Self.chartWidths.narrow)
    let notes =
      wide.notes + [
        hasLinks ? "Each point leads to its search." : "With longer periods, each point is a link."
      ]
    let downloads = Trend.formats.map(\.rawValue).map {
      HTML.link("Download \($0.uppercased())", to: address.with(.trendFormat, $0))
    }
    return """
      \(notices(trend.notices))<h2>Share of \(trend.noun) <span>\(trend.extent)</span></h2>
      <figure><div class="chart wide">\(wide.lines)</div>\
      <div class="chart narrow">\(narrow.lines)</div>\
      <figcaption class="aside">\(notes.joined(separator: " "))</figcaption></figure>
      <dl class="table">\(trend.series.map { peak(of: $0, in: trend) })</dl>\(if: hasLinks, table(of: trend))\
      <p class="facts actions">\(downloads)</p>
      """
  }

  private func peak(of series: Trend.Series, in trend: Trend) -> HTML {
    guard let peak = series.peak else { return "<dt>\(series.query)</dt><dd>Nothing matches.</dd>" }
    let period = HTML.link(
      trend.periods[peak].name, to: search(for: series, in: trend.periods[peak], of: trend))
    let story = series.peakStory.map { story -> HTML in
      ", with \(HTML.link(story.name(in: nil), to: .item(story.id)))"
    }
    let total = series.counts.reduce(0, +).counting("match", "matches")
    let higher = series.higherThinPeriod.map { place -> HTML in
      ". \(trend.periods[place].name) is higher in what is archived of it"
    }
    return "<dt>\(series.query)</dt><dd>\(total). Highest in \(period)\(story)\(higher)</dd>"
  }

  private func table(of trend: Trend) -> HTML {
    let rows = trend.periods.enumerated().map { place, period -> HTML in
      let cells = trend.series.map { series -> HTML in
        let count = HTML.link(series.counts[place].grouped, to: search(for: series, in: period, of: trend))
        return "<td>\(count) <span>\((series.shares[place] * 100).fixed(2))%</span></td>"
      }
      return
        "<tr><th>\(period.name)</th>\(cells)<td>\(period.total.grouped)\(if: period.isThin, " <span>or more</span>")</td></tr>"
    }
    let heads = trend.series.map { series -> HTML in "<th>\(series.query)</th>" }
    return """
      <details class="numbers"><summary>The numbers</summary><div><table><tr><th>Period</th>\(heads)<th>All</th></tr>\
      \(rows)</table></div></details>
      """
  }

  private func search(for series: Trend.Series, in period: Trend.Period, of trend: Trend) -> Address {
    Address("/search").with(.query, series.query).with(
      .scope, trend.scope == .stories ? nil : trend.scope.rawValue
    ).with(.since, period.days.lowerBound.description).with(.until, period.days.upperBound.description).with(
      .exact)
  }
}
