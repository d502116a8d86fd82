import Archive
import Basics
import HackerNews
import Platform
import Upstream

/// Fetches owed ids from Firebase, and commits what arrives from either API.
///
/// An id is owed before it is requested. One transaction then stores the item, settles the debt and records
/// the debts that follow from it, so a run can die at any moment without losing anything.
final class Crawler {
  /// Enough requests to keep the network busy through a long commit.
  private static let queueDepth = 4000
  private static let batchSize = 20000
  private static let commitInterval = 1.0

  private unowned let session: SyncSession
  private(set) var answeredCount = 0
  private(set) var lastFailure: RequestFailure?
  private(set) var outage: RequestFailure?

  /// Ids that are requested, or answered but not yet committed.
  private var inFlight: Set<Int> = []
  /// Ids that failed or answered `null`, which this run leaves alone from then on.
  private var failed: Set<Int> = []
  private var nulled: Set<Int> = []
  private var answers: [(id: Int, item: Item?)] = []
  private var hits: [(item: Item, isAskedFor: Bool)] = []
  private var records: [() throws -> Void] = []
  private var secondOpinions = 0
  private var lastCommit = monotonicSeconds()
  private var followUps: FollowUps

  /// Algolia's copies show items as they were at this time, or later.
  var algoliaCopyTime: Int?

  init(session: SyncSession) {
    self.session = session
    followUps = FollowUps(writer: session.writer)
  }

  var failedCount: Int { failed.count }
  var outstandingCount: Int { inFlight.count }
  var hasRoom: Bool { inFlight.count < Self.queueDepth }
  var isIdle: Bool { inFlight.isEmpty && hits.isEmpty && records.isEmpty && secondOpinions == 0 }

  var isCommitDue: Bool {
    let waiting = answers.count + hits.count
    guard waiting > 0 || !records.isEmpty else { return false }
    // Going down a thread, each commit gives the next requests, so a short queue cannot wait.
    let isRunningDry = inFlight.count - answers.count <= answers.count / 8 && hits.isEmpty
    return waiting >= Self.batchSize || isRunningDry || monotonicSeconds() - lastCommit >= Self.commitInterval
  }

  /// Records the debts, with whatever `record` writes, and requests them.
  func owe(_ debts: [Debt], alongWith record: () throws -> Void = {}) throws {
    try request(
      session.writer.transaction {
        try record()
        return try enter(debts)
      })
  }

  /// Requests the ids of one priority that are due, newest first, as room allows.
  func requestDue(_ priority: Debt.Priority) throws {
    var below = Int.max
    while case let ids = try session.writer.owed.due(
      at: session.now, priority: priority, below: below, limit: 1000),
      let last = ids.last
    {
      request(ids)
      below = last
      try session.wait { hasRoom }
    }
  }

  /// Takes items from Algolia. Unless the user asked for them, those that were pruned stay out.
  func add(hits items: [Item], isAskedFor: Bool) {
    hits += items.map { ($0, isAskedFor) }
  }

  /// Runs `record` in the transaction that stores all that has arrived so far.
  func atNextCommit(_ record: @escaping () throws -> Void) { records.append(record) }

  /// Lets threads that were fetched in this run be forgotten, to bound memory.
  func forgetThreads() { followUps = FollowUps(writer: session.writer) }

  func commit() throws {
    guard !answers.isEmpty || !hits.isEmpty || !records.isEmpty else { return }
    let now = session.now
    let due = try session.writer.transaction {
      try storeHits(now: now)
      let debts = try storeAnswers(now: now)
      for record in records { try record() }
      inFlight.subtract(answers.map(\.id))
      return try enter(debts)
    }
    (answers, hits, records) = ([], [], [])
    lastCommit = monotonicSeconds()
    request(due)
  }

  /// Records debts as due now, and returns the ids to request.
  private func enter(_ debts: [Debt]) throws -> [Int] {
    let (writer, now) = (session.writer, session.now)
    return try debts.compactMap { debt in
      if !debt.duties.contains(.restore), try writer.wasPruned(debt.id) { return nil }
      try writer.owed.add(debt, due: now)
      return try debt.priority != .requested && writer.owed.isPostponed(debt.id, at: now) ? nil : debt.id
    }
  }

  private func request(_ ids: [Int]) {
    for id in ids where !failed.contains(id) && !nulled.contains(id) && inFlight.insert(id).inserted {
      session.client.send(session.firebase.item(id)) { [unowned self] result in
        answeredCount += 1
        switch result {
        case .success(let item): answers.append((id, item))
        case .failure(let failure):
          inFlight.remove(id)
          failed.insert(id)
          lastFailure = failure
          if failure.isServiceDown { outage = failure }
        }
      }
    }
  }

  private func storeAnswers(now: Int) throws -> [Debt] {
    let owed = session.writer.owed
    var settled: [Int: Debt] = [:]
    var arrivals: [Arrival] = []
    for (id, item) in answers {
      var debt = try owed.debt(id) ?? Debt(id, .reread)
      guard let item else {
        debt.nulls += 1
        nulled.insert(id)
        try owed.postpone(debt, due: Schedule.retry(afterNulls: debt.nulls, now: now))
        if debt.nulls >= Schedule.nullsBeforeAlgolia { try askAlgolia(about: id) }
        continue
      }
      try owed.settle(id)
      if let points = debt.minPoints, !item.isPost || item.score ?? 0 < points { continue }
      settled[id] = debt
      arrivals.append(Arrival(item, from: .firebase))
    }
    let changes = try store(arrivals, now: now)
    for change in changes {
      if let due = Schedule.reread(change.after, now: now) {
        try owed.add(Debt(change.after.id, .reread), due: due)
      }
    }
    return try followUps.debts(after: changes, settled: settled, now: now)
  }

  private func storeHits(now: Int) throws {
    let writer = session.writer
    let wanted = try hits.filter { try $0.isAskedFor || !writer.wasPruned($0.item.id) }.map(\.item)
    let offered = Dictionary(wanted.map { ($0.id, $0) }) { _, last in last }
    for change in try store(wanted.map { Arrival($0, from: .algolia) }, now: now) {
      guard let hit = offered[change.after.id] else { continue }
      if let before = change.before, before.source == .firebase {
        // Algolia cannot overrule Firebase, but a copy that differs is a reason to ask again.
        let differs =
          !before.item.isLive || hit.plainTitle != before.item.plainTitle || hit.parent != before.item.parent
        if differs {
          try writer.owed.add(Debt(hit.id, .reread), due: max(now, (before.fetched ?? 0) + 6 * Schedule.hour))
        }
      } else if let time = hit.time, time + Schedule.editWindow > algoliaCopyTime ?? now {
        try writer.owed.add(Debt(hit.id, .reread), due: time + Schedule.editWindow)
      }
    }
  }

  private func store(_ arrivals: [Arrival], now: Int) throws -> [ItemChange] {
    var changes: [ItemChange] = []
    try session.writer.store(arrivals, at: now) { changes.append($0) }
    session.report.added += changes.count(where: \.isNew)
    session.report.updated += changes.count(where: \.isUpdate)
    return changes
  }

  /// Firebase can answer `null` for an item that is on the site.
  private func askAlgolia(about id: Int) throws {
    guard session.algoliaOutage == nil, secondOpinions < 50, try session.writer.stored(id) == nil else {
      return
    }
    secondOpinions += 1
    session.client.send(session.algolia.item(id)) { [unowned self] result in
      secondOpinions -= 1
      if case .success(let item?) = result { add(hits: [item], isAskedFor: false) }
    }
  }
}
