import Basics
import HackerNews
import SQLite

/// How much of a UTC day the archive holds.
package struct DayCoverage: Equatable, Sendable {
  package enum Level: String, CaseIterable, Sendable {
    case none, partial, notable, stories, complete
  }

  /// A listing of a day that is not over is up to date if the archive knows of nothing this much later.
  fileprivate static let listingShelfLife = 3 * 3600

  package let listing: Listing
  package let stories: Int
  package let comments: Int
  /// The day is over, and the ids prove that every item is stored.
  package let isComplete: Bool
  /// Every item is stored, up to the newest that the site had when it was last asked.
  package let hasEverything: Bool
  /// Every story with this many points is stored, as of the last sync.
  package let storyPoints: Int?
  /// Its stories' points are from a dump, and look frozen near posting time. The next sync settles them.
  package let hasUnsettledPoints: Bool

  package var day: Day { listing.day }

  /// Whether the day was not over when it was last synced.
  package var isOpen: Bool { !isComplete && !listing.spansDay && !listing.hasAll }

  package func hasStories(from points: Int) -> Bool { storyPoints.map { $0 <= max(1, points) } ?? false }

  /// `notablePoints` is the threshold from which stories count as notable.
  package func level(notablePoints: Int) -> Level {
    if isComplete { return .complete }
    if listing.hasAll { return .stories }
    if listing.isSettled, listing.reaches(notablePoints) { return .notable }
    let wasListed = listing.spansDay && listing.points != nil
    return stories + comments > 0 || wasListed ? .partial : .none
  }
}

extension ArchiveReader {
  /// The coverage of each of these UTC days, oldest first.
  package func coverage(of days: ClosedRange<Day>) throws -> [DayCoverage] {
    try snapshot {
      let version = try connection.integer("PRAGMA main.data_version")
      if let last = lastCoverage, (last.days, last.dataVersion) == (days, version) { return last.coverage }
      let coverage = try connection.coverage(of: days)
      lastCoverage = (days, version, coverage)
      return coverage
    }
  }

  /// The latest time that the site is known to have reached.
  package var siteTime: Int? {
    get throws { try connection.siteTime }
  }

  /// The last day that can have stories yet. One that is dated later is a stray, and heads no list.
  package func lastPossibleDay(in calendar: LocalCalendar) throws -> Day {
    // The site's time is not that of its very newest item, so it can be a little behind.
    let siteDay = try siteTime.map { calendar.day(of: $0).advanced(by: 1) }
    return min(max(calendar.today, siteDay ?? calendar.today), Day.all.upperBound)
  }
}

extension ArchiveWriter {
  package func coverage(of days: ClosedRange<Day>) throws -> [DayCoverage] {
    try connection.coverage(of: days)
  }

  /// The latest time that the site is known to have reached.
  package var siteTime: Int? {
    get throws { try connection.siteTime }
  }
}

extension Connection {
  var siteTime: Int? {
    get throws {
      let stored = SiteTime.latest(among: try ledger.edgeTimes(of: Item.validIds, order: "DESC"))
      return [stored, try value(of: .newestTime)].compactMap(\.self).max()
    }
  }

  fileprivate func coverage(of days: ClosedRange<Day>) throws -> [DayCoverage] {
    try snapshot {
      let listings = try listings(of: days)
      let wholeDays = try ledger.wholeDays(among: days)
      let unsettledDays = try UnsettledDays(self).days(among: days)
      let newestRun = try value(of: .newestId).flatMap(ledger.runs.run(containing:))
      let firstFollowedDay = try newestRun.flatMap(ledger.firstDay(heldBy:))
      let recentTimes = ((try siteTime ?? 0) - DayCoverage.listingShelfLife)...
      let tallies = Dictionary(
        uniqueKeysWithValues: try rows(
          "SELECT day, stories, comments FROM tally WHERE day BETWEEN ? AND ?",
          days.lowerBound.number, days.upperBound.number
        ) { (Day(number: $0[0]), (stories: $0[1], comments: $0[2])) })
      return days.map { day in
        let listing = listings[day] ?? Listing(of: day)
        let isComplete = wholeDays.contains(day)
        let hasEverything = isComplete || firstFollowedDay.map { $0 <= day } ?? false
        let isListingCurrent = listing.spansDay || recentTimes.contains(listing.asOf)
        let listedPoints = isListingCurrent ? listing.points : nil
        return DayCoverage(
          listing: listing, stories: tallies[day]?.stories ?? 0, comments: tallies[day]?.comments ?? 0,
          isComplete: isComplete, hasEverything: hasEverything,
          storyPoints: hasEverything || listing.hasAll ? 0 : listedPoints,
          hasUnsettledPoints: unsettledDays.contains(day))
      }
    }
  }
}
