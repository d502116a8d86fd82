import Archive
import Basics
import HackerNews
import Import
import Platform
import Upstream

/// Stores the whole months that the archive mostly lacks from the public dump, newest first.
///
/// It claims nothing. Whatever goes wrong with the dump, the passes after it find what is missing.
final class DumpPass {
  /// After so many bad months in a row, the rest are not tried.
  private static let mostFailures = 3

  private let session: SyncSession
  private let source: any DumpSource
  private let top: SiteTop
  private var writer: ArchiveWriter { session.writer }
  private var storedCount = 0
  private var expectedCount = 0

  init(session: SyncSession, source: any DumpSource, top: SiteTop) {
    self.session = session
    self.source = source
    self.top = top
  }

  func run(on asked: ClosedRange<Day>) throws {
    guard try lacksAMonth(of: asked) else { return }
    let listed: [DumpMonth]
    do {
      listed = try source.months { session.isOver }
    } catch {
      return try giveUp(because: error)
    }
    let months = try listed.filter { try isWanted($0, among: asked) }
    source.discardAll(except: months)
    guard !months.isEmpty else { return }
    let forecast = DumpForecast(months)
    try forecast.requireRoom(freeSpace: writer.location.freeSpace)
    for sentence in forecast.sentences(address: source.address) { session.onNotice?(sentence) }
    expectedCount = forecast.itemCount
    try writer.inBulkTakingTurns(pause: session.pause) { load in
      try store(months, as: load)
      source.discardAll(except: [])
      try load.finish { [session] in session.isOver }
    }
  }

  /// Spares a request where no whole calendar month could be wanted.
  private func lacksAMonth(of asked: ClosedRange<Day>) throws -> Bool {
    guard let days = asked.intersection(Day.launch...Day(utc: top.time)) else { return false }
    return try writer.coverage(of: days).contains { !$0.isComplete && asked.holds($0.day.calendarMonth) }
  }

  private func isWanted(_ month: DumpMonth, among asked: ClosedRange<Day>) throws -> Bool {
    guard asked.holds(month.days), month.days.lowerBound.utcStart <= top.time else { return false }
    let coverage = try writer.coverage(of: month.days)
    guard !coverage.allSatisfy(\.isComplete) else { return false }
    let storedCount = coverage.reduce(0) { $0 + $1.stories + $1.comments }
    return 2 * storedCount < month.itemCount || source.hasBegun(month)
  }

  private func store(_ months: [DumpMonth], as load: BulkLoad) throws {
    let feed = try MonthFeed(months, from: source, highestId: top.highestId)
    defer { feed.stop() }
    var failuresInARow = 0
    for month in months {
      let countBefore = storedCount
      let trouble = try store(month, from: feed, as: load)
      // The signal has reached DuckDB too, and the file is not to blame.
      if trouble != nil, session.isOver { throw Interruption.outOfTime }
      feed.release(month)
      expectedCount += storedCount - countBefore - month.itemCount
      failuresInARow = trouble == nil ? 0 : failuresInARow + 1
      guard let trouble else { continue }
      if trouble is Download.Throttled || failuresInARow == Self.mostFailures {
        return try giveUp(because: Failure("\(month.name): \(trouble)"))
      }
      session.warn("the dump's \(month.name) is left to the APIs: \(trouble)")
    }
  }

  /// Returns what was wrong with the month, if anything.
  private func store(_ month: DumpMonth, from feed: MonthFeed, as load: BulkLoad) throws -> (any Error)? {
    var check: SampleCheck?
    while true {
      switch try nextMessage(from: feed) {
      case .sample(let items):
        check = try SampleCheck(items, of: month, session: session)
        if check?.objection != nil { feed.abandon(month) }
      case .batch(let arrivals): if check?.objection == nil { try store(arrivals, as: load) }
      case .failure(let error): return error
      case .end:
        if let objection = check?.objection { return Failure(objection) }
        try record(month, changedIds: check?.changedIds ?? [])
        return nil
      }
    }
  }

  private func nextMessage(from feed: MonthFeed) throws -> MonthFeed.Message {
    while true {
      guard !session.isOver else { throw Interruption.outOfTime }
      try writer.giveWayIfAsked()
      session.onProgress(WorkProgress("From the dump", done: storedCount, of: expectedCount))
      if let message = feed.nextMessage() { return message }
    }
  }

  private func store(_ arrivals: [Arrival], as load: BulkLoad) throws {
    try load.storeDumped(arrivals) { change in
      if change.isNew { session.report.added += 1 } else if change.isUpdate { session.report.updated += 1 }
    }
    storedCount += arrivals.count
  }

  /// What was still changing when the file was made is read again.
  private func record(_ month: DumpMonth, changedIds: [Int]) throws {
    let madeAt = min(month.madeAt ?? month.days.upperBound.utcEnd, top.time)
    try writer.transaction {
      for day in month.days where day.utcStart <= top.time {
        if day.utcEnd + SiteTime.settling <= madeAt { try writer.noteDumped(day) }
        if day.utcEnd + Schedule.threadLife > madeAt, day.utcStart <= madeAt { try writer.noteOpen(day) }
      }
      try writer.judgeDumpedPoints()
    }
    try session.crawler.owe(changedIds.map { Debt($0, .backfill, duties: .restore) })
    try session.finishFetching()
    session.report.dumpedMonths += 1
  }

  private func giveUp(because error: any Error) throws {
    guard !session.isOver else { throw Interruption.outOfTime }
    let advice = error is Download.Throttled ? "" : "; 'hnarchive doctor --network' checks it"
    session.warn(
      "going on with the APIs alone, which takes longer, as the dump cannot be used: \(error)\(advice)")
  }
}

extension ClosedRange<Day> {
  fileprivate func holds(_ days: ClosedRange<Day>) -> Bool { intersection(days) == days }
}

extension Day {
  /// As far as the site has had it.
  fileprivate var calendarMonth: ClosedRange<Day> {
    let (year, month, day) = parts
    let first = advanced(by: 1 - day)
    return Swift.max(first, .launch)...first.advanced(by: Day.length(ofMonth: month, in: year) - 1)
  }
}
