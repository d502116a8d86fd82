import Archive
import Basics
import HackerNews
import SearchText
import Settings

package struct TrendRequest: Sendable {
  package static let queryLimit = 20
  package static let periodLimit = 20000

  package var queries: [String]
  /// Without a choice, the span decides.
  package var length: PeriodLength?
  /// Without a choice, it is comments if the queries imply that, and else stories.
  package var scope: SearchRequest.Scope?
  /// Without them, the first and the last archived day.
  package var since: Day?
  package var until: Day?
  /// Whether to look for the top story of each peak.
  package var namesPeaks = false

  package init(queries: [String]) { self.queries = queries }
}

/// How often each of some queries matches, period by period.
package struct Trend: Sendable {
  package struct Period: Sendable {
    package let name: String
    package let days: ClosedRange<Day>
    /// Its live archived items of the trend's scope.
    package let total: Int
    /// Its worst day's.
    package let coverage: CoverageLevel
    /// Whether the archive may lack items of the trend's scope.
    package let isThin: Bool
    /// Whether the days on which it may lack some are too few to move its shares much.
    package let isNearlyWhole: Bool
    /// Whether it has under a tenth of the median period's items, so that its shares say little.
    package let isSmall: Bool
  }

  package struct Series: Sendable {
    package let query: String
    /// One for each period.
    package let counts: [Int]
    package let shares: [Double]
    /// The period with the highest share among those that can be believed; nil if nothing matches there.
    package let peak: Int?
    /// The period with the highest share, if that is not the peak because too little of it is archived.
    package let higherThinPeriod: Int?
    package var peakStory: Item?
  }

  package let scope: SearchRequest.Scope
  package let length: PeriodLength
  /// Oldest first.
  package let periods: [Period]
  package var series: [Series] = []
  package var notices: [Notice] = []

  /// The highest share that sets a chart's scale, or 1% if nothing matches. A small period's can be above it.
  package var highestShare: Double {
    let shares = series.flatMap { one in
      periods.indices.filter { !periods[$0].isSmall || $0 == one.peak }.map { one.shares[$0] }
    }
    return shares.filter { $0 > 0 }.max() ?? 0.01
  }

  /// "by year", and the days if they start or end inside a period.
  package var extent: String {
    guard let first = periods.first?.days, let last = periods.last?.days else { return "" }
    let isCut = [first, last].contains { $0 != length.period(containing: $0.lowerBound) }
    return "by \(length.rawValue)" + (isCut ? ", \(first.lowerBound) to \(last.upperBound)" : "")
  }

  /// What is counted, in the plural.
  package var noun: String { scope == .all ? "stories and comments" : scope.rawValue }
}

extension Services {
  /// No mute applies.
  package func trend(_ request: TrendRequest) throws(ServiceError) -> Trend {
    guard request.queries.count <= TrendRequest.queryLimit else {
      throw .invalidRequest(
        "a trend takes up to \(TrendRequest.queryLimit) queries, not \(request.queries.count)")
    }
    guard request.scope != .articles else { throw .invalidRequest("a trend counts stories, comments or all") }
    let settings = settings
    let queries = try typingErrors {
      try request.queries.map { try Query(parsing: $0, calendar: settings.calendar) }
    }
    let scopes = Set(queries.map { SearchRequest($0, scope: request.scope).scope })
    guard let scope = scopes.first, scopes.count == 1 else {
      throw .invalidRequest("some queries are about comments and some are not; say which to count with --in")
    }
    guard !queries.contains(where: { $0.asks { $0 == .dead } }) else {
      throw .invalidRequest("a trend counts only live items, so it cannot take is:dead")
    }
    for query in queries { upgradeSmallIndex(to: query.termsNeeded) }
    return try withoutMutes.withSearcher { searcher in
      try searcher.withoutMapping {
        try TrendMaker(request: request, scope: scope, settings: settings, searcher: searcher).trend(
          of: queries)
      }
    }
  }
}

private struct TrendMaker {
  let request: TrendRequest
  let scope: SearchRequest.Scope
  let settings: Settings
  let searcher: Searcher

  private var calendar: Calendar { settings.calendar }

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
      let search = SearchRequest(query, scope: scope)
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
    let first =
      request.since ?? times.map { min(calendar.day(of: $0.lowerBound), request.until ?? Day.all.upperBound) }
    let last =
      request.until ?? times.map { max(calendar.day(of: $0.upperBound), request.since ?? Day.all.lowerBound) }
    guard let first = first ?? last, let last = last ?? request.since else { return nil }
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
    var stories = SearchRequest(dated, scope: .stories)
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
