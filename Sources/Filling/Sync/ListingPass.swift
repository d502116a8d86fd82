import Archive
import Basics
import HackerNews

/// Lists the stories of some days, with their scores. Algolia is believed as far as its index has come.
struct ListingPass {
  private let session: SyncSession
  private let period: Period
  private let scope: Backfill.Scope
  private var writer: ArchiveWriter { session.writer }
  private var minPoints: Int { scope.storyPoints ?? 0 }

  init(session: SyncSession, period: Period, scope: Backfill.Scope) {
    self.session = session
    self.period = period
    self.scope = scope
  }

  func run(_ days: [Day], onDoneFrom: (Day) throws -> Void = { _ in }) throws {
    guard !days.isEmpty else { return }
    var chunker = Chunker()
    var daysDone = 0
    session.beginPhase(scope.storyPoints == nil ? "Scores" : "Stories", unit: "days") {
      (daysDone, days.count)
    }
    let index = try session.findAlgoliaIndex()
    for stretch in days.runs.reversed() {
      var rest: ClosedRange<Day>? = stretch
      while let days = rest {
        let chunk = chunker.chunk(endOf: days)
        let scan = AlgoliaScan(
          period.times(of: chunk), of: .stories(minPoints: minPoints), for: .askedFor,
          streams: chunker.streams(for: chunk), session: session)
        try session.wait { scan.isFinished }
        try session.crawler.commit()
        if session.isRefreshing, scan.shortfall == nil { try oweUnlisted(on: chunk, after: scan) }
        let askedIds = try record(chunk, after: scan, index: index)
        chunker.learn(from: chunk, hits: scan.itemCount, ids: askedIds)
        daysDone += chunk.count
        try onDoneFrom(chunk.lowerBound)
        rest = days.before(chunk)
      }
    }
  }

  /// Notes the listing, first asking Firebase for whatever Algolia may have left out. Returns how many ids that was.
  private func record(_ chunk: ClosedRange<Day>, after scan: AlgoliaScan, index: AlgoliaIndex?) throws -> Int
  {
    let indexTime = scan.shortfall == nil ? index?.asOf : nil
    // Where every item is wanted, the ids have been seen to, and only the scores are at stake.
    let needsFirebase = scope.storyPoints != nil && (indexTime == nil || index?.isStalled == true)
    if let shortfall = scan.shortfall {
      session.report.warnings.append(
        "\(shortfall); \(needsFirebase ? "Firebase was asked instead" : "scores may be behind")")
    }
    guard needsFirebase, let ids = try doubtfulIds(of: chunk, indexTime: indexTime) else {
      try commitListings(of: chunk, after: scan, asOf: indexTime)
      return 0
    }
    try session.crawler.owe(slicesOf: ids, insisting: session.isRefreshing) { slice in
      // A stored story is read again, as its points decide whether it is wanted.
      let unknown = try slice.filter { try writer.stored($0).map { $0.item.isPost || $0.isStub } ?? true }
      return unknown.map { Debt($0, .backfill, duties: .restore, minPoints: minPoints) }
    }
    try session.finishFetching()
    // An id that failed or answered `null` may be a story, and nothing but the listing would stand for it.
    if try !writer.owed.hasUnanswered(in: ids) {
      try commitListings(
        of: chunk, after: scan, asOf: session.isServedByArchive ? indexTime : period.top.time)
    }
    return ids.count
  }

  private func commitListings(of chunk: ClosedRange<Day>, after scan: AlgoliaScan, asOf time: Int?) throws {
    guard let time else { return }
    session.crawler.oweAtNextCommit { try scan.recordListings(of: chunk, asOf: time) }
    try session.crawler.commit()
  }

  /// A stored story that is no longer listed may have been deleted, or have lost points.
  private func oweUnlisted(on chunk: ClosedRange<Day>, after scan: AlgoliaScan) throws {
    let stories = try writer.stories(on: chunk, minPoints: minPoints).filter {
      !scan.lacks(Day(utc: $0.time))
    }
    try session.crawler.owe(scan.debts(forMissing: stories.map(\.id)))
  }

  /// The ids of the stories that Algolia may lack, or whose points it may have frozen.
  private func doubtfulIds(of chunk: ClosedRange<Day>, indexTime: Int?) throws -> ClosedRange<Int>? {
    let times = period.times(of: chunk)
    let start = max(times.lowerBound, (indexTime ?? 0) - SiteTime.settling)
    guard start <= times.upperBound else { return nil }
    let locator = IdLocator(session: session, top: period.top)
    return ClosedRange(
      from: try locator.firstId(toProve: start), through: try locator.lastId(toProve: times.upperBound))
  }
}
