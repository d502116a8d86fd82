import Basics
import HackerNews
import SQLite

/// Removes items. Open the writer with `defersIndex`, and call `compact` afterwards.
extension ArchiveWriter {
  private static let pruneBatchSize = 20000
  private static let smallestUsualBatch = 100

  /// The bookmarks changed while a batch was being removed.
  private struct Overtaken: Error {}

  /// Removes what `rule` selects, except from bookmarked threads. The user may add `bookmarks` meanwhile, so
  /// they are read again before each commit.
  package func prune(_ rule: PruneRule, sparing bookmarks: () throws -> [Int]) throws -> PruneCounts {
    // All ids are chosen first: once a story is gone, its comments no longer know its points.
    var knownBookmarks = try bookmarks()
    let (ids, planned) = try connection.idsToPrune(by: rule, sparing: knownBookmarks, onProgress: onProgress)
    var spared: Set<Int> = []
    var rest = ids[...]
    while !rest.isEmpty {
      do {
        try inBatches(of: rest) { batch in
          rest = ids[batch.startIndex...]
          onProgress(WorkProgress("Removing", done: batch.startIndex, of: ids.count))
          let items = try threads(of: batch, among: ids).filter { !$0.isIn(spared) }
          try remove(items, by: rule)
          guard Set(try bookmarks()).isSubset(of: knownBookmarks) else { throw Overtaken() }
        }
        rest = []
      } catch is Overtaken {
        knownBookmarks = try bookmarks()
        spared = try connection.sparedIds(knownBookmarks)
      }
    }
    try keepHistoryOut(by: rule)
    var counts = planned
    if !spared.isEmpty {
      for item in try ids.compactMap({ try stored($0)?.item }) { counts.leaveOut(item) }
    }
    return counts
  }

  /// The batch's items in ascending order. Unless room is short, that is with the rest of their threads, so that
  /// a bookmark finds its thread whole or gone. `chosen` is in descending order.
  private func threads(of batch: ArraySlice<Int>, among chosen: [Int]) throws -> [Item] {
    var items = try batch.compactMap { try stored($0)?.item }
    if batch.count >= Self.smallestUsualBatch, let lowest = batch.last {
      for root in Set(items.compactMap(\.root)) {
        let members = try connection.integers("SELECT id FROM item WHERE story = ? AND id < ?", root, lowest)
        let ids = (members + (root < lowest ? [root] : [])).filter { id in
          chosen[safe: chosen.partitionPoint { $0 > id }] == id
        }
        items += try ids.compactMap { try stored($0)?.item }
      }
    }
    return items.sorted { $0.id < $1.id }
  }

  /// Erases what authors deleted. Returns the number of such items.
  package func eraseRemovedContent() throws -> Int {
    let items = try connection.itemsToErase()
    try connection.execute(script: "PRAGMA secure_delete = ON")
    try inBatches(of: items[...], erase)
    return items.count
  }

  /// Runs a transaction for each batch. Taking a row out of FTS5 adds to the index at first, so if the disk has no
  /// room for that, the index is dropped instead, which frees up to half of the file.
  private func inBatches<Element>(
    of elements: ArraySlice<Element>, _ write: (ArraySlice<Element>) throws -> Void
  ) throws {
    var rest = elements
    func writeRest(inBatchesOfAtLeast least: Int) throws {
      try inSteps(of: least...Self.pruneBatchSize) { size in
        try transaction { try write(rest.prefix(size)) }
        rest = rest.dropFirst(size)
        return rest.isEmpty
      }
    }
    do {
      try writeRest(inBatchesOfAtLeast: Self.smallestUsualBatch)
    } catch let error as DatabaseError where error.isOutOfSpace {
      try dropIndex()
      try releaseFreePages()
      try writeRest(inBatchesOfAtLeast: 1)
    }
  }

  /// Takes items in ascending order.
  private func remove(_ items: [Item], by rule: PruneRule) throws {
    try updateListings(forRemoving: items, by: rule)
    var index = IndexChanges(try connection.indexStates)
    var tally = TallyChanges()
    let meaning = try MeaningIndex(in: connection)
    for item in items {
      if item.isPost { index.replace(try connection.article(item.id), with: nil) }
      for table in ["item", "owed", "whole_thread", "best_rank", "article"] {
        try connection.run("DELETE FROM \(table) WHERE id = ?", item.id)
      }
      index.remove(item)
      try meaning?.follow(item, to: nil)
      tally.count(item, weight: -1)
    }
    for root in Set(items.compactMap(\.story)) {
      try connection.run("DELETE FROM whole_thread WHERE id = ?", root)
    }
    let ids = items.map(\.id)
    for run in ids.runs { try IdRuns(.pruned, in: connection).add(run) }
    try connection.ledger.remove(ids)
    try tally.write(to: connection)
    try index.write(to: connection)
  }

  private func updateListings(forRemoving items: [Item], by rule: PruneRule) throws {
    let days = Set(items.compactMap(\.utcDay))
    guard let first = days.min(), let last = days.max() else { return }
    // A day can lose its proof with its neighbour's items too.
    let wholeDays = try connection.ledger.wholeDays(among: first.advanced(by: -1)...last.advanced(by: 1))
    for stretch in wholeDays.sorted().runs { try updateListings(of: stretch) { $0.noteWholeDay() } }
    for day in Set(items.filter(\.isPost).compactMap(\.utcDay)) {
      try notePruned(day, by: rule)
      if rule.belowPoints == nil { try unsettledDays.settle(day) }
    }
  }

  /// Keeps a plain sync from fetching the notable stories of days that had none to remove yet.
  private func keepHistoryOut(by rule: PruneRule) throws {
    guard !rule.commentsOnly, let before = rule.before, let siteTime = try siteTime,
      let days = ClosedRange(from: .launch, through: min(before, Day(utc: siteTime)).advanced(by: -1))
    else { return }
    try inBatches(of: ArraySlice(days)) { batch in
      for day in batch { try notePruned(day, by: rule) }
    }
  }

  private func notePruned(_ day: Day, by rule: PruneRule) throws {
    // Another archive can list every story of a day and yet have only a dump's points for them.
    let restsOnDump = try listing(of: day).reaches(0) && !dumpedStoryIds(on: day).isEmpty
    try updateListings(of: day...day) { $0.notePruned(below: rule.belowPoints, trustsPoints: !restsOnDump) }
  }

  private func erase(_ items: ArraySlice<Item>) throws {
    var index = IndexChanges(try connection.indexStates)
    for item in items {
      try connection.run(
        "UPDATE item SET by = NULL, title = NULL, url = NULL, text = NULL WHERE id = ?", item.id)
      index.replace(item, with: item.redacted)
      index.replace(try connection.article(item.id), with: nil)
      try connection.run("DELETE FROM article WHERE id = ?", item.id)
    }
    try index.write(to: connection)
  }
}

extension Item {
  fileprivate func isIn(_ threads: Set<Int>) -> Bool { threads.contains(id) || threads.contains(root ?? id) }
}

extension PruneCounts {
  fileprivate mutating func leaveOut(_ item: Item) {
    items -= 1
    if item.isPost { stories -= 1 }
    if item.isComment { comments -= 1 }
  }
}
