import Archive
import Basics
import HackerNews

/// A ranged `sync`: stores whole days, newest first, from Algolia in bulk and Firebase for the rest.
package final class Backfill {
  package struct Scope: Sendable {
    package var storiesOnly = false
    package var minPoints: Int?

    package init(storiesOnly: Bool, minPoints: Int?) {
      self.storiesOnly = storiesOnly
      self.minPoints = minPoints
    }

    /// The points from which stories are wanted, unless every item is.
    var storyPoints: Int? { minPoints ?? (storiesOnly ? 0 : nil) }
    var wantsThreads: Bool { minPoints != nil && !storiesOnly }
  }

  /// Days are taken in chunks of about this many items. A chunk is what a kill can make a run repeat.
  private static let chunkItems = 30000
  private static let longestChunk = 512

  private let session: SyncSession
  private let scope: Scope
  private let highestId: Int
  private let locator: IdLocator
  private let horizon: Int
  private var writer: ArchiveWriter { session.writer }
  private var chunkLength = 1
  private var expectedItems = 0
  private var shortfall: String?

  package static func run(days: ClosedRange<Day>, scope: Scope, session: SyncSession) throws {
    guard let days = ClosedRange(from: .launch, through: Day(utc: session.now))?.intersection(days) else {
      return
    }
    let wanted = try wantedDays(among: days, scope: scope, session: session)
    if scope.wantsThreads { try session.crawler.requestDue(.thread) }
    guard !wanted.isEmpty else { return }
    let backfill = try Backfill(session: session, scope: scope)
    let expected = try backfill.announce(wanted.runs)
    let before = session.report.added
    var daysDone = 0
    if let expected {
      session.beginPhase("History", unit: "items") { [unowned session] in
        (session.report.added - before, expected)
      }
    } else {
      session.beginPhase("History", unit: "days") { (daysDone, wanted.count) }
    }
    for run in wanted.runs.reversed() { try backfill.fill(run) { daysDone += $0 } }
    if let shortfall = backfill.shortfall {
      session.report.warnings.append("\(shortfall); Firebase was asked instead")
    }
  }

  private static func wantedDays(among days: ClosedRange<Day>, scope: Scope, session: SyncSession) throws
    -> [Day]
  {
    let records = try session.writer.dayRecords(days)
    return try session.writer.coverage(of: days).filter { coverage in
      let record = records[coverage.day] ?? DayRecord()
      let hasThreads = !scope.wantsThreads || record.threadPoints ?? .max <= scope.minPoints ?? 0
      let hasAll =
        scope.storyPoints.map { coverage.hasStories(from: $0) && hasThreads } ?? coverage.hasEverything
      let hasMoved =
        record.wasUnsettled(coverage.day)
        && Schedule.isListingStale(record, of: coverage.day, now: session.now)
      return !hasAll || coverage.isOpen || hasMoved
    }.map(\.day)
  }

  private init(session: SyncSession, scope: Scope) throws {
    self.session = session
    self.scope = scope
    highestId = try session.require(session.firebase.highestId())
    locator = IdLocator(session: session, highestId: highestId)
    horizon = try session.algoliaHorizon(highestId: highestId) ?? 0
  }

  /// Says how big the job is, unless it is small. Returns the number of items if every one is wanted.
  private func announce(_ runs: [ClosedRange<Day>]) throws -> Int? {
    let dayCount = runs.reduce(0) { $0 + $1.count }
    guard dayCount >= 7, let notify = session.onNotice, let first = runs.first, let last = runs.last else {
      return nil
    }
    let span = first.lowerBound...last.upperBound
    let ids =
      try locator.estimatedId(at: span.utcTimes.upperBound)
      - locator.estimatedId(at: span.utcTimes.lowerBound)
    let forecast = Forecast(
      ids: max(0, ids) * dayCount / span.count, scope: scope, settings: session.settings)
    notify(forecast.description(freeSpace: writer.location.freeSpace))
    return scope.storyPoints == nil ? forecast.items : nil
  }

  private func fill(_ run: ClosedRange<Day>, onDaysDone: (Int) -> Void) throws {
    var last = run.upperBound
    // The first id after the chunk, once the chunk before it has found that.
    var nextId: Int?
    while last >= run.lowerBound {
      // With no ids left below, the remaining days are empty.
      let days =
        (nextId == 1 ? run.lowerBound : max(run.lowerBound, last.advanced(by: 1 - chunkLength)))...last
      let now = session.now
      let harvest = Harvest(
        days.utcTimesFromLaunch, minPoints: scope.storyPoints, isAskedFor: true,
        streams: (expectedItems / 3000).clamped(to: 1...8), session: session)
      try session.wait { harvest.isFinished }
      try session.crawler.commit()
      shortfall = harvest.shortfall ?? shortfall

      var debts: [Debt] = []
      var size = harvest.itemCount
      // Ids tell what Algolia lacks of a whole day. For stories alone it is believed as far as it can be.
      let doubtfulFrom = scope.storyPoints == nil || harvest.shortfall != nil ? 0 : horizon + Schedule.hour
      if let doubtful = ClosedRange(
        from: max(doubtfulFrom, days.utcTimesFromLaunch.lowerBound),
        through: min(now, days.utcTimes.upperBound))
      {
        let ids = try ids(
          of: doubtful, hints: harvest, before: nextId, isLastChunk: days.lowerBound == run.lowerBound)
        nextId = ids.lowerBound
        debts = try leftovers(among: ids)
        size = max(size, ids.count)
      } else {
        nextId = nil
      }
      try record(days, debts: debts, at: now)
      onDaysDone(days.count)
      chunkLength = (Self.chunkItems * days.count / max(1, size)).clamped(
        to: 1...min(Self.longestChunk, 8 * days.count))
      expectedItems = harvest.itemCount * chunkLength / days.count
      last = days.lowerBound.advanced(by: -1)
    }
  }

  private func ids(of times: ClosedRange<Int>, hints: Harvest, before nextId: Int?, isLastChunk: Bool) throws
    -> Range<Int>
  {
    var end = nextId ?? highestId + 1
    if nextId == nil, Day(utc: times.upperBound) < Day(utc: session.now) {
      let last = try locator.firstId(from: times.upperBound + 1, near: hints.lastIdHint) - 1
      end = try locator.widened(last, direction: 1, toHold: times) + 1
    }
    guard times.lowerBound > 0, end > 1 else { return 1..<end }
    var start = try locator.firstId(from: times.lowerBound, near: hints.firstIdHint ?? end - 1)
    if isLastChunk { start = try locator.widened(start, direction: -1, toHold: times) }
    return min(start, end)..<end
  }

  private func leftovers(among ids: Range<Int>) throws -> [Debt] {
    guard !ids.isEmpty else { return [] }
    let duties: Debt.Duties = scope.wantsThreads ? [.descend, .restore] : [.cover, .restore]
    var wanted = try writer.owed.unstoredIds(in: ClosedRange(ids))
    // Options carry a poll's votes, and Algolia's copies of them do not say which poll they belong to.
    if scope.storyPoints == nil { wanted += try writer.pollIds(in: ClosedRange(ids)) }
    return wanted.sorted(by: >).map { Debt($0, .backfill, duties: duties, minPoints: scope.storyPoints) }
  }

  /// Marks the days as covered, in one transaction with the debts that are still to make them so.
  private func record(_ days: ClosedRange<Day>, debts: [Debt], at now: Int) throws {
    let crawler = session.crawler
    if let points = scope.minPoints, scope.wantsThreads {
      for stories in try writer.storyIds(on: days, minPoints: points).chunks(of: 200) {
        let unfetched = try stories.filter {
          try writer.wholeThreadTime($0) ?? 0 < min(now, days.utcTimes.upperBound + Schedule.threadLife)
        }
        try crawler.owe(unfetched.map { Debt($0, .thread, duties: [.descend, .restore]) })
        try session.finishFetching()
        crawler.forgetThreads()
      }
    }
    // Stories that only Firebase can give are not covered until it has, as no pending id stands for them.
    let awaitsStories = scope.storyPoints != nil && !debts.isEmpty
    if awaitsStories {
      try crawler.owe(debts)
      try session.finishFetching()
      guard crawler.failedCount == 0 else { return }
    }
    try crawler.owe(awaitsStories ? [] : debts) {
      for day in days {
        try writer.updateDayRecords(day...day) { record in
          if scope.storyPoints != nil
            || shortfall == nil && day.advanced(by: 1).utcStart <= horizon + Schedule.day
          {
            record.noteListing(from: scope.storyPoints ?? 0, of: day, now: now)
          }
          guard day < Day(utc: now) else { return }
          if scope.storyPoints == nil { (record.isComplete, record.isPruned) = (true, false) }
          if scope.wantsThreads {
            record.threadPoints = min(record.threadPoints ?? .max, scope.minPoints ?? 0)
          }
        }
      }
    }
    try session.wait { crawler.hasRoom }
  }
}
