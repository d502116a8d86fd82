import Archive
import Basics
import HackerNews

/// Stores one batch of replies, and brings their debts up to date. It runs inside the crawler's transaction.
struct Intake {
  /// Why Algolia was asked, which decides whether an item that is not stored is taken.
  enum Purpose {
    /// The user wants it, even if it was pruned.
    case askedFor
    /// A plain sync keeps the archive current.
    case upkeep
    /// Only what is stored is compared with the site.
    case recheck
  }

  struct Hit {
    let item: Item
    let purpose: Purpose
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
    let wanted = try hits.filter(isWelcome)
    let offered = Dictionary(wanted.map { ($0.item.id, $0) }) { _, last in last }
    let changes = try store(wanted.map { Arrival(try dated($0.item), from: .algolia) })
    let siteTime = try session.siteTime
    var debts: [Debt] = []
    for change in changes {
      guard let hit = offered[change.after.id] else { continue }
      let id = hit.item.id
      let isThorough = session.isRefreshing || hit.purpose == .recheck
      let before = change.before
      if before != nil, change.isRefused || differs(hit.item, from: change.after, thoroughly: isThorough) {
        // What the merge has left different, only Firebase can decide.
        if isThorough || before?.source != .firebase {
          debts.append(Debt(id, .backfill))
        } else {
          let sinceFetch = max(0, now - (before?.fetched ?? 0))
          try writer.owed.add(Debt(id, .reread), now: now, delay: max(0, 6 * Schedule.hour - sinceFetch))
        }
      } else if before?.source == .firebase {
        continue
      } else if hit.purpose == .askedFor, hit.item.type == "poll" || hit.item.type == "pollopt" {
        // Options carry a poll's votes, and Algolia's copies of them do not say which poll they belong to.
        debts.append(Debt(id, .backfill))
      } else if change.isSecondHandDraft {
        try writer.owed.add(Debt(id, .reread), now: now, delay: Schedule.editWindow)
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
    if answers.contains(where: { $0.item?.provenance != nil }) { session.isServedByArchive = true }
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
      if change.isSecondHandDraft || change.isDisputedBySecondHand {
        try writer.owed.add(Debt(change.after.id, .reread), now: now, delay: Schedule.editWindow)
      }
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
  private func isWelcome(_ hit: Hit) throws -> Bool {
    let item = hit.item
    if hit.purpose == .recheck { return try writer.stored(item.id) != nil }
    guard hit.purpose == .upkeep, try writer.wasPruned(item.id) else { return true }
    guard item.isPost, let day = item.utcDay else { return false }
    let bar = try writer.listing(of: day).prunedBelow ?? 0
    return item.points >= bar
  }

  /// Algolia lags, so its counts and words are held against ours only when everything is to be read again.
  private func differs(_ hit: Item, from stored: Item, thoroughly: Bool) -> Bool {
    if !stored.isLive || hit.plainTitle != stored.plainTitle?.nonEmpty || hit.parent != stored.parent {
      return true
    }
    guard thoroughly else { return false }
    let hasLowerCount = [\Item.score, \.descendants].contains { count in
      hit[keyPath: count].map { $0 < stored[keyPath: count] ?? $0 } ?? false
    }
    return hasLowerCount || hit.text != stored.text?.nonEmpty || hit.url != stored.url?.nonEmpty
  }

  /// A stalled index tells how things were when it stopped.
  private func dated(_ hit: Item) throws -> Item {
    guard hit.provenance == nil, let index = session.algoliaIndex, index.isStalled else { return hit }
    var item = hit
    item.provenance = Provenance(.algolia, readAt: now - (try session.siteTime - index.asOf))
    return item
  }

  private func store(_ arrivals: [Arrival]) throws -> [ItemChange] {
    var changes: [ItemChange] = []
    try writer.store(arrivals, at: now) { changes.append($0) }
    try noteOpenDays(among: changes.map(\.after))
    session.report.added += changes.count(where: \.isNew)
    session.report.updated += changes.count(where: \.isUpdate)
    session.noteExisting(id: arrivals.map(\.item.id).max() ?? 0)
    return changes
  }

  private func noteOpenDays(among items: [Item]) throws {
    // A clock that runs ahead must not close threads, so the newest item that is known has a say too.
    let closedBefore = try (session.siteTop?.time ?? min(now, session.siteTime)) - Schedule.threadLife
    let open = items.filter { $0.isComment && $0.time ?? 0 > closedBefore }
    for day in Set(open.compactMap(\.utcDay)) { try writer.noteOpen(day) }
  }
}

extension ItemChange {
  /// Whether the copy was read elsewhere while its author could still edit it, and ours is no later.
  fileprivate var isSecondHandDraft: Bool {
    guard let readAt = offered.provenance?.readAt, let time = after.time else { return false }
    return abs(readAt - time) < Schedule.editWindow && after.text == offered.text
  }

  /// Whether another archive has other words than those that were kept, so that only the site can say which are later.
  fileprivate var isDisputedBySecondHand: Bool {
    offered.provenance != nil && offered.isLive && after.isLive && after.text != offered.text
  }
}

extension Debt {
  func wants(_ item: Item) -> Bool {
    guard let minPoints else { return true }
    return item.isPost && (minPoints <= 1 || item.points >= minPoints)
  }
}
