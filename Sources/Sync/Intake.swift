import Archive
import Basics
import HackerNews

/// Stores one batch of replies, and brings their debts up to date. It runs inside the crawler's transaction.
struct Intake {
  struct Hit {
    let item: Item
    let isAskedFor: Bool
  }

  private let session: SyncSession
  private let writer: ArchiveWriter
  let now: Int

  init(session: SyncSession) {
    self.session = session
    writer = session.writer
    now = session.now
  }

  /// Stores Algolia's copies. Returns the debts that are to be requested at once.
  func store(_ hits: [Hit]) throws -> [Debt] {
    guard !hits.isEmpty else { return [] }
    let wanted = try hits.filter { try $0.isAskedFor || isWelcome($0.item) }
    let offered = Dictionary(wanted.map { ($0.item.id, $0) }) { _, last in last }
    let changes = try store(wanted.map { Arrival($0.item, from: .algolia) })
    let siteTime = try session.siteTime
    var debts: [Debt] = []
    for change in changes {
      guard let hit = offered[change.after.id] else { continue }
      let id = hit.item.id
      if let before = change.before, before.source == .firebase {
        // Algolia cannot overrule Firebase, but a copy that differs is a reason to ask again.
        guard differs(hit.item, from: before.item) else { continue }
        if session.isRefreshing {
          debts.append(Debt(id, .backfill))
        } else {
          let sinceFetch = max(0, now - (before.fetched ?? 0))
          try writer.owed.add(Debt(id, .reread), now: now, delay: max(0, 6 * Schedule.hour - sinceFetch))
        }
      } else if hit.isAskedFor, hit.item.type == "poll" || hit.item.type == "pollopt" {
        // Options carry a poll's votes, and Algolia's copies of them do not say which poll they belong to.
        debts.append(Debt(id, .backfill))
      } else if let age = age(of: hit.item, siteTime: siteTime) {
        let indexLag = siteTime - (session.algoliaIndex?.asOf ?? siteTime)
        guard age - indexLag < Schedule.editWindow else { continue }
        try writer.owed.add(Debt(id, .reread), now: now, delay: max(0, Schedule.editWindow - age))
      }
    }
    return debts
  }

  /// Stores Firebase's answers. Returns what changed, and the debts that those items settled.
  func store(_ answers: [(id: Int, item: Item?)], ownDebts: [Int: Debt]) throws -> (
    changes: [ItemChange], settled: [Int: Debt]
  ) {
    guard !answers.isEmpty else { return ([], [:]) }
    session.noteExisting(id: answers.compactMap(\.item?.id).max() ?? 0)
    var settled: [Int: Debt] = [:]
    var arrivals: [Arrival] = []
    for (id, item) in answers {
      var debt = try writer.owed.debt(id) ?? ownDebts[id] ?? Debt(id, .reread)
      if let own = ownDebts[id] { debt.duties.formUnion(own.duties) }
      guard let item else {
        try noteNull(for: debt)
        continue
      }
      try writer.owed.settle(id)
      // An id that was recorded as absent, or is stored, must not be left saying something else.
      guard try debt.wants(item) || writer.accounted.run(containing: id) != nil else { continue }
      settled[id] = debt
      arrivals.append(Arrival(item, from: .firebase))
    }
    let changes = try store(arrivals)
    let siteTime = try session.siteTime
    for change in changes {
      guard let age = age(of: change.after, siteTime: siteTime),
        let delay = Schedule.rereadDelay(for: change.after, age: age)
      else {
        continue
      }
      try writer.owed.add(Debt(change.after.id, .reread), now: now, delay: delay)
    }
    return (changes, settled)
  }

  /// nil if the item has no time, or is a stray that would be young for years. Only a run that has asked where
  /// the site stands can tell that.
  private func age(of item: Item, siteTime: Int) -> Int? {
    guard let time = item.time else { return nil }
    let isStray = session.siteTop != nil && time > max(siteTime, now) + 30 * Schedule.day
    return isStray ? nil : max(0, siteTime - time)
  }

  private func noteNull(for debt: Debt) throws {
    // An id above every known item may not exist yet, so it stays due. Asking early does not count either.
    guard debt.id <= session.highestExistingId, try !writer.owed.isPostponed(debt.id, at: now) else { return }
    var debt = debt
    debt.nulls += 1
    // A stored copy may be from before an edit, so it stays owed. But nothing else is waiting for it any more.
    if Schedule.isDenied(afterNulls: debt.nulls), try writer.stored(debt.id)?.isStub == false {
      debt.priority = .reread
    }
    try writer.owed.postpone(debt, now: now, delay: Schedule.wait(afterNulls: debt.nulls))
  }

  /// What was pruned stays out, unless it is a story that has since risen to the bar that it was pruned by.
  private func isWelcome(_ item: Item) throws -> Bool {
    guard try writer.wasPruned(item.id) else { return true }
    guard item.isPost, let day = item.utcDay else { return false }
    let bar = try writer.listing(of: day).prunedBelow ?? 0
    return item.points >= bar
  }

  private func differs(_ hit: Item, from stored: Item) -> Bool {
    if !stored.isLive || hit.plainTitle != stored.plainTitle || hit.parent != stored.parent { return true }
    return session.isRefreshing && (hit.text != stored.text?.nonEmpty || hit.url != stored.url?.nonEmpty)
  }

  private func store(_ arrivals: [Arrival]) throws -> [ItemChange] {
    var changes: [ItemChange] = []
    try writer.store(arrivals, at: now) { changes.append($0) }
    session.report.added += changes.count(where: \.isNew)
    session.report.updated += changes.count(where: \.isUpdate)
    session.noteExisting(id: arrivals.map(\.item.id).max() ?? 0)
    return changes
  }
}

extension Debt {
  func wants(_ item: Item) -> Bool {
    guard let minPoints else { return true }
    return item.isPost && (minPoints <= 1 || item.points >= minPoints)
  }
}
