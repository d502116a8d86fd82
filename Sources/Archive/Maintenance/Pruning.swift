import Basics
import HackerNews
import SQLite

/// Removes items. Open the writer with `defersIndex`, and call `compact` afterwards.
extension ArchiveWriter {
  private static let pruneBatchSize = 20000

  /// Removes what `rule` selects, except from the threads of `bookmarks`.
  package func prune(_ rule: PruneRule, sparing bookmarks: [Int]) throws -> PruneCounts {
    // All ids are chosen first: once a story is gone, its comments no longer know its points.
    let (ids, counts) = try connection.idsToPrune(by: rule, sparing: bookmarks, onProgress: onProgress)
    try inBatches(of: ids) { batch in
      onProgress(Progress("Removing", done: batch.startIndex, of: ids.count))
      try remove(try batch.reversed().compactMap { try stored($0)?.item }, by: rule)
    }
    try keepHistoryOut(by: rule)
    return counts
  }

  /// Erases what authors deleted. Returns the number of such items.
  package func eraseRemovedContent() throws -> Int {
    let items = try connection.itemsToErase()
    try connection.execute(script: "PRAGMA secure_delete = ON")
    try inBatches(of: items, erase)
    return items.count
  }

  /// Runs a transaction for each batch. Taking a row out of FTS5 adds to the index at first, so if the disk has no
  /// room for that, the index is dropped instead, which frees up to half of the file.
  private func inBatches<Element>(of elements: [Element], _ write: (ArraySlice<Element>) throws -> Void)
    throws
  {
    var rest = elements[...]
    func writeRest(inBatchesOfAtLeast least: Int) throws {
      try inSteps(of: least...Self.pruneBatchSize) { size in
        try transaction { try write(rest.prefix(size)) }
        rest = rest.dropFirst(size)
        return rest.isEmpty
      }
    }
    do {
      try writeRest(inBatchesOfAtLeast: 100)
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
      try updateListings(of: day...day) { $0.notePruned(below: rule.belowPoints) }
    }
  }

  /// Keeps a plain sync from fetching the notable stories of days that had none to remove yet.
  private func keepHistoryOut(by rule: PruneRule) throws {
    guard !rule.commentsOnly, let before = rule.before, let siteTime = try siteTime,
      let days = ClosedRange(from: .launch, through: min(before, Day(utc: siteTime)).advanced(by: -1))
    else { return }
    try inBatches(of: Array(days)) { batch in
      for stretch in batch.runs { try updateListings(of: stretch) { $0.notePruned(below: rule.belowPoints) } }
    }
  }

  private func erase(_ items: ArraySlice<Item>) throws {
    var index = IndexChanges(try connection.indexStates)
    for item in items {
      try connection.run(
        "UPDATE item SET by = NULL, title = NULL, url = NULL, text = NULL WHERE id = ?", item.id)
      index.replace(item, with: item.redacted)
    }
    try index.write(to: connection)
  }
}
