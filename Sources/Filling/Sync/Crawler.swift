import Archive
import Basics
import HackerNews
import Upstream

/// Fetches owed ids from Firebase, and commits what arrives from either API.
///
/// An id is owed before it is requested. One transaction then stores the item, settles the debt and records
/// the debts that follow from it, so a run can die at any moment without losing anything.
final class Crawler {
  /// Enough requests to keep the network busy through a long commit.
  private static let queueDepth = 4000
  /// How many ids are taken on at once, so that no transaction outlasts a time limit.
  static let sliceSize = 1000
  private static let batchSize = 20000
  private static let commitInterval = 1.0

  private unowned let session: SyncSession
  private(set) var answeredCount = 0
  private(set) var lastFailure: RequestFailure?
  private(set) var outage: RequestFailure?

  /// Ids that are requested, or answered but not yet committed.
  private var inFlight: Set<Int> = []
  /// What the user is waiting for. Another process may settle these debts first, and this one must still follow
  /// them down, or it would end before its thread is there.
  private var requestedDebts: [Int: Debt] = [:]
  /// Ids that failed or answered `null`, which this run leaves alone from then on.
  private var failed: Set<Int> = []
  private var nulled: Set<Int> = []
  private var answers: [(id: Int, item: Item?)] = []
  private var hits: [Intake.Hit] = []
  private var records: [() throws -> [Debt]] = []
  private var lastCommit: Double
  private var followUps: FollowUps

  init(session: SyncSession) {
    self.session = session
    lastCommit = session.client.now
    followUps = FollowUps(writer: session.writer)
  }

  var failedCount: Int { failed.count }
  var outstandingCount: Int { inFlight.count }
  var hasRoom: Bool { inFlight.count < Self.queueDepth }
  var isIdle: Bool { inFlight.isEmpty && hits.isEmpty && records.isEmpty }

  var isCommitDue: Bool {
    let waiting = answers.count + hits.count
    guard waiting > 0 || !records.isEmpty else { return false }
    // Going down a thread, each commit gives the next requests, so a short queue cannot wait.
    let isRunningDry = inFlight.count - answers.count <= answers.count / 8 && hits.isEmpty
    return waiting >= Self.batchSize || isRunningDry || session.client.now - lastCommit >= Self.commitInterval
  }

  /// Whether the id has answered `null` in this run.
  func wasNull(_ id: Int) -> Bool { nulled.contains(id) }

  /// Records the debts, with whatever `record` writes, and requests them. With `insisting`, that is even if they
  /// answered `null` lately.
  func owe(_ debts: [Debt], insisting: Bool = false, alongWith record: () throws -> Void = {}) throws {
    try request(
      session.writer.transaction {
        try record()
        return try enter(debts, insisting: insisting)
      })
  }

  /// Owes and requests whichever of the ids have a debt, newest first, as room allows.
  func owe(
    slicesOf ids: ClosedRange<Int>, insisting: Bool = false, debts: (ClosedRange<Int>) throws -> [Debt]
  ) throws {
    for last in stride(from: ids.upperBound, through: ids.lowerBound, by: -Self.sliceSize) {
      let slice = try debts(max(ids.lowerBound, last - Self.sliceSize + 1)...last)
      if !slice.isEmpty { try owe(slice.sorted { $0.id > $1.id }, insisting: insisting) }
      try session.wait { hasRoom }
    }
  }

  /// Requests the ids of one priority that are due, newest first, as room allows.
  func requestDue(_ priority: Debt.Priority, through highestId: Int) throws {
    var below = highestId + 1
    while case let ids = try session.writer.owed.due(
      at: session.now, priority: priority, below: below, limit: Self.sliceSize), let last = ids.last
    {
      request(ids)
      below = last
      try session.wait { hasRoom }
    }
  }

  /// Takes items from Algolia.
  func add(hits items: [Item], for purpose: Intake.Purpose) {
    hits += items.map { Intake.Hit(item: $0, purpose: purpose) }
  }

  /// Runs `record` in the transaction that stores all that has arrived so far, and owes what it returns.
  func oweAtNextCommit(_ record: @escaping () throws -> [Debt]) { records.append(record) }

  func atNextCommit(_ record: @escaping () throws -> Void) {
    oweAtNextCommit {
      try record()
      return []
    }
  }

  /// Lets go of what was never committed, which holds on to the session.
  func abandon() { records = [] }

  /// Lets threads that were fetched in this run be forgotten, to bound memory.
  func forgetThreads() { followUps = FollowUps(writer: session.writer) }

  func commit() throws {
    guard !answers.isEmpty || !hits.isEmpty || !records.isEmpty else { return }
    let due = try session.writer.transaction {
      let intake = Intake(session: session)
      var debts = try intake.store(hits)
      let (changes, settled) = try intake.store(answers, ownDebts: requestedDebts)
      debts += try followUps.debts(
        after: changes, settled: settled, now: intake.now, siteTime: try session.siteTime)
      for record in records { debts += try record() }
      for (id, _) in answers { land(id) }
      return try enter(debts, insisting: false)
    }
    nulled.formUnion(answers.filter { $0.item == nil }.map(\.id))
    answers = []
    hits = []
    records = []
    lastCommit = session.client.now
    request(due)
  }

  /// Records debts as due now, and returns the ids to request.
  private func enter(_ debts: [Debt], insisting: Bool) throws -> [Int] {
    let writer = session.writer
    let now = session.now
    return try debts.filter { debt in
      guard try debt.duties.contains(.restore) || !writer.wasPruned(debt.id) else { return false }
      try writer.owed.add(debt, now: now)
      if debt.priority == .requested { requestedDebts[debt.id, default: debt].duties.formUnion(debt.duties) }
      return try insisting || debt.priority == .requested || !writer.owed.isPostponed(debt.id, at: now)
    }.map(\.id)
  }

  private func land(_ id: Int) {
    inFlight.remove(id)
    requestedDebts[id] = nil
  }

  private func request(_ ids: [Int]) {
    for id in ids where !failed.contains(id) && !nulled.contains(id) && inFlight.insert(id).inserted {
      if let item = session.probe.take(id) {
        receive(.success(item), for: id)
      } else {
        session.client.send(session.firebase.item(id)) { [unowned self] in receive($0, for: id) }
      }
    }
  }

  private func receive(_ result: Result<Item?, RequestFailure>, for id: Int) {
    answeredCount += 1
    switch result {
    case .success(let item): answers.append((id, item))
    case .failure(let failure):
      land(id)
      failed.insert(id)
      lastFailure = failure
      if failure.isServiceDown { outage = failure }
    }
  }
}
