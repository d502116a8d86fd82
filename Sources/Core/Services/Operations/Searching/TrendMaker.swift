import Basics
import HackerNews
import Search
import SearchText
import Settings

/// Counts a trend's queries, and judges its periods.
struct TrendMaker {
  let request: TrendRequest
  let scope: SearchScope
  let settings: Settings
  let searcher: Searcher

  private var calendar: LocalCalendar { settings.calendar }

  func trend(of queries: [Query]) throws -> Trend {
    guard let days = try span() else {
      return Trend(scope: scope, length: request.length ?? .year, periods: [], notices: [.noMatches])
    }
    let length = request.length ?? (days.count > 3 * 366 ? .year : days.count > 92 ? .month : .day)
    let spans = length.periods(in: days, limit: TrendRequest.periodLimit + 1)
    guard spans.count <= TrendRequest.periodLimit else {
      throw ServiceError.invalidRequest(
        "\(days.spelled) is more than \(TrendRequest.periodLimit.grouped) periods of a \(length.rawValue); "
          + "choose longer periods or a shorter span")
    }
    let starts = spans.map { calendar.times(of: $0).lowerBound } + [calendar.times(of: days).upperBound + 1]
    let totals = try searcher.totals(of: scope, inPeriodsFrom: starts)
    var trend = Trend(
      scope: scope, length: length, periods: try periods(spans, length: length, totals: totals))
    for (text, query) in zip(request.queries, queries) {
      let search = ParsedSearch(query, scope: scope)
      var series = Trend.Series(
        text, counts: try searcher.counts(of: search, inPeriodsFrom: starts), in: trend.periods)
      if request.namesPeaks, let peak = series.peak {
        series.peakStory = try topStory(of: query, on: spans[peak])
      }
      trend.series.append(series)
      trend.notices += try searcher.reader.notices(about: search)
    }
    return trend
  }

  private func span() throws -> ClosedRange<Day>? {
    let reader = searcher.reader
    let archived = try reader.archivedDays(through: try reader.lastPossibleDay(in: calendar.inUTC))
    // The items themselves need to be asked only where a UTC day is not one local day.
    let isAligned = archived.map { calendar.times(of: $0) == $0.utcTimes } ?? true
    let times = try archived.map { isAligned ? $0.utcTimes : try reader.times(ofItemsOn: $0) }
    let archivedDays = times.map { calendar.day(of: $0.lowerBound)...calendar.day(of: $0.upperBound) }
    let known = [request.since, request.until, archivedDays?.lowerBound, archivedDays?.upperBound].compactMap(
      \.self)
    guard let earliest = known.min(), let latest = known.max() else { return nil }
    let first = request.since ?? earliest
    let last = request.until ?? latest
    guard first <= last else {
      throw ServiceError.invalidRequest("the trend would start on \(first), after its end on \(last)")
    }
    return first...last
  }

  private func periods(_ spans: [ClosedRange<Day>], length: PeriodLength, totals: [Int]) throws -> [Trend
    .Period]
  {
    let notablePoints = settings.number(.historyMinPoints)
    let allDays = calendar.siteDays(touching: spans[0].lowerBound...spans[spans.count - 1].upperBound)
    let coverage = try allDays.map(searcher.reader.coverage) ?? []
    let levels = coverage.map { $0.level(notablePoints: notablePoints) }
    let firstDay = allDays?.lowerBound ?? .launch
    let filled = totals.filter { $0 > 0 }.sorted()
    let medianTotal = filled[safe: filled.count / 2] ?? 0
    return zip(spans, totals).map { days, total in
      let own = calendar.siteDays(touching: days)?.map { levels[firstDay.distance(to: $0)] } ?? []
      let worst = CoverageLevel.allCases.first(where: own.contains) ?? CoverageLevel.none
      let lacking = own.isEmpty ? days.count : own.count { !isWhole($0) }
      return Trend.Period(
        name: length.name(ofPeriodContaining: days.lowerBound), days: days, total: total, coverage: worst,
        isThin: lacking > 0, isNearlyWhole: lacking <= Self.negligibleDays(of: days.count),
        isSmall: total * 10 < medianTotal)
    }
  }

  private func isWhole(_ level: CoverageLevel) -> Bool {
    level == .complete || (level == .stories && scope == .stories)
  }

  /// A tenth, or one day of a week.
  private static func negligibleDays(of count: Int) -> Int { (count + 3) / 10 }

  /// The matching story with the most points; among comments, the story with the most matches.
  private func topStory(of query: Query, on days: ClosedRange<Day>) throws -> Item? {
    var dated = query
    dated.require(.time(calendar.times(of: days)))
    var stories = ParsedSearch(dated, scope: .stories)
    stories.limit = 1
    let popular = try scope == .comments ? nil : searcher.search(stories).ids.first
    return try (popular ?? searcher.busiestThread(for: dated)).flatMap(searcher.reader.item)
  }
}

extension Trend.Series {
  fileprivate init(_ query: String, counts: [Int], in periods: [Trend.Period]) {
    let shares = zip(counts, periods).map { $1.total == 0 ? 0 : Double($0) / Double($1.total) }
    let matched = periods.indices.filter { counts[$0] > 0 }
    let sizable = matched.filter { !periods[$0].isSmall }
    let candidates = [sizable.filter { periods[$0].isNearlyWhole }, sizable, matched].first { !$0.isEmpty }
    let peak = candidates?.max { shares[$0] < shares[$1] }
    let highest = sizable.max { shares[$0] < shares[$1] }
    let isHigher = highest.map { shares[$0] } ?? 0 > peak.map { shares[$0] } ?? 0
    self.init(
      query: query, counts: counts, shares: shares, peak: peak, higherThinPeriod: isHigher ? highest : nil)
  }
}
