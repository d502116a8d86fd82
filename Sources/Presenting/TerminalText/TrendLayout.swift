import Basics
import HackerNews
import Platform
import Services

/// A trend as a table with a row for each period, and for each query a bar, a share and a count.
package struct TrendLayout {
  private typealias Column = (name: Line, series: Trend.Series)

  private static let barWidths = 8...36
  private static let gap = 3

  private let trend: Trend
  private let theme: Theme
  private let countWidth: Int
  private let totalWidth: Int
  private let highestShare: Double
  private let shareDecimals: Int

  package init(_ trend: Trend, theme: Theme) {
    self.trend = trend
    self.theme = theme
    countWidth = (trend.series.flatMap(\.counts).max() ?? 0).grouped.count
    totalWidth = max(3, (trend.periods.map(\.total).max() ?? 0).grouped.count)
    highestShare = trend.highestShare
    shareDecimals = (2 - Int(log10(highestShare * 100).rounded(.down))).clamped(to: 1...5)
  }

  package var lines: [Line] {
    guard !trend.periods.isEmpty else { return [] }
    let room = (theme.width ?? 100) - lead(for: nil).width
    let fitting = max(1, room / (Self.barWidths.lowerBound + figuresWidth + Self.gap))
    let tableCount = (trend.series.count + fitting - 1) / fitting
    let columnCount = (trend.series.count + tableCount - 1) / tableCount
    let barWidth = (room / columnCount - figuresWidth - Self.gap).clamped(to: 2...Self.barWidths.upperBound)
    let queries = trend.series.map { $0.query.nonEmpty ?? "(everything)" }
    // Names that are cut short may look alike, so then the notes below are their key.
    let isCut = queries.contains { Line($0).width > barWidth + figuresWidth }
    let columns = trend.series.enumerated().map { place, series in
      (name: Line((isCut ? "\(place + 1). " : "") + queries[place], .bold), series: series)
    }
    let tables = columns.chunks(of: columnCount).flatMap { [Line()] + table(of: $0, barWidth: barWidth) }
    let notes = (columns.map(peak) + [thinNote].compactMap(\.self)).flatMap { note in
      theme.width.map { note.wrapped(to: $0, keepsLinksWhole: false) } ?? [note]
    }
    return [Line("Share of all \(trend.noun), \(trend.extent)", .bold)] + tables + [Line()] + notes
  }

  private var shareWidth: Int { shareDecimals + 5 }
  private var figuresWidth: Int { 1 + shareWidth + 1 + countWidth }

  private func table(of columns: ArraySlice<Column>, barWidth: Int) -> [Line] {
    let width = barWidth + figuresWidth
    let header = columns.reduce(lead(for: nil)) { line, column in
      line + Line(.spaces(Self.gap))
        + column.name.truncated(to: width, ellipsis: theme.glyphs.ellipsis).padded(to: width)
    }
    return [header]
      + trend.periods.enumerated().map { place, period in
        guard period.total > 0 else {
          return lead(for: period)
            + Line(.spaces(Self.gap) + (period.isThin ? "not archived" : "none posted"), .dim)
        }
        return columns.map(\.series).reduce(lead(for: period)) { line, series in
          line + Line(.spaces(Self.gap)) + bar(series.shares[place], isThin: period.isThin, width: barWidth)
            + Line(" " + percent(series.shares[place]).rightAligned(in: shareWidth))
            + Line(" " + series.counts[place].grouped.rightAligned(in: countWidth), .dim)
        }
      }
  }

  /// A period's name, its mark and its total; for nil, their headings.
  private func lead(for period: Trend.Period?) -> Line {
    let nameWidth = trend.periods[0].name.count
    guard let period else { return Line(.spaces(nameWidth + 3) + "all".rightAligned(in: totalWidth), .dim) }
    return Line(period.name + (period.isThin ? " ? " : "   "))
      + Line(period.total.grouped.rightAligned(in: totalWidth), .dim)
  }

  private func bar(_ share: Double, isThin: Bool, width: Int) -> Line {
    let isUnicode = theme.glyphs == .unicode
    let length = share / highestShare * Double(width)
    let fill = isThin ? (isUnicode ? "░" : ":") : (isUnicode ? "█" : "#")
    guard length < Double(width) + 0.01 else {
      return Line(String(repeating: fill, count: width - 1) + ">", isThin ? .dim : .accent)
    }
    let steps = isUnicode && !isThin ? 8 : 1
    let (whole, eighths) = max(share > 0 ? 1 : 0, Int((length * Double(steps)).rounded()))
      .quotientAndRemainder(dividingBy: steps)
    let end = eighths == 0 ? "" : String(Array("▏▎▍▌▋▊▉")[eighths - 1])
    return Line(String(repeating: fill, count: whole) + end, isThin ? .dim : .accent).padded(to: width)
  }

  private func peak(of column: Column) -> Line {
    let series = column.series
    guard let peak = series.peak else { return column.name + Line(" matches nothing in the archive.") }
    let period = trend.periods[peak]
    let when = (trend.length == .day ? "on " : "in ") + period.name + (period.isThin ? " (?)" : "")
    var line = column.name + Line(" peaks \(when) at \(percent(series.shares[peak])).")
    if let story = series.peakStory {
      let role = trend.scope == .comments ? "Its busiest thread" : "Its top story"
      line =
        line + Line(" \(role): \(story.name(in: nil))")
        + Line(" (\(story.points.counting("point")), id \(story.id))", .dim) + Line(".")
    }
    guard let highest = series.higherThinPeriod else { return line }
    return line + Line(" \(trend.periods[highest].name) (?) is higher in what is archived of it.")
  }

  private var thinNote: Line? {
    let count = trend.periods.count(where: \.isThin)
    guard count > 0 else { return nil }
    return Line(
      "? marks \(count.counting("period")) of which the archive may lack \(trend.noun): the counts are too low, and the "
        + "shares may be off.", .dim)
  }

  private func percent(_ share: Double) -> String {
    (share * 100).fixed(share >= 0.9999 ? 0 : shareDecimals) + "%"
  }
}
