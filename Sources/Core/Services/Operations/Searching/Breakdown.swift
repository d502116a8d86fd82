import Basics
import HackerNews
import Search
import SearchText

/// How a search's matches are spread, for narrowing it.
package struct Breakdown: Sendable {
  /// Sites and authors are counted among so many matches at most.
  package static let mostRead = 20_000
  fileprivate static let mostNames = 6

  package let count: Int
  /// Those that have a match, newest first.
  package fileprivate(set) var years: [(year: Int, count: Int)] = []
  package fileprivate(set) var sites: [TopRow] = []
  package fileprivate(set) var authors: [TopRow] = []
  /// Whether the sites and authors are those of only the newest matches.
  package fileprivate(set) var isSampled = false
}

extension Services {
  package func breakdown(of search: ParsedSearch) throws(ServiceError) -> Breakdown {
    let aside = with { $0.isBesideTyping = true }
    let counted = try aside.count(search)
    let calendar = calendar
    guard search.scope != .articles else { return Breakdown(count: counted.rows[0]) }
    return try aside.withSearcher { searcher in
      var breakdown = Breakdown(count: counted.rows[0])
      breakdown.isSampled = breakdown.count + counted.mutedCount > Breakdown.mostRead
      var sites = TopTally(subject: .sites, reader: searcher.reader)
      var authors = TopTally(subject: .authors, reader: searcher.reader)
      var byYear: [Int: Int] = [:]
      try searcher.forEachItem(matching: search, limit: Breakdown.mostRead) { item in
        try sites.add(item)
        try authors.add(item)
        if let time = item.time { byYear[calendar.day(of: time).parts.year, default: 0] += 1 }
      }
      if breakdown.isSampled { byYear = try searcher.countsByYear(of: search, in: calendar) }
      breakdown.years = byYear.filter { $0.value > 0 }.sorted { $0.key > $1.key }.map { ($0, $1) }
      breakdown.sites = sites.first(Breakdown.mostNames, by: .count)
      breakdown.authors = authors.first(Breakdown.mostNames, by: .count)
      return breakdown
    }
  }
}

extension Searcher {
  /// From the index alone, so no mute applies.
  fileprivate func countsByYear(of search: ParsedSearch, in calendar: LocalCalendar) throws -> [Int: Int] {
    let days = ClosedRange(from: Day.launch, through: calendar.today)
    let years = days.map { PeriodLength.year.periods(in: $0, limit: .max) } ?? []
    guard let last = years.last else { return [:] }
    let starts = years.map { calendar.times(of: $0).lowerBound } + [calendar.times(of: last).upperBound + 1]
    let counts = try counts(of: search, inPeriodsFrom: starts)
    return Dictionary(uniqueKeysWithValues: zip(years.map(\.lowerBound.parts.year), counts))
  }
}
