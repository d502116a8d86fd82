import Archive
import Basics
import HackerNews
import Upstream

/// A plain `sync`: follows the site from where the last one stopped, the most valuable work first.
package struct PlainSync {
  /// Old bookmarked stories that one sync reads again, for their titles and scores.
  private static let bookmarkRereadLimit = 20

  private let session: SyncSession
  private var writer: ArchiveWriter { session.writer }
  private var crawler: Crawler { session.crawler }

  package init(session: SyncSession) { self.session = session }

  /// The first sync takes in the last three days, from a midnight so that all its days are whole.
  package static func firstDay(ofSyncAt time: Int) -> Day { Day(utc: time).advanced(by: -3) }

  package func run(bookmarks: [Int], includesHistory: Bool) throws {
    let newIds = NewIds(session: session)
    try newIds.noteAttempt()
    try session.requireWelcome(at: session.firebase.service)
    let feeds = try fetchFeeds()
    let top = try session.findSiteTop(mentionedId: feeds.values.joined().max() ?? 0)
    session.beginItemPhase("Feeds")
    try store(feeds)

    let start = try newIds.advance(to: top)
    try writer.transaction {
      for debt in try bookmarkDebts(bookmarks) { try writer.owed.add(debt, now: session.now) }
    }
    session.beginItemPhase("New items", expecting: try writer.owed.countDue(at: session.now))
    for priority in [Debt.Priority.requested, .feed, .new] {
      try crawler.requestDue(priority, through: top.highestId)
    }
    try newIds.fetchWanted(siteTime: top.time)
    let favourites = ((feeds[.top] ?? []) + (feeds[.best] ?? [])).uniqued
    let oldThreads = try favourites.filter { try $0 < start.id && writer.threadFetch($0) == nil }
    try crawler.owe(oldThreads.map { Debt($0, .thread, duties: .descend) })
    for priority in [Debt.Priority.thread, .reread] {
      try crawler.requestDue(priority, through: top.highestId)
    }
    try session.finishFetching()

    let sweep = StorySweep(
      session: session, top: top, followedFrom: start.day, includesHistory: includesHistory)
    if try !sweep.run() { try crawler.owe(try stale(favourites, olderThan: 3 * Schedule.hour)) }
    let rechecks = Rechecks(session: session, top: top)
    try rechecks.readClosedThreads()
    try rechecks.readJobsThatLackText()
    session.beginItemPhase("Earlier work", expecting: try writer.owed.countDue(at: session.now))
    try crawler.requestDue(.backfill, through: top.highestId)
    try SecondOpinions(session: session).run()
  }

  private func fetchFeeds() throws -> [Feed: [Int]] {
    var feeds: [Feed: [Int]] = [:]
    var failedByReason: [String: [String]] = [:]
    for (feed, result) in zip(Feed.inAPI, try session.fetch(Feed.inAPI.map(session.firebase.feed))) {
      switch result {
      case .success(let ids): feeds[feed] = ids
      case .failure(let failure) where failure.isServiceDown: throw Interruption.unavailable("\(failure)")
      case .failure(let failure): failedByReason[failure.description, default: []].append(feed.rawValue)
      }
    }
    for (reason, names) in failedByReason.sorted(by: { $0.key < $1.key }) {
      let subject = names.count == 1 ? "\(names[0]) feed" : "feeds \(names.joined(separator: ", "))"
      session.report.failures.append("the \(subject) could not be fetched (\(reason))")
    }
    return feeds
  }

  private func store(_ feeds: [Feed: [Int]]) throws {
    // The front page's scores move fastest. Algolia refreshes the other stories' in bulk.
    let frontPage = try stale(
      (feeds[.top] ?? []).prefix(Feed.frontPageLength), olderThan: 10 * Schedule.minute)
    let unread = try stale(Feed.inAPI.flatMap { feeds[$0] ?? [] }.uniqued, olderThan: 7 * Schedule.day)
    try crawler.owe(frontPage + unread) {
      for (feed, ids) in feeds { try writer.recordSnapshot(of: feed, ids: ids, at: session.now) }
    }
  }

  /// Debts for those of the ids that Firebase has not served lately.
  private func stale(_ ids: some Sequence<Int>, olderThan age: Int) throws -> [Debt] {
    try ids.filter { id in
      guard let stored = try writer.stored(id), stored.source == .firebase else { return true }
      return Schedule.hasPassed(age, since: stored.fetched ?? 0, now: session.now)
    }.map { Debt($0, .feed) }
  }

  private func bookmarkDebts(_ ids: [Int]) throws -> [Debt] {
    var rereads = 0
    return try ids.compactMap { id in
      let whole = Debt(id, .thread, duties: [.climb, .descend, .restore])
      guard let stored = try writer.stored(id) else {
        return id <= session.siteTop?.highestId ?? 0 ? Debt(id, .feed, duties: whole.duties) : nil
      }
      let root = try stored.item.root.flatMap(writer.stored) ?? stored
      let fetches = try [id, root.item.id].compactMap(writer.threadFetch)
      guard let lastFetch = fetches.max(by: { $0.asOf < $1.asOf }),
        !Schedule.isStale(lastFetch, posted: root.item.time ?? 0, now: session.now)
      else { return whole }
      guard Schedule.hasPassed(30 * Schedule.day, since: root.fetched ?? 0, now: session.now),
        rereads < Self.bookmarkRereadLimit
      else { return nil }
      rereads += 1
      return Debt(root.item.id, .reread)
    }
  }
}
