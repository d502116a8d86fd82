import Archive
import Basics
import HackerNews

/// A ranged `sync`: fetches whatever the archive lacks of some days, newest first.
///
/// It works in passes, each of which finds for itself what is left to do: the public dump's months, the missing
/// ids, the stories' listings, then the threads. So a run that was stopped, and an imported dump, both count.
package struct Backfill {
  package struct Scope: Equatable, Sendable {
    package var storiesOnly: Bool
    package var minPoints: Int?

    package init(storiesOnly: Bool, minPoints: Int?) {
      self.storiesOnly = storiesOnly
      self.minPoints = minPoints
    }

    /// The points from which stories are wanted; nil if every item is.
    var storyPoints: Int? { minPoints ?? (storiesOnly ? 0 : nil) }
    /// The points from which threads are fetched one by one.
    var threadPoints: Int? { storiesOnly ? nil : minPoints }
  }

  /// From so many days on, a run says how long it will be, and rides out a longer outage.
  private static let longRunDays = 7
  private static let longRunPatience = 300.0

  private let session: SyncSession
  private let scope: Scope
  private let dump: (any DumpSource)?
  private var writer: ArchiveWriter { session.writer }

  package init(session: SyncSession, scope: Scope, dump: (any DumpSource)? = nil) {
    self.session = session
    self.dump = dump
    self.scope = scope
  }

  package func run(days askedDays: ClosedRange<Day>) throws {
    guard let asked = askedDays.intersection(Day.launch...Day.all.upperBound) else { return }
    let threads = scope.threadPoints.map { ThreadPass(session: session, minPoints: $0) }
    if session.isRefreshing { return try refresh(asked, threads: threads) }
    if try isCovered(asked), try threads?.hasWork(on: asked) != true { return }

    let period = try begin(asked)
    if let dump, scope.storyPoints == nil {
      try DumpPass(session: session, source: dump, top: period.top).run(on: asked)
    }
    let coverage = try writer.coverage(of: period.days)
    let lackingItems = coverage.filter(lacksItems).map(\.day)
    let lackingListings = try daysLackingListings(among: coverage)
    let expectedItems = try announce((lackingItems + lackingListings).uniqued, top: period.top)
    let itemPass = ItemPass(session: session, period: period)
    let scannedDays = try itemPass.run(lackingItems, expectedItems: expectedItems)
    let settledDays = try settlePoints(in: period)
    let unlistedDays = lackingListings.filter { !scannedDays.contains($0) && !settledDays.contains($0) }
    try ListingPass(session: session, period: period, scope: scope).run(unlistedDays)
    try threads?.run(on: period.days, top: period.top)
    try SecondOpinions(session: session).run()
  }

  /// Reads every day again, from where the same request was last stopped.
  private func refresh(_ asked: ClosedRange<Day>, threads: ThreadPass?) throws {
    let period = try begin(asked)
    let request = "\(asked.spelled) \(scope.storyPoints ?? -1) \(scope.threadPoints ?? -1)"
    let progress = RefreshProgress(of: request, writer: writer)
    let pass: RefreshProgress.Pass = scope.storyPoints == nil ? .items : .listings
    let days = try progress.remaining(period.days, in: pass).map(Array.init) ?? []
    _ = try announce(days, top: period.top)
    try session.crawler.requestDue(.backfill, through: period.top.highestId)
    _ = try settlePoints(in: period)
    let notePlace = { try progress.note(pass, doneFrom: $0) }
    if pass == .items {
      _ = try ItemPass(session: session, period: period).run(days, expectedItems: nil, onDoneFrom: notePlace)
    } else {
      try ListingPass(session: session, period: period, scope: scope).run(days, onDoneFrom: notePlace)
    }
    if let days = try progress.remaining(period.days, in: .threads) {
      try threads?.run(on: days, top: period.top) { try progress.note(.threads, doneFrom: $0) }
    }
    try SecondOpinions(session: session).run()
    try progress.finish()
  }

  /// Whatever the bar, only a listing of all stories settles a day's frozen points. Returns the days so listed.
  private func settlePoints(in period: Period) throws -> Set<Day> {
    guard scope.storyPoints ?? 0 > 1 else { return [] }
    let days = try writer.unsettledDays.days(among: period.days)
    let everyStory = Scope(storiesOnly: true, minPoints: nil)
    try ListingPass(session: session, period: period, scope: everyStory).run(days.sorted())
    return days
  }

  private func begin(_ asked: ClosedRange<Day>) throws -> Period {
    let period = Period(asked, top: try session.findSiteTop())
    if period.days.count >= Self.longRunDays { session.client.patience = Self.longRunPatience }
    return period
  }

  /// Whether there is nothing to ask, not even where the site stands.
  private func isCovered(_ days: ClosedRange<Day>) throws -> Bool {
    guard let siteTime = try writer.siteTime, days.upperBound < Day(utc: siteTime) else { return false }
    let coverage = try writer.coverage(of: days)
    return try !coverage.contains(where: lacksItems) && daysLackingListings(among: coverage).isEmpty
  }

  private func lacksItems(_ coverage: DayCoverage) -> Bool {
    scope.storyPoints == nil && !coverage.isComplete
  }

  /// The public dump's points are left to the plain syncs' schedule, unless they look frozen. Only a listing brings a
  /// day that was pruned back into that schedule.
  private func daysLackingListings(among coverage: [DayCoverage]) throws -> [Day] {
    let dumped = try writer.dumpedDays(among: Day.all)
    return coverage.filter { coverage in
      let willBeWhole = coverage.isComplete || scope.storyPoints == nil
      let isLeftToSchedule =
        dumped.contains(coverage.day) && willBeWhole && coverage.listing.prunedBelow == nil
      return isLeftToSchedule ? coverage.hasUnsettledPoints : lacksListing(coverage)
    }.map(\.day)
  }

  /// A whole day is listed too, if it was imported: only a listing brings its scores up to date.
  private func lacksListing(_ coverage: DayCoverage) -> Bool {
    let listing = coverage.listing
    guard !coverage.hasUnsettledPoints, listing.spansDay, listing.reaches(scope.storyPoints ?? 0) else {
      return true
    }
    return !listing.isSettled && Schedule.isStale(listing, now: session.now)
  }

  /// Says how big the job is, unless it is small. Returns the number of new items to expect, if it is known.
  private func announce(_ days: [Day], top: SiteTop) throws -> Int? {
    guard days.count >= Self.longRunDays, let notify = session.onNotice, let first = days.min(),
      let last = days.max()
    else { return nil }
    let locator = IdLocator(session: session, top: top)
    let ids = try locator.estimatedId(at: last.utcEnd) - locator.estimatedId(at: first.utcStart)
    let span = try writer.coverage(of: first...last)
    let isWhole = span.count(where: \.isComplete) >= span.count - 2
    // The estimate is a few per cent off, which must not pass for missing ids.
    let storedIds = isWhole ? ids : span.reduce(0) { $0 + $1.stories + $1.comments }
    let dumped = try writer.dumpedDays(among: first...last)
    let unlisted = span.filter { dumped.contains($0.day) && !$0.hasUnsettledPoints }
    let forecast = Forecast(
      ids: max(0, ids), storedIds: session.isRefreshing ? 0 : storedIds,
      unlistedIds: unlisted.reduce(0) { $0 + $1.stories + $1.comments }, scope: scope,
      settings: session.settings)
    let cost = forecast.description(freeSpace: writer.location.freeSpace)
    notify(
      session.report.dumpedMonths > 0 ? "The APIs bring the rest. \(cost)" : "\(cost) \(Forecast.reassurance)"
    )
    return forecast.items == 0 ? nil : forecast.items
  }
}
