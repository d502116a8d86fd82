import SQLite

/// Says whether a match of a watch is old news. It holds one block of ids, so it is quick for ids in order.
///
/// What a watch matched when it was added is no news. If it was added on several machines, each keeps the start
/// that it knew first, so that a merge hides nothing that is waiting. An earlier start moves the beginning back:
/// what it matched is no news either, and what was posted after it is.
package final class ReportLookup {
  private let watch: Watch
  private let connection: Connection
  private let earlierStarts: Set<Int>
  private let isPostedAfterStart: (Int) throws -> Bool
  private var block = -1
  private var reported = Bits()
  private var matchedAtStart = Bits()

  /// `isPostedAfterStart` says whether an item was posted after the watch's `added`.
  package init(_ watch: Watch, in connection: Connection, isPostedAfterStart: @escaping (Int) throws -> Bool)
  {
    self.watch = watch
    self.connection = connection
    self.isPostedAfterStart = isPostedAfterStart
    earlierStarts = Set(watch.starts.filter { $0.start.added < watch.starts[0].start.added }.map(\.id))
  }

  package func contains(_ id: Int) throws -> Bool {
    if block != id >> ReportedIds.lowBitCount { try load(block: id >> ReportedIds.lowBitCount) }
    let low = UInt16(truncatingIfNeeded: id)
    if reported.contains(low) { return true }
    return try matchedAtStart.contains(low) && (earlierStarts.isEmpty || !isPostedAfterStart(id))
  }

  private func load(block: Int) throws {
    var (reported, matchedAtStart) = (Bits(), Bits())
    for start in watch.starts.map(\.id) {
      let rows = try connection.statement(
        """
        SELECT reported.report, ids FROM reported LEFT JOIN report ON report.id = reported.report
        WHERE reported.watch = ? AND block = ? AND (reported.report = \(Report.atStart) OR active)
        """
      ).bind(start).bind(block)
      while try rows.step() {
        if rows[0] != Report.atStart {
          reported.insert(rows.lowBits(1))
        } else if start == watch.starts[0].id || earlierStarts.contains(start) {
          matchedAtStart.insert(rows.lowBits(1))
        }
      }
    }
    (self.block, self.reported, self.matchedAtStart) = (block, reported, matchedAtStart)
  }
}

/// A bit for each id of a block.
private struct Bits {
  private var words = [UInt64](repeating: 0, count: (1 << ReportedIds.lowBitCount) / 64)

  func contains(_ low: UInt16) -> Bool { words[Int(low / 64)] & 1 << (low % 64) != 0 }

  mutating func insert(_ lows: [UInt16]) {
    for low in lows { words[Int(low / 64)] |= 1 << (low % 64) }
  }
}
