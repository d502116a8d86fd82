import Basics
import HackerNews
import SQLite
import SearchText

/// A copy of an item on its way into the archive. Folding its text is most of the cost of storing it,
/// so that is done here, where another thread can do it.
package struct Arrival: Sendable {
  private static let clockTolerance = 3600

  package let item: Item
  package let source: Source
  fileprivate let indexRows: [IndexRow]

  package init(_ item: Item, from source: Source) {
    self.item = item
    self.source = min(source, item.provenance?.source ?? source)
    indexRows = IndexRow.rows(for: item, version: .current)
  }

  fileprivate var isFirstHand: Bool { item.provenance == nil }

  fileprivate func provenance(now: Int) -> Provenance {
    guard let relayed = item.provenance else { return Provenance(source, readAt: now) }
    // A time in the future is from a wrong clock, and would let the copy outlast every later one.
    return Provenance(source, readAt: relayed.readAt.flatMap { $0 <= now + Self.clockTolerance ? $0 : nil })
  }
}

/// What storing an item did.
package struct ItemChange {
  package let before: StoredItem?
  package let after: Item
  package let offered: Item
  /// The offered copy is of another item than the stored one, and changed nothing.
  package var isRefused = false

  package var isNew: Bool { before == nil }
  package var isUpdate: Bool { before.map { $0.item != after } ?? false }
}

/// The writes for a run of items with ascending ids.
struct ItemBatch {
  private let connection: Connection
  private let time: Int
  private let lookup: ItemLookup
  private let insert: Statement
  private let replace: Statement
  private let meaning: MeaningIndex?
  private var roots: ThreadRoots
  private var index: IndexChanges
  private var tally = TallyChanges()
  private var rises: Rises
  /// The days on which a dump has changed something.
  private var dumpedDays: Set<Day> = []
  private var newIds: [Int] = []
  private var redatedIds: [Int] = []

  init(_ connection: Connection, time: Int) throws {
    self.connection = connection
    self.time = time
    let row = "INTO item (\(StoredItem.columns)) VALUES (\(StoredItem.placeholders))"
    insert = try connection.statement("INSERT OR IGNORE \(row)")
    replace = try connection.statement("REPLACE \(row)")
    lookup = try ItemLookup(connection)
    meaning = try MeaningIndex(in: connection)
    roots = try ThreadRoots(connection)
    rises = Rises(connection)
    index = IndexChanges(try connection.indexStates)
  }

  mutating func store(_ arrival: Arrival) throws -> ItemChange {
    var new = StoredItem(arrival.item, from: arrival.provenance(now: time))
    new.item.story = try roots.story(of: new.item, hint: new.item.story)
    try new.bind(to: insert).run()
    guard connection.changes == 0, let old = try lookup.stored(new.item.id) else {
      roots.note(new.item, previousRoot: nil)
      index.add(new.item, currentRows: arrival.indexRows)
      try meaning?.follow(nil, to: new.item)
      tally.count(new.item)
      rises.noteNew(new)
      noteDay(of: arrival)
      if !new.isStub { newIds.append(new.item.id) }
      return ItemChange(before: nil, after: new.item, offered: arrival.item)
    }

    let rule = MergeRule(
      stored: old.provenance, offered: new.provenance, isFirstHand: arrival.isFirstHand, now: time)
    guard let merged = rule.merge(old.item, with: arrival.item) else {
      return ItemChange(before: old, after: old.item, offered: arrival.item, isRefused: true)
    }
    if old.item.contradicts(arrival.item) { try forgetAttachments(of: old.item.id) }
    new = StoredItem(merged.item, from: merged.provenance)
    let storedHint = new.item.container == old.item.container ? old.item.story : nil
    let offeredHint = new.item.container == arrival.item.container ? arrival.item.story : nil
    new.item.story = try roots.story(of: new.item, hint: storedHint ?? offeredHint)
    if new != old { try new.bind(to: replace).run() }
    if new.item != old.item { noteDay(of: arrival) }
    rises.note(old, becoming: new.item)
    roots.note(new.item, previousRoot: old.item.root)
    index.replace(old.item, with: new.item)
    try meaning?.follow(old.item, to: new.item)
    if new.item.time != old.item.time || new.item.type != old.item.type {
      tally.count(old.item, weight: -1)
      tally.count(new.item)
    }
    if old.isStub, !new.isStub { newIds.append(new.item.id) }
    if new.item.time != old.item.time { redatedIds.append(new.item.id) }
    return ItemChange(before: old, after: new.item, offered: arrival.item)
  }

  mutating func finish() throws {
    for id in try roots.finish() {
      if let refiled = try lookup.stored(id) { index.noteRefiled(refiled.item) }
    }
    try tally.write(to: connection)
    try index.write(to: connection)
    for run in newIds.runs {
      try connection.run(
        "DELETE FROM owed WHERE id BETWEEN ? AND ? AND due IS NULL", run.lowerBound, run.upperBound)
    }
    try connection.ledger.add(newIds)
    try connection.ledger.proveAgain(around: redatedIds)
    try rises.write()
    for day in dumpedDays { try UnsettledDays(connection).doubt(day) }
  }

  /// What was fetched for the item that had the id before.
  private mutating func forgetAttachments(of id: Int) throws {
    index.replace(try connection.article(id), with: nil)
    for table in ["article", "whole_thread"] { try connection.run("DELETE FROM \(table) WHERE id = ?", id) }
  }

  private mutating func noteDay(of arrival: Arrival) {
    if arrival.source == .dump, let day = arrival.item.utcDay { dumpedDays.insert(day) }
  }
}
