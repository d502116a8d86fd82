import Archive
import Basics
import HackerNews

/// The ids that plain syncs answer for: every one from the first sync's first day on.
struct NewIds {
  /// A first sync that fails for this long still starts where it would have. A longer wait is a wrong clock.
  private static let longestFalseStart = 14 * Schedule.day
  /// An id that the user named is kept in mind if the site will reach it within about two months.
  private static let namedIdReach = 1_000_000

  let session: SyncSession
  private var writer: ArchiveWriter { session.writer }

  /// To be called before any request, or an outage would move the archive's start.
  func noteAttempt() throws {
    guard try writer.value(of: .firstSync) == nil, try sinceFirstAttempt() == nil else { return }
    try writer.set(.firstAttempt, to: session.now)
  }

  /// Makes every id up to the site's highest wanted. Returns where the ids that plain syncs follow start.
  func advance(to top: SiteTop) throws -> (day: Day, id: Int) {
    // The newest items are always a little behind, so just after midnight a clock that agrees with them names the day.
    let present = (0...Schedule.hour).contains(session.now - top.time) ? session.now : top.time
    let recorded = try writer.value(of: .firstSync).flatMap { $0 < present + Schedule.day ? $0 : nil }
    let firstSync = try recorded ?? present - (sinceFirstAttempt() ?? 0)
    try writer.set(.firstSync, to: firstSync)
    let firstDay = PlainSync.firstDay(ofSyncAt: firstSync)
    let knownFirstId = try writer.value(of: .firstFollowedId)
    let firstId = try knownFirstId ?? locateStart(of: firstDay, top: top)
    try writer.transaction {
      let owed = writer.owed
      let cursor = min(try writer.value(of: .cursor) ?? firstId - 1, top.highestId)
      // An upgraded archive has a cursor, but may have holes below it.
      if knownFirstId == nil, let passed = ClosedRange(from: firstId, through: cursor) {
        for gap in try writer.accounted.gaps(in: passed) { try owed.wanted.add(gap) }
      }
      if let new = ClosedRange(from: cursor + 1, through: top.highestId) { try owed.wanted.add(new) }
      // They may be left from a `maxitem` that was too high.
      try owed.withdraw(above: top.highestId, farthestNamedId: top.highestId + Self.namedIdReach)
      try writer.set(.firstFollowedId, to: firstId)
      try writer.set(.cursor, to: top.highestId)
    }
    return (firstDay, firstId)
  }

  /// Owes and requests the wanted ids, newest first, as room allows.
  func fetchWanted(siteTime: Int) throws {
    while let run = try writer.owed.wanted.highest {
      let slice = max(run.lowerBound, run.upperBound - Crawler.sliceSize + 1)...run.upperBound
      var ids: [Int] = []
      var dumpedDays: Set<Day> = []
      for id in slice.reversed() {
        let stored = try writer.stored(id)
        if isWorthFetching(stored, siteTime: siteTime) {
          ids.append(id)
        } else if let stored, stored.source == .dump, stored.item.isComment, let day = stored.item.utcDay {
          dumpedDays.insert(day)
        }
      }
      try session.crawler.owe(ids.map { Debt($0, .new, duties: .link) }) {
        try writer.owed.wanted.remove(slice)
        // A dump may have been taken while the threads were open.
        for day in dumpedDays { try writer.noteOpen(day) }
      }
      try session.wait { session.crawler.hasRoom }
    }
  }

  /// A stored item is read again for its place in its thread, unless that has closed or it starts one.
  private func isWorthFetching(_ stored: StoredItem?, siteTime: Int) -> Bool {
    guard let stored else { return true }
    if stored.source == .firebase, stored.item.isPost { return false }
    return stored.item.time.map { siteTime - $0 < Schedule.threadLife } ?? true
  }

  /// nil if there was none, or the clock has jumped since.
  private func sinceFirstAttempt() throws -> Int? {
    guard let attempt = try writer.value(of: .firstAttempt) else { return nil }
    let wait = session.now - attempt
    return (0...Self.longestFalseStart).contains(wait) ? wait : nil
  }

  private func locateStart(of day: Day, top: SiteTop) throws -> Int {
    // The feeds' stories are good landmarks, once they are stored.
    try session.finishFetching()
    return try IdLocator(session: session, top: top).firstId(toProve: day.utcStart)
  }
}
