import Basics
import HackerNews
import Platform
import SQLite

/// Stores many large batches. SQLite has one writer, so all that can be is left to other threads or to the end:
/// checkpoints, the counting of topics and of words, and the merging of the indexes' segments.
///
/// No other process may write meanwhile, unless the writer is taking turns.
package final class BulkLoad {
  /// The sizes at which a load changes its way of working. The tests shrink them.
  package struct Thresholds: Sendable {
    /// A load of fewer items is stored like any other write.
    package var largeLoad = 150_000
    /// So many items show which words are common, and so which are topics.
    package var tellingArchive = 520_000
    /// The stories of so many ids before a batch are likely to get more comments from it.
    package var threadSpan = 40000

    package init() {}
  }

  /// The vocabulary is refreshed on the way each time that the archive has grown so many times over.
  private static let vocabularyGrowth = 10

  private let writer: ArchiveWriter
  private let thresholds: Thresholds
  private let itemsBefore: Int
  private var offeredCount = 0
  private var counters: TopicCounters?

  fileprivate init(_ writer: ArchiveWriter) throws {
    self.writer = writer
    thresholds = writer.bulkThresholds
    itemsBefore = try writer.itemCount
  }

  /// Stores a dump's items as one transaction.
  package func storeDumped(_ arrivals: [Arrival], onChange: (ItemChange) -> Void) throws {
    try commit(arrivals) {
      var disputedIds: [Int] = []
      try writer.store(arrivals, at: 0) { change in
        onChange(change)
        if change.isDisputed { disputedIds.append(change.after.id) }
      }
      // The dump may be newer than the site's copy here, or older. Only Firebase can say.
      for id in disputedIds { try writer.owed.add(Debt(id, .reread), now: 0) }
    }
  }

  /// Does what was left to the end. What `shouldStop` leaves of it, the next sync does.
  package func finish(shouldStop: @escaping () -> Bool = { false }) throws {
    try writer.refreshVocabularyIfStale(shouldStop: shouldStop)
    try writer.finishMerging(shouldStop: shouldStop)
    // A small load does not have to wait for all of an older archive's threads.
    let items = try writer.itemCount
    try writer.countTopics(withBacklog: items - itemsBefore > items / 10, shouldStop: shouldStop)
  }

  private func commit(_ arrivals: [Arrival], by store: () throws -> Void) throws {
    offeredCount += arrivals.count
    let ids = arrivals.lazy.map(\.item.id)
    guard offeredCount >= thresholds.largeLoad, let first = ids.min(), let last = ids.max() else {
      return try writer.transaction(store)
    }
    try writer.putOffMerging()
    guard let counters = try readyCounters() else { return try writer.transaction(store) }
    try writer.countTopics(
      outside: (first - thresholds.threadSpan)...last, commentLimit: arrivals.count * 5 / 4, with: counters,
      meanwhile: store)
  }

  private func readyCounters() throws -> TopicCounters? {
    let items = try writer.itemCount
    guard items >= thresholds.tellingArchive, try TopicIndex(in: writer.connection) != nil else { return nil }
    let counted = try writer.value(of: .vocabularyItems) ?? 0
    if counted < thresholds.tellingArchive || items > Self.vocabularyGrowth * counted {
      try writer.refreshVocabulary(isInterim: true)
      counters = nil
    }
    counters = try counters ?? TopicCounters(shares: writer.stemShares(), sparingCores: 1)
    return counters
  }
}

extension ArchiveWriter {
  package func inBulk<Result>(_ body: (BulkLoad) throws -> Result) throws -> Result {
    CurrentProcess.keepFreedMemory()
    checkpointsInBackground = true
    defer { checkpointsInBackground = false }
    return try body(BulkLoad(self))
  }
}

extension ItemChange {
  fileprivate var isDisputed: Bool {
    !isRefused && ((offered.dead && after.isLive) || (offered.deleted && !after.deleted))
  }
}
