import HackerNews
import JSON
import SearchText

package struct TrendRequest: ServiceRequest {
  package static let queryLimit = 20
  package static let periodLimit = 20000

  package static let by = Parameter<PeriodLength>.choice(
    "by", "The periods (default: by the span, years, months or days)"
  ).forTools("The periods (default: by the span)")
  package static let fields: [Field<Self>] = [
    Field(
      \.queries,
      Parameter.query.repeated.required.forTools("A query as for search, or a list of queries to compare")),
    Field(\.length, by),
    Field(\.scope, .countedScope),
    Field(\.since, .since.explained("From this day on (default: the first archived one)")),
    Field(\.until, .until.explained("Up to this day (default: the last archived one)")),
  ]

  package var queries: [String] = []
  /// Without a choice, the span decides.
  package var length: PeriodLength?
  /// Without a choice, it is comments if the queries imply that, and else stories.
  package var scope: SearchScope?
  /// Without them, the first and the last archived day.
  package var since: Day?
  package var until: Day?
  /// Whether to look for the top story of each peak.
  package var namesPeaks = false

  package init() {}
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

  package let scope: SearchScope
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
    let settings = settings
    let queries = try typingErrors {
      try request.queries.map { try Query(parsing: $0, calendar: settings.calendar) }
    }
    let scopes = Set(queries.map { ParsedSearch($0, scope: request.scope).scope })
    guard let scope = scopes.first, scopes.count == 1 else { throw .mistake(.mixedScopes) }
    guard !queries.contains(where: { $0.asks { $0 == .dead } }) else {
      throw .invalidRequest("a trend counts only live items, so it cannot take is:dead")
    }
    return try withoutMutes.withSearcher { searcher in
      try searcher.withoutMapping {
        try TrendMaker(request: request, scope: scope, settings: settings, searcher: searcher).trend(
          of: queries)
      }
    }
  }
}

extension Trend {
  /// A row for each query and period.
  package struct Row: Sendable {
    package let query: String
    package let period: Period
    package let count: Int
    package let share: Double

    package var json: JSONObject {
      [
        "query": query, "period": period.name, "count": count, "total": period.total, "share": share,
        "coverage": period.coverage.rawValue, "thin": period.isThin,
        "first_day": period.days.lowerBound.description, "last_day": period.days.upperBound.description,
      ]
    }
  }

  /// Oldest first, and within a period in the queries' order.
  package var rows: some Sequence<Row> {
    periods.indices.lazy.flatMap { place in
      series.map {
        Row(query: $0.query, period: periods[place], count: $0.counts[place], share: $0.shares[place])
      }
    }
  }
}
