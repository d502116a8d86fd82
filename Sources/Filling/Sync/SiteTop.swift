import Archive
import Basics
import HackerNews

/// Where the site stands, by its newest items. Neither `maxitem` nor the local clock is taken on trust.
struct SiteTop {
  /// How many ids in a row must be silent before the search for an answering one moves on.
  private static let window = 16
  /// So many silent ids above the newest item are believed to be late, and asked for. More are a wrong `maxitem`.
  private static let longestSilence = 2000

  /// The highest id worth asking for.
  let highestId: Int
  /// The highest id that is known to have an item.
  let newestId: Int
  /// The site has reached this time.
  let time: Int

  /// `mentionedId` is one that the site has named elsewhere, in case `maxitem` is too low.
  init(session: SyncSession, mentionedId: Int) throws {
    let writer = session.writer
    let knownId = try writer.value(of: .newestId) ?? 0
    let claimedId = max(try session.require(session.firebase.highestId()), mentionedId, knownId)
    newestId = try Self.newestId(above: knownId, through: claimedId, near: mentionedId, probe: session.probe)
    highestId = min(claimedId, newestId + Self.longestSilence)
    guard newestId > 0 || claimedId == 0 else {
      throw Interruption.unavailable("Firebase answers null for all of its newest items")
    }
    if highestId < claimedId {
      session.report.warnings.append(
        "Firebase gives \(claimedId) as its highest id, but has no items above \(newestId)")
    }
    let times = try Self.newestTimes(through: newestId, probe: session.probe)
    // Only a site of one item has to be taken at that item's word.
    let witnessed = SiteTime.latest(among: times) ?? (newestId == 1 ? times.first : nil)
    guard let time = try witnessed ?? writer.siteTime ?? (newestId <= 1 ? Day.launch.utcStart : nil) else {
      throw Interruption.unavailable("Firebase answers null for nearly all of its newest items")
    }
    self.time = time
  }

  private static func newestId(
    above knownId: Int, through claimedId: Int, near mentionedId: Int, probe: Probe
  ) throws -> Int {
    func highestAnswering(through id: Int, count: Int) throws -> Int? {
      let ids = ClosedRange(from: max(knownId + 1, id - count + 1), through: id)
      return try ids.flatMap { try probe.existing(among: Array($0)).last }
    }
    if let id = try highestAnswering(through: claimedId, count: 1) { return id }
    if let id = try highestAnswering(through: claimedId, count: window) { return id }
    // A silent window in the middle of the site would mislead the search by years. So it starts from an id that the
    // feeds name, and comes down from the top in growing strides before it halves what is left.
    var newest = try highestAnswering(through: mentionedId, count: window) ?? knownId
    var low = newest
    var high = claimedId - window + 1
    var stride = window
    while low + 1 < high {
      let top = min(high - 1, max(high - stride, (low + high + window) / 2))
      if let id = try highestAnswering(through: top, count: window) {
        newest = max(newest, id)
        low = top
      } else {
        high = top - window + 1
        stride = min(4 * stride, claimedId)
      }
    }
    return newest
  }

  /// The times of enough of the newest items for two of them to bear each other out.
  private static func newestTimes(through id: Int, probe: Probe) throws -> [Int] {
    var times: [Int] = []
    for count in [3, 4 * window] where times.count < 3 && id > 0 {
      times = try probe.landmarks(among: Array(max(1, id - count + 1)...id)).map(\.time)
    }
    return times.suffix(SiteTime.witnessCount)
  }
}

extension SyncSession {
  /// Asks where the site stands, once in a run, and writes it down.
  func findSiteTop(mentionedId: Int = 0) throws -> SiteTop {
    if let siteTop { return siteTop }
    let top = try SiteTop(session: self, mentionedId: mentionedId)
    try writer.transaction {
      try writer.set(.newestId, to: top.newestId)
      try writer.set(.newestTime, to: top.time)
      try writer.set(.newestChecked, to: now)
    }
    siteTop = top
    noteExisting(id: top.newestId)
    return top
  }
}
