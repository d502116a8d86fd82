import Basics
import HackerNews
import Platform
import Services

/// A trend's shares as a line chart in SVG, which needs nothing else.
///
/// On its own it brings its background, light or dark by the reader's setting, so it can stand on any page.
package struct TrendPicture {
  /// Okabe and Ito's, which stay apart for colour-blind readers, each for a light and a dark background.
  private static let colours = [
    ("#0072b2", "#56b4e9"), ("#d55e00", "#ff8f45"), ("#009e73", "#3ccf9f"), ("#b0568c", "#e59cc6"),
    ("#a87600", "#f0e442"), ("#555555", "#cccccc"),
  ]
  /// Around a point. With the colours, they tell twenty lines apart.
  private static let markers = [
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0z", "m-3.2-3.2h6.4v6.4h-6.4z", "m0-4.5l4.2 7.5h-8.4z",
    "m0-4.6l4.6 4.6l-4.6 4.6l-4.6-4.6z", "m0 4.5l4.2-7.5h-8.4z",
    "m-1.3-4h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7v-2.6h2.7z",
  ]
  /// Stands for a share that is above the scale.
  private static let arrow = "v-12l-3 5h6l-3-5"
  private static let mostMarkers = 40

  private let trend: Trend
  private let width: Double
  private let plot: (left: Double, right: Double, height: Double)
  /// Where a point leads. Only a picture in one of our pages has it.
  private let link: ((_ series: Int, _ period: Int) -> String?)?
  /// The shares at which the grid has lines, from 0.
  private let ticks: [Double]
  private var legend: [(x: Double, y: Double, text: String)] = []
  private var top = 0.0

  package init(_ trend: Trend) { self.init(trend, width: 880, link: nil) }

  /// For a page that has the `pageStyleSheet`, and shows a title and the `notes` itself.
  package init(_ trend: Trend, inPageOfWidth width: Double, link: @escaping (Int, Int) -> String?) {
    self.init(trend, width: width, link: link)
  }

  private init(_ trend: Trend, width: Double, link: ((Int, Int) -> String?)?) {
    self.trend = trend
    self.width = width
    self.link = link
    plot = link == nil ? (72, width - 32, 300) : (52, width - 20, min(300, 0.6 * width))
    let longestName = min(60, Int((plot.right - plot.left - 40) / 7.5))
    let highest = trend.highestShare
    let magnitude = pow(10, log10(highest / 5).rounded(.down))
    let step = magnitude * ([1, 2, 5].first { $0 * magnitude * 5 >= highest } ?? 10)
    ticks = (0...Int((highest / step).rounded(.up))).map { Double($0) * step }
    var place = (x: plot.left, y: link == nil ? 72.0 : 18)
    for series in trend.series {
      let text =
        series.query.count > longestName
        ? series.query.prefix(longestName - 1) + "…" : series.query.nonEmpty ?? "(everything)"
      let width = 56 + 7.5 * Double(text.displayWidth)
      if place.x > plot.left, place.x + width > plot.right {
        place = (plot.left, place.y + 22)
      }
      legend.append((place.x, place.y, text))
      place.x += width
    }
    top = place.y + 24
  }

  package var lines: [HTML] {
    let title = "Share of Hacker News \(trend.noun)"
    let name = "\(title): \(trend.series.map(\.query).joined(separator: ", "))"
    let hatching: HTML =
      "<defs><pattern id=\"\(hatchingId)\" width=\"7\" height=\"7\" patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\">"
      + "<path class=\"grid\" d=\"M1 0v7\" stroke-width=\"2\"/></pattern></defs>"
    let chart = [hatching] + thinBands + axes + trend.series.indices.flatMap(drawing)
    guard link == nil else {
      return [opening(height: bottom + 32, role: "role=\"group\" aria-label=\"\(name)\"")] + chart
        + trend.series.indices.flatMap(links) + ["</svg>"]
    }
    let heading: [HTML] = [
      opening(height: bottom + 48 + 20 * Double(notes.count), role: "role=\"img\""), "<title>\(name)</title>",
      "<style>\(Self.styleSheet)</style>", "<rect class=\"paper\" width=\"100%\" height=\"100%\" rx=\"8\"/>",
      "<text class=\"ink\" x=\"\(plot.left)\" y=\"40\" font-size=\"19\" font-weight=\"600\">\(title)"
        + "<tspan class=\"soft\" dx=\"10\" font-size=\"14\" font-weight=\"400\">\(trend.extent)</tspan></text>",
    ]
    let footer = notes.enumerated().map {
      label($1, x: plot.left, y: bottom + 52 + 20 * Double($0), anchor: "start")
    }
    return heading + chart + footer + ["</svg>"]
  }

  private func opening(height: Double, role: HTML) -> HTML {
    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"\(width)\" height=\"\(height)\" "
      + "viewBox=\"0 0 \(width) \(height)\" \(role) font-family=\"system-ui, Helvetica, Arial, sans-serif\" "
      + "font-size=\"13\">"
  }

  /// A page has the picture in two widths.
  private var hatchingId: String { link == nil ? "thin" : "thin\(Int(width))" }

  /// The page's table has the same links for the keyboard.
  private func links(ofSeries number: Int) -> [HTML] {
    let series = trend.series[number]
    return trend.periods.indices.filter { series.counts[$0] > 0 }.compactMap { period in
      guard let target = link?(number, period) else { return nil }
      let name =
        "\(series.query), \(trend.periods[period].name): \(series.counts[period].counting("match", "matches"))"
      return "<a href=\"\(target)\" tabindex=\"-1\"><title>\(name)</title>"
        + "<circle class=\"spot s\(number % Self.colours.count)\" cx=\"\(x(period))\" "
        + "cy=\"\(max(top, y(series.shares[period])))\" r=\"\(periodWidth.clamped(to: 8...20) / 2)\"/></a>"
    }
  }

  package var notes: [String] {
    let hasSmall = trend.periods.contains { $0.isSmall && $0.total > 0 }
    let hasArrows = trend.series.contains { $0.shares.contains(where: isOffScale) }
    return [
      trend.periods.contains(where: \.isThin)
        ? "Hatched, with hollow marks: the archive lacks some \(trend.noun) of the period, so the share may be off."
        : nil,
      hasSmall
        ? (trend.periods.contains(where: \.isThin) ? "Other hollow" : "Hollow")
          + " marks are shares of very few \(trend.noun)."
          + (hasArrows ? " An arrow is one above the scale." : "") : nil,
    ].compactMap(\.self)
  }

  private func isOffScale(_ share: Double) -> Bool { y(share) < top - 0.5 }

  private var bottom: Double { top + plot.height }
  private var periodWidth: Double { (plot.right - plot.left) / Double(max(1, trend.periods.count)) }

  private func x(_ period: Int) -> Double { plot.left + (Double(period) + 0.5) * periodWidth }

  private func y(_ share: Double) -> Double { bottom - plot.height * share / (ticks.last ?? 1) }

  static var styleSheet: String { styleSheet { "@media (prefers-color-scheme:dark){\($0)}" } }

  /// For a page on which the user can choose a theme.
  package static var pageStyleSheet: String {
    styleSheet { dark in
      "@media (prefers-color-scheme:dark){:where(:root:not([data-theme=light])){\(dark)}}"
        + ":where([data-theme=dark]){\(dark)}"
    }
  }

  private static func styleSheet(whenDark: (String) -> String) -> String {
    func rules(paper: String, ink: String, soft: String, grid: String, series: [String]) -> String {
      ".paper{fill:\(paper)}.ink{fill:\(ink)}.soft{fill:\(soft)}.grid{stroke:\(grid)}.axis{stroke:\(soft)}"
        + series.enumerated().map { ".s\($0){stroke:\($1);fill:\($1)}" }.joined() + ".hollow{fill:\(paper)}"
    }
    let light = rules(
      paper: "#ffffff", ink: "#1c1c1a", soft: "#5f5f5a", grid: "#e2e2de", series: Self.colours.map(\.0))
    let dark = rules(
      paper: "#16181c", ink: "#ececea", soft: "#a8a8a3", grid: "#33363c", series: Self.colours.map(\.1))
    return "\(light)\(whenDark(dark))path.curve{fill:none}"
  }

  private var thinBands: [HTML] {
    trend.periods.indices.filter { trend.periods[$0].isThin }.runs.map { run in
      "<rect fill=\"url(#\(hatchingId))\" x=\"\(x(run.lowerBound) - periodWidth / 2)\" y=\"\(top)\" "
        + "width=\"\(Double(run.count) * periodWidth)\" height=\"\(plot.height)\"/>"
    }
  }

  private var axes: [HTML] {
    let decimals = max(0, -Int(log10(ticks[1] * 100 + 1e-12).rounded(.down)))
    let grid = ticks.flatMap { share -> [HTML] in
      [
        "<path class=\"\(share == 0 ? "axis" : "grid")\" d=\"M\(plot.left) \(y(share))H\(plot.right)\"/>",
        label((share * 100).fixed(decimals) + "%", x: plot.left - 8, y: y(share) + 4, anchor: "end"),
      ]
    }
    return grid
      + labelledPeriods.flatMap { period -> [HTML] in
        [
          "<path class=\"axis\" d=\"M\(x(period)) \(bottom)v5\"/>",
          label(trend.periods[period].name, x: x(period), y: bottom + 22, anchor: "middle"),
        ]
      }
  }

  /// As many as fit, at the starts of months or years where the span is long enough.
  private var labelledPeriods: [Int] {
    let labelWidth = 20 + 7.5 * Double(trend.periods.first?.name.count ?? 0)
    let least = Int((labelWidth / periodWidth).rounded(.up))
    let months = trend.periods.map { $0.days.lowerBound.advanced(by: $0.days.count / 2).parts }.map {
      $0.year * 12 + $0.month - 1
    }
    let monthsApart = months.count > least ? zip(months, months[least...]).map { $1 - $0 }.max() ?? 0 : 0
    let spansMonths = (months.last ?? 0) - (months.first ?? 0) >= 3
    guard trend.length != .year, spansMonths else {
      return Array(stride(from: 0, to: months.count, by: least))
    }
    let steps = [1, 2, 3, 4, 6] + stride(from: 12, through: monthsApart + 12, by: 12)
    let step = steps.first { $0 >= monthsApart } ?? 12
    return months.indices.filter { place in
      let opensMonth = place == 0 ? trend.length == .month : months[place] != months[place - 1]
      return opensMonth && months[place].isMultiple(of: step)
    }
  }

  /// No line joins a whole period to a thin or a small one, where a difference may be the archive's and not the site's.
  private func drawing(ofSeries number: Int) -> [HTML] {
    let series = trend.series[number]
    let colour = "s\(number % Self.colours.count)"
    let marker = Self.markers[(number + number / Self.colours.count) % Self.markers.count]
    func point(_ period: Int) -> String { x(period).fixed(1) + " " + y(series.shares[period]).fixed(1) }
    let shown = trend.periods.indices.filter { trend.periods[$0].total > 0 && !isOffScale(series.shares[$0]) }
    let markerStep = (trend.periods.count + Self.mostMarkers - 1) / Self.mostMarkers
    // Where points are closer than a line is wide, each line must let the others through.
    let stroke: HTML = periodWidth < 3 ? "stroke-width=\"0.7\" stroke-opacity=\"0.6\"" : "stroke-width=\"2\""
    var parts: [HTML] = []
    for isDoubtful in [true, false] {
      let runs = shown.filter { (trend.periods[$0].isThin || trend.periods[$0].isSmall) == isDoubtful }.runs
      guard !runs.isEmpty else { continue }
      let line = runs.map { "M" + $0.map(point).joined(separator: "L") }.joined()
      let marked = runs.flatMap { run in run.filter { run.count == 1 || $0.isMultiple(of: markerStep) } }
      let dashes: HTML = isDoubtful ? " stroke-dasharray=\"4 4\"" : ""
      parts += [
        "<path class=\"\(colour) curve\" stroke-linejoin=\"round\" \(stroke)\(dashes) d=\"\(line)\"/>",
        "<path class=\"\(colour)\(isDoubtful ? " hollow" : "")\" stroke-width=\"1.4\" d=\"\(marked.map { "M" + point($0) + marker }.joined())\"/>",
      ]
    }
    let offScale = trend.periods.indices.filter { isOffScale(series.shares[$0]) }
    parts += offScale.map {
      "<path class=\"\(colour)\" d=\"M\(x($0)) \(top)\(Self.arrow)\"/>"
    }
    let key = legend[number]
    return parts + [
      "<path class=\"\(colour)\" stroke-width=\"2\" d=\"M\(key.x) \(key.y - 4)h26M\(key.x + 13) \(key.y - 4)\(marker)\"/>",
      "<text class=\"ink\" x=\"\(key.x + 33)\" y=\"\(key.y)\">\(key.text)</text>",
    ]
  }

  private func label(_ text: String, x: Double, y: Double, anchor: String) -> HTML {
    "<text class=\"soft\" x=\"\(x)\" y=\"\(y)\" text-anchor=\"\(anchor)\">\(text)</text>"
  }
}
