import Archive
import Basics
import HackerNews
import SearchText

/// Questions about all of a query's matches. No mute applies to them.
extension Searcher {
  /// How many items match in each period. Period N runs from `starts[N]` up to `starts[N + 1]`.
  package func counts(of request: ParsedSearch, inPeriodsFrom starts: [Int]) throws -> [Int] {
    try refreshCache()
    var periods = try PeriodMap(starts: starts, cache: cache)
    var counts = [Int](repeating: 0, count: starts.count - 1)
    guard let ids = periods.ids else { return counts }
    for corpus in request.corpora {
      var scan = try scan(request.query, in: corpus.newestFirst)
      scan.narrow(toIds: ids)
      try scan.walk { rowid in
        if let period = try periods.period(ofId: -rowid) { counts[period] += 1 }
        return true
      }
    }
    return counts
  }

  /// How many live items of a scope each period has.
  package func totals(of scope: SearchScope, inPeriodsFrom starts: [Int]) throws -> [Int] {
    try refreshCache()
    let everything = ParsedSearch(Query(), scope: scope)
    guard cache.states.hasFacts(ofId: .max) else { return try counts(of: everything, inPeriodsFrom: starts) }
    var totals = [Int](repeating: 0, count: starts.count - 1)
    for corpus in everything.corpora {
      for period in totals.indices {
        guard let count = try reader.connection.liveCount(of: corpus, in: starts[period]..<starts[period + 1])
        else {
          return try counts(of: everything, inPeriodsFrom: starts)
        }
        totals[period] += count
      }
    }
    return totals
  }

  /// The story with the most matching comments.
  package func busiestThread(for query: Query) throws -> Int? {
    try refreshCache()
    var counts: [Int: Int] = [:]
    try scan(query, in: .commentsById).walk { rowid in
      if let story = try cache.facts.facts(of: -rowid)?.story { counts[story, default: 0] += 1 }
      return true
    }
    return counts.max { ($0.value, $0.key) < ($1.value, $1.key) }?.key
  }

  /// Visits the id of each match, newest first in each corpus. Those that `isKnown` are passed over unread.
  package func forEachMatch(
    of request: ParsedSearch, limit: Int = .max, passingOver isKnown: ((Int) throws -> Bool)? = nil,
    visit: (Int) throws -> Void
  ) throws {
    try refreshCache()
    var room = limit
    for corpus in request.corpora where room > 0 {
      var scan = try scan(request.query, in: corpus.newestFirst)
      scan.isPassedOver = isKnown
      try scan.walk { rowid in
        try visit(-rowid)
        room -= 1
        return room > 0
      }
    }
  }
}

extension ArchiveReader {
  /// The first and the last UTC day that have items, as far as the site has existed and up to `lastDay`.
  package func archivedDays(through lastDay: Day) throws -> ClosedRange<Day>? {
    try connection.rows(
      "SELECT min(day), max(day) FROM tally WHERE items > 0 AND day BETWEEN ? AND ? HAVING count(*) > 0",
      Day.launch.number, lastDay.number
    ) { Day(number: $0[0])...Day(number: $0[1]) }.first
  }

  /// The times of the first and the last item of these UTC days, which must have some.
  package func times(ofItemsOn days: ClosedRange<Day>) throws -> ClosedRange<Int> {
    func time(_ extreme: StaticString, on day: Day) throws -> Int {
      try connection.integer(
        "SELECT \(extreme)(time) FROM tally JOIN item ON id BETWEEN first_id AND last_id WHERE tally.day = ?1 AND item.day = ?1",
        day.number) ?? day.utcStart
    }
    return try time("min", on: days.lowerBound)...time("max", on: days.upperBound)
  }
}
