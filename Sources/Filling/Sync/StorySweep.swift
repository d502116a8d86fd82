import Archive
import Basics
import HackerNews
import Upstream

/// Lists stories from Algolia, day by day: all of the last days' for their scores, and the notable ones of
/// all time, first to fill them in and then ever less often for late risers. A day whose points a dump has
/// frozen is listed whole.
struct StorySweep {
  private struct Sought: Hashable {
    let minPoints: Int
    var purpose = Intake.Purpose.upkeep
  }

  private struct DueDay {
    let day: Day
    let sought: Sought
    /// Whether the archive may lack its notable stories, rather than only have old scores.
    let isMissing: Bool
  }

  /// Real days have about 30 notable stories, so a stretch takes a few requests.
  private static let stretchLength = 120
  private static let stretchesAtATime = 4
  /// Keeps a sync short when years of history fall due together.
  private static let recheckLimit = 480

  private let session: SyncSession
  private let siteTime: Int
  private let followedFrom: Day
  private let days: ClosedRange<Day>

  init(session: SyncSession, top: SiteTop, followedFrom: Day, includesHistory: Bool) {
    self.session = session
    self.followedFrom = followedFrom
    siteTime = top.time
    let lastDay = Day(utc: top.time)
    days = (includesHistory ? .launch : followedFrom.clamped(to: .launch...lastDay))...lastDay
  }

  /// Returns false if Algolia could not give the young stories' scores.
  func run() throws -> Bool {
    let due = try dueDays()
    guard !due.isEmpty else { return true }
    let index = try session.findAlgoliaIndex()
    let stretches = Dictionary(grouping: due, by: \.sought).flatMap { sought, days in
      days.map(\.day).sorted().runs.flatMap { Array($0).chunks(of: Self.stretchLength) }
        .map { (days: $0[$0.startIndex]...$0[$0.endIndex - 1], sought: sought) }
    }

    var open = 0
    var daysDone = 0
    var shortfalls: [(days: ClosedRange<Day>, reason: String)] = []
    session.beginPhase("Older stories", unit: "days") { (daysDone, due.count) }
    for (days, sought) in stretches.sorted(by: { $0.days.lowerBound > $1.days.lowerBound }) {
      try session.wait { open < Self.stretchesAtATime }
      open += 1
      let stories = Algolia.Selection.stories(minPoints: sought.minPoints)
      AlgoliaScan(days.utcTimesFromLaunch, of: stories, for: sought.purpose, session: session) { scan in
        open -= 1
        daysDone += days.count
        if let reason = scan.shortfall { return shortfalls.append((days, reason)) }
        session.crawler.oweAtNextCommit { try scan.recordListings(of: days, asOf: index?.asOf ?? 0) }
      }
    }
    try session.wait { open == 0 }

    if let reason = shortfalls.first?.reason {
      let missing = due.count { entry in
        entry.isMissing && shortfalls.contains { $0.days.contains(entry.day) }
      }
      if missing == 0 {
        session.report.warnings.append("\(reason); scores may be behind")
      } else {
        session.report.failures.append(
          "the high-scoring stories of \(missing.counting("day")) are still missing: \(reason)")
      }
    }
    return index?.isStalled == false && !shortfalls.contains { $0.days.upperBound == days.upperBound }
  }

  /// Newest first.
  private func dueDays() throws -> [DueDay] {
    let notable = session.settings.number(.historyMinPoints)
    var rechecks = 0
    let unsettled = try session.writer.unsettledDays.days(among: .launch...days.upperBound)
    let firstDay = min(days.lowerBound, unsettled.min() ?? days.lowerBound)
    return try session.writer.coverage(of: firstDay...days.upperBound).reversed().compactMap { coverage in
      let listing = coverage.listing
      let bar = listing.prunedBelow ?? 0
      if coverage.hasUnsettledPoints {
        // Of a day that was pruned whole, only what has been imported since is wanted.
        let sought = bar == .max ? Sought(minPoints: 0, purpose: .recheck) : Sought(minPoints: bar)
        return DueDay(day: listing.day, sought: sought, isMissing: false)
      }
      guard bar != .max, days.contains(listing.day) else { return nil }
      let hasNotable =
        coverage.isComplete || listing.hasAll || (listing.isSettled && listing.reaches(max(notable, bar)))
      let isMissing = listing.day < followedFrom && !hasNotable
      if !isMissing {
        guard Schedule.isStale(listing, now: session.now), rechecks < Self.recheckLimit else { return nil }
        rechecks += 1
      }
      let sought = Sought(minPoints: max(bar, minPoints(for: listing, notable: notable)))
      return DueDay(day: listing.day, sought: sought, isMissing: isMissing)
    }
  }

  /// All of a young day's stories are listed. Whatever was listed too early is listed once more.
  private func minPoints(for listing: Listing, notable: Int) -> Int {
    guard siteTime >= listing.day.utcEnd + SiteTime.settling else { return 0 }
    return listing.isSettled ? notable : min(listing.points ?? notable, notable)
  }
}
