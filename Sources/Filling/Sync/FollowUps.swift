import Archive
import HackerNews

/// Works out what else must be fetched, given what Firebase has just said.
struct FollowUps {
  private let writer: ArchiveWriter
  /// The thread duties that this run has taken on for each id. They are never repeated, so a loop ends.
  private var threadDuties: [Int: Debt.Duties] = [:]
  private var postsRead: Set<Int> = []
  /// The parents that were asked for to find their threads, each only once, as comments can form a loop.
  private var climbed: Set<Int> = []

  init(writer: ArchiveWriter) { self.writer = writer }

  mutating func debts(after changes: [ItemChange], settled: [Int: Debt], now: Int, siteTime: Int) throws
    -> [Debt]
  {
    for change in changes {
      if change.after.isPost { postsRead.insert(change.after.id) }
      if let duties = settled[change.after.id]?.duties, duties.contains(.descend) {
        threadDuties[change.after.id, default: []].formUnion(duties)
      }
    }
    var debts: [Debt] = []
    for change in changes {
      guard let debt = settled[change.after.id] else { continue }
      debts += try thread(around: change.offered, debt: debt, now: now, siteTime: siteTime)
      try notePrunedReplies(of: change.after, debt: debt, now: now)
      if debt.duties.contains(.link) { debts += try links(of: change.after) }
      if let before = change.before { debts += try moves(from: before, to: change.after) }
    }
    return debts
  }

  private mutating func thread(around item: Item, debt: Debt, now: Int, siteTime: Int) throws -> [Debt] {
    guard debt.duties.contains(.descend) else { return [] }
    let climbs = debt.duties.contains(.climb)
    if climbs || item.container == nil, !item.lacksReplies {
      // Another archive has the thread as it was when that read it.
      let readAt = item.provenance.map { $0.readAt ?? 0 } ?? siteTime
      try writer.recordWholeThread(item.id, at: now, siteTime: min(siteTime, readAt))
    }
    let inherited = debt.duties.intersection([.descend, .restore])
    var debts = ((item.parts ?? []) + (item.kids ?? [])).map { Debt($0, debt.priority, duties: inherited) }
    if climbs, let container = item.container {
      debts.append(Debt(container, debt.priority, duties: inherited.union(.climb)))
    }
    return debts.filter { debt in
      defer { threadDuties[debt.id, default: []].formUnion(debt.duties) }
      return !threadDuties[debt.id, default: []].isSuperset(of: debt.duties)
    }
  }

  /// A thread that is fetched without what was pruned from it is not whole as of any time.
  private func notePrunedReplies(of item: Item, debt: Debt, now: Int) throws {
    guard debt.duties.contains(.descend), !debt.duties.contains(.restore), let root = item.root,
      try item.kids?.contains(where: writer.wasPruned) == true
    else { return }
    try writer.recordWholeThread(root, at: now, siteTime: 0)
  }

  /// A new reply changes its parent's order and its story's count.
  private mutating func links(of item: Item) throws -> [Debt] {
    guard let container = item.container else { return [] }
    guard let parent = try writer.stored(container), parent.item.root != nil || parent.source == .firebase
    else {
      return climbed.insert(container).inserted ? [Debt(container, .new, duties: .link)] : []
    }
    let isListed = ((parent.item.kids ?? []) + (parent.item.parts ?? [])).contains(item.id)
    let story = parent.item.root.flatMap { postsRead.contains($0) ? nil : $0 }
    return ((isListed ? [] : [container]) + [story].compactMap(\.self)).map { Debt($0, .new) }
  }

  /// When a comment has moved, both of its parents have changed; when a list of replies has, a reply may have moved.
  private mutating func moves(from before: StoredItem, to item: Item) throws -> [Debt] {
    var debts: [Debt] = []
    if let oldParent = before.item.parent, oldParent != item.parent {
      if try writer.stored(oldParent)?.item.kids?.contains(item.id) == true {
        debts.append(Debt(oldParent, .reread))
      }
      debts += try links(of: item)
    }
    let oldKids = Set(before.item.kids ?? [])
    let newKids = Set(item.kids ?? [])
    for kid in oldKids.symmetricDifference(newKids) {
      guard let stored = try writer.stored(kid)?.item else { continue }
      if (stored.parent == item.id) != newKids.contains(kid) { debts.append(Debt(kid, .reread)) }
    }
    return debts
  }
}
