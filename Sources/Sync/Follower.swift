import Archive
import Basics
import HackerNews
import Upstream

/// A plain `sync`: follows the site from where the last one stopped, the most valuable work first.
package struct Follower {
  private static let frontPageLength = 30
  /// More ids than the site gives out in many years: a higher jump is a broken reply.
  private static let largestJump = 60_000_000
  /// Old bookmarked stories that one sync reads again, for their titles and scores.
  private static let bookmarkRereadLimit = 20

  private let session: SyncSession
  private var writer: ArchiveWriter { session.writer }
  private var crawler: Crawler { session.crawler }

  package init(session: SyncSession) { self.session = session }

  /// The first sync takes in the last three days, from a midnight so that all its days are whole.
  package static func firstDay(ofSyncAt time: Int) -> Day { Day(utc: time).advanced(by: -3) }

  package func run(bookmarks: [Int], includesHistory: Bool) throws {
    let start = session.now
    // Recorded before any request, or an outage would move the archive's start.
    let firstSync = try writer.value(of: .firstSync) ?? start
    try writer.set(.firstSync, to: firstSync)
    let firstDay = Self.firstDay(ofSyncAt: firstSync)

    var feedResults: [Feed: Result<[Int], RequestFailure>] = [:]
    for feed in Feed.inAPI { session.client.send(session.firebase.feed(feed)) { feedResults[feed] = $0 } }
    let highestId = try session.require(session.firebase.highestId())
    session.beginItemPhase("Feeds")
    try session.wait { feedResults.count == Feed.inAPI.count }
    let feeds = try store(feedResults, at: start)

    let firstId = try advanceCursor(to: highestId, at: start, firstDay: firstDay)
    let oldFavourites = ((feeds[.top] ?? []) + (feeds[.best] ?? [])).uniqued.filter { $0 < firstId }
    try writer.transaction {
      for debt in try bookmarkDebts(bookmarks) { try writer.owed.add(debt, due: start) }
    }
    session.beginItemPhase("New items", expecting: try writer.owed.countDue(at: session.now))
    for priority in [Debt.Priority.requested, .feed, .new] { try crawler.requestDue(priority) }
    try crawler.owe(
      try oldFavourites.filter { try writer.wholeThreadTime($0) == nil }.map {
        Debt($0, .thread, duties: .descend)
      })
    for priority in [Debt.Priority.thread, .reread] { try crawler.requestDue(priority) }
    try session.finishFetching()

    let today = Day(utc: session.now)
    let sweep = StorySweep(session: session, days: min(includesHistory ? .launch : firstDay, today)...today)
    if try !sweep.run(highestId: highestId) {
      try crawler.owe(try stale((feeds[.top] ?? []) + (feeds[.best] ?? []), olderThan: 3 * Schedule.hour))
    }
    session.beginItemPhase("Earlier work", expecting: try writer.owed.countDue(at: session.now))
    try crawler.requestDue(.backfill)
  }

  private func store(_ results: [Feed: Result<[Int], RequestFailure>], at time: Int) throws -> [Feed: [Int]] {
    var feeds: [Feed: [Int]] = [:]
    for feed in Feed.inAPI {
      do {
        feeds[feed] = try results[feed]?.get()
      } catch {
        session.report.failures.append("the \(feed.rawValue) feed could not be fetched (\(error))")
      }
    }
    // The front page's scores move fastest. Algolia refreshes the other stories' in bulk.
    let frontPage = try stale(
      (feeds[.top] ?? []).prefix(Self.frontPageLength), olderThan: 10 * Schedule.minute)
    let unread = try stale(Feed.inAPI.flatMap { feeds[$0] ?? [] }.uniqued, olderThan: 7 * Schedule.day)
    try crawler.owe(frontPage + unread) {
      for (feed, ids) in feeds { try writer.recordSnapshot(of: feed, ids: ids, at: time) }
    }
    return feeds
  }

  /// Debts for those of the ids that Firebase has not served lately.
  private func stale(_ ids: some Sequence<Int>, olderThan age: Int) throws -> [Debt] {
    try ids.filter { id in
      guard let stored = try writer.stored(id), stored.source == .firebase else { return true }
      return session.now - (stored.fetched ?? 0) >= age
    }.map { Debt($0, .feed) }
  }

  /// Owes every id since the cursor, and moves it. Returns the first id that plain syncs cover.
  private func advanceCursor(to highestId: Int, at time: Int, firstDay: Day) throws -> Int {
    let firstId = try writer.value(of: .firstFollowedId) ?? locateStart(of: firstDay, highestId: highestId)
    let cursor = try writer.value(of: .cursor) ?? firstId - 1
    guard highestId - cursor <= Self.largestJump else {
      throw Interruption.unavailable(
        "Firebase's highest id jumped from \(cursor) to \(highestId), which cannot be right")
    }
    let lastTime = try writer.value(of: .cursorTime)
    try writer.transaction {
      for id in stride(from: cursor + 1, through: highestId, by: 1) {
        try writer.owed.add(Debt(id, .new, duties: [.link, .cover]), due: time)
      }
      if let days = ClosedRange(
        from: lastTime.map(Day.init(utc:)) ?? firstDay, through: Day(utc: time).advanced(by: -1))
      {
        try writer.updateDayRecords(days) { $0.isComplete = !$0.isPruned }
      }
      try writer.set(.firstFollowedId, to: firstId)
      try writer.set(.cursor, to: max(cursor, highestId))
      try writer.set(.cursorTime, to: time)
    }
    return firstId
  }

  private func locateStart(of day: Day, highestId: Int) throws -> Int {
    // Feed stories are stored by now, and the oldest of the day is a close hint.
    try session.finishFetching()
    let hint = try writer.storyIds(on: day...Day.all.upperBound, minPoints: 0).last ?? highestId
    let locator = IdLocator(session: session, highestId: highestId)
    let first = try locator.firstId(from: day.utcStart, near: hint)
    guard try first <= highestId || highestId == 0 || locator.isAnswering(around: highestId) else {
      throw Interruption.unavailable("Firebase answers null for all of its newest items")
    }
    return try locator.widened(first, direction: -1, toHold: day.utcStart...Int.max)
  }

  private func bookmarkDebts(_ ids: [Int]) throws -> [Debt] {
    var rereads = 0
    return try ids.compactMap { id in
      let whole = Debt(id, .thread, duties: [.climb, .descend, .restore])
      guard let stored = try writer.stored(id) else { return Debt(id, .feed, duties: whole.duties) }
      let root = try stored.item.root.flatMap(writer.stored) ?? stored
      guard let fetched = try [id, root.item.id].compactMap(writer.wholeThreadTime).max() else {
        return whole
      }
      if Schedule.isThreadStale(fetched: fetched, posted: root.item.time ?? 0, now: session.now) {
        return whole
      }
      guard session.now - (root.fetched ?? 0) > 30 * Schedule.day, rereads < Self.bookmarkRereadLimit else {
        return nil
      }
      rereads += 1
      return Debt(root.item.id, .reread)
    }
  }
}
