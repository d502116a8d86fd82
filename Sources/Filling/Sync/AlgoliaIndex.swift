import Archive
import Basics
import HackerNews
import Upstream

/// How far Algolia's index has come. A stalled one answers as if all were well, so its newest items are held
/// against Firebase's.
struct AlgoliaIndex {
  /// The usual lag is a minute.
  private static let longestLag = Schedule.hour / 2
  /// On a quiet site the index is not behind if it lacks only so many items, which may well be dead.
  private static let quietIds = 5

  /// Its items and their points are as they were at this site time.
  let asOf: Int
  /// It has indexed an item with this id, and so has had its chance at every lower one.
  let newestId: Int
  let isStalled: Bool

  fileprivate init(latestHits: [Item], top: SiteTop, probe: Probe) throws {
    // The latest by date may be old strays, so their ids decide which are the newest.
    let newest = latestHits.sorted { $0.id > $1.id }.prefix(SiteTime.witnessCount)
    newestId = newest.first?.id ?? 0
    let newestTime = min(SiteTime.latest(among: newest.compactMap(\.time)) ?? 0, top.time)
    let lacking = ClosedRange(from: newestId + 1, through: top.newestId)
    let isLagging = newestTime < top.time - Self.longestLag
    let isQuiet =
      try lacking.map { try isLagging && $0.count <= Self.quietIds && probe.areUnindexable(Array($0)) }
      ?? true
    asOf = isQuiet ? top.time : newestTime
    isStalled = isLagging && !isQuiet
  }
}

extension SyncSession {
  /// Asks how far the index has come, once in a run; nil if Algolia does not answer.
  func findAlgoliaIndex() throws -> AlgoliaIndex? {
    guard algoliaIndex == nil, algoliaOutage == nil else { return algoliaIndex }
    let top = try findSiteTop()
    // The window leaves out the strays that are years ahead, and the page has room for a few others.
    let times = 0...(top.time + 365 * Schedule.day)
    switch try fetch([algolia.page(.everything, times: times, size: 4 * SiteTime.witnessCount)])[0] {
    case .failure(let failure):
      algoliaOutage = failure.isServiceDown ? "\(failure)" : "Algolia is not answering (\(failure))"
    case .success(let page):
      let index = try AlgoliaIndex(latestHits: page.items, top: top, probe: probe)
      if index.isStalled { report.warnings.append("Algolia's index stopped at \(Timestamp.iso(index.asOf))") }
      algoliaIndex = index
      noteExisting(id: index.newestId)
    }
    return algoliaIndex
  }
}
