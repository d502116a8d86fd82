import Archive
import Basics
import HackerNews

/// Accounts for every id of some days: from Algolia in bulk, and from Firebase for the ids that are left.
///
/// It records no claim. Once the ids are there, with a few on each side, they prove the days whole.
final class ItemPass {
  /// A day that lacks no more than this share of its ids, and none in a long gap, is not worth a scan.
  /// What it lacks is mostly dead or deleted, which Algolia does not have.
  private static let scatteredShare = 0.2
  private static let longGap = 50

  private let session: SyncSession
  private let period: Period
  private let locator: IdLocator
  private var writer: ArchiveWriter { session.writer }
  private var chunker = Chunker()
  private var daysDone = 0
  private var scannedDays: Set<Day> = []
  private var shortfall: String?

  init(session: SyncSession, period: Period) {
    self.session = session
    self.period = period
    locator = IdLocator(session: session, top: period.top)
  }

  /// Returns the days whose stories it has had from Algolia on the way, or has tried to.
  func run(_ days: [Day], expectedItems: Int?, onDoneFrom: (Day) throws -> Void = { _ in }) throws -> Set<Day>
  {
    guard !days.isEmpty else { return [] }
    let addedBefore = session.report.added
    session.beginPhase("History", unit: expectedItems == nil ? "days" : "items") { [unowned self, session] in
      expectedItems.map { (session.report.added - addedBefore, $0) } ?? (daysDone, days.count)
    }
    defer { session.beginItemPhase("History") }
    for stretch in days.runs.reversed() { try fill(stretch, onDoneFrom: onDoneFrom) }
    if let shortfall { session.report.warnings.append("\(shortfall); Firebase was asked instead") }
    return scannedDays
  }

  /// Each chunk takes the ids below the last one's, so only the stretch's two ends have to be found exactly.
  private func fill(_ stretch: ClosedRange<Day>, onDoneFrom: (Day) throws -> Void) throws {
    var rest: ClosedRange<Day>? = stretch
    var lastChunksFirstId: Int?
    while let days = rest {
      let (chunk, needsScan) = try nextChunk(of: days)
      rest = days.before(chunk)
      let scan = needsScan ? try scan(chunk, isNewest: lastChunksFirstId == nil, isOldest: rest == nil) : nil
      var idCount = scan?.itemCount ?? 0
      if let scan, chunk.contains(where: scan.lacks) {
        try oweWhatServerMayHave(of: chunk, after: scan)
        lastChunksFirstId = nil
      } else {
        let times = period.times(of: chunk)
        let lastId = try lastChunksFirstId.map { $0 - 1 } ?? locator.lastId(toProve: times.upperBound)
        let isMostlyStored =
          !session.isRefreshing && scan?.shortfall == nil && session.algoliaIndex?.isStalled != true
        let firstId =
          try rest != nil && isMostlyStored
          ? locator.firstStoredId(from: times.lowerBound) : locator.firstId(toProve: times.lowerBound)
        let ids = ClosedRange(from: firstId, through: lastId)
        if let ids { try oweWhatIsLeft(of: ids, after: scan) }
        if session.isRefreshing, let scan {
          // An item that is dated here but lies elsewhere in the ids may be a foreign dump's.
          let strays = try writer.liveIds(on: chunk).filter { ids?.contains($0) != true }
          try session.crawler.owe(scan.debts(forMissing: strays))
        }
        lastChunksFirstId = min(firstId, lastId + 1)
        idCount = ids?.count ?? 0
      }
      chunker.learn(from: chunk, hits: scan?.itemCount ?? 0, ids: idCount)
      daysDone += chunk.count
      try onDoneFrom(chunk.lowerBound)
    }
  }

  /// The newest of the days, as many as are alike in whether they need a scan.
  private func nextChunk(of days: ClosedRange<Day>) throws -> (days: ClosedRange<Day>, needsScan: Bool) {
    let chunk = chunker.chunk(endOf: days)
    let needsScan = try needsScan(chunk.upperBound)
    let unlike = try chunk.reversed().dropFirst().first { try self.needsScan($0) != needsScan }
    return ((unlike?.advanced(by: 1) ?? chunk.lowerBound)...chunk.upperBound, needsScan)
  }

  private func needsScan(_ day: Day) throws -> Bool {
    guard !session.isRefreshing, let ids = try writer.idsAround(day, highestId: period.top.highestId) else {
      return true
    }
    let gaps = try writer.accounted.gaps(in: ids).map(\.count)
    let missingShare = Double(gaps.reduce(0, +)) / Double(ids.count)
    return missingShare > Self.scatteredShare || gaps.contains { $0 >= Self.longGap }
  }

  private func scan(_ chunk: ClosedRange<Day>, isNewest: Bool, isOldest: Bool) throws -> AlgoliaScan {
    let index = try session.findAlgoliaIndex()
    let times = period.times(of: chunk)
    let start = isOldest ? max(0, times.lowerBound - IdLocator.margin) : times.lowerBound
    let end = isNewest ? times.upperBound + IdLocator.margin : times.upperBound
    let scan = AlgoliaScan(
      start...end, of: .everything, for: .askedFor, streams: chunker.streams(for: chunk), session: session)
    try session.wait { scan.isFinished }
    if scan.shortfall == nil, let index {
      session.crawler.oweAtNextCommit { try scan.recordListings(of: chunk, asOf: index.asOf) }
    }
    try session.crawler.commit()
    shortfall = scan.shortfall ?? shortfall
    scannedDays.formUnion(chunk)
    return scan
  }

  /// Another archive has no answer for the ids in its own long gaps, which may be most of the site's.
  private func oweWhatServerMayHave(of chunk: ClosedRange<Day>, after scan: AlgoliaScan) throws {
    guard let first = scan.ids.min(), let last = scan.ids.max() else { return }
    for day in chunk.reversed() {
      let around = try writer.idsAround(day, highestId: period.top.highestId)
      guard let ids = around?.intersection(max(1, first - Self.longGap)...(last + Self.longGap)) else {
        continue
      }
      let gaps = try writer.accounted.gaps(in: ids).filter { $0.count < Self.longGap || !scan.lacks(day) }
      let missingShare = Double(gaps.reduce(0) { $0 + $1.count }) / Double(ids.count)
      guard missingShare <= 2 * Self.scatteredShare || !scan.lacks(day) else { continue }
      for gap in gaps.filter({ $0.lowerBound <= period.top.highestId }) {
        try oweWhatIsLeft(of: gap, after: scan)
      }
    }
  }

  private func oweWhatIsLeft(of ids: ClosedRange<Int>, after scan: AlgoliaScan?) throws {
    try session.crawler.owe(slicesOf: ids, insisting: session.isRefreshing) { slice in
      // What Algolia no longer has may have been deleted since it was stored.
      let left =
        try session.isRefreshing
        ? slice.filter { scan?.ids.contains($0) != true } : Array(writer.accounted.gaps(in: slice).joined())
      return left.map { Debt($0, .backfill, duties: .restore) }
    }
  }
}
