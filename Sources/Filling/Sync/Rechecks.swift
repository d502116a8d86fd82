import Archive
import Basics
import HackerNews
import Upstream

/// Compares stored items with the site once more, in bulk. What Algolia cannot answer now is left to a later sync.
struct Rechecks {
  /// Keeps a sync short when many days close together.
  private static let daysAtATime = 30

  let session: SyncSession
  let top: SiteTop
  private var writer: ArchiveWriter { session.writer }

  /// A comment can be deleted, killed or vouched for long after its edit window, until its thread closes.
  func readClosedThreads() throws {
    guard try !writer.openDays(through: lastClosedDay(at: top.time), limit: 1).isEmpty,
      let index = try session.findAlgoliaIndex()
    else { return }
    let days = try writer.openDays(through: lastClosedDay(at: index.asOf), limit: Self.daysAtATime)
    var done = 0
    session.beginPhase("Closed threads", unit: "days") { (done, days.count) }
    for day in days {
      guard let scan = try scan((day...day).utcTimes, of: .everything) else { return }
      done += 1
      guard !scan.lacks(day), !scan.hasDumpedCopies else { continue }
      session.crawler.oweAtNextCommit {
        try writer.noteClosed(day)
        return scan.debts(forMissing: try writer.liveIds(on: day...day))
      }
    }
  }

  func readJobsThatLackText() throws {
    guard try writer.value(of: .jobsLackText) == 1, try session.findAlgoliaIndex() != nil,
      try scan(0...top.time, of: .jobs) != nil
    else { return }
    session.crawler.atNextCommit { try writer.set(.jobsLackText, to: 0) }
  }

  private func lastClosedDay(at time: Int) -> Day { Day(utc: time - Schedule.threadLife).advanced(by: -1) }

  /// Nil if some of it may be missing.
  private func scan(_ times: ClosedRange<Int>, of selection: Algolia.Selection) throws -> AlgoliaScan? {
    let scan = AlgoliaScan(times, of: selection, for: .recheck, session: session)
    try session.wait { scan.isFinished }
    return scan.shortfall == nil ? scan : nil
  }
}
