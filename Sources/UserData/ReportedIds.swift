import Basics
import SQLite

/// Ids that a watch has reported, at two bytes each.
package struct ReportedIds {
  fileprivate static let lowBits = 16

  private var blocks: [Int: [UInt16]] = [:]
  package private(set) var count = 0

  package init() {}

  package mutating func insert(_ id: Int) {
    blocks[id >> Self.lowBits, default: []].append(UInt16(truncatingIfNeeded: id))
    count += 1
  }

  /// Returns how many were not there before.
  @discardableResult func add(to watch: String, in connection: Connection) throws -> Int {
    var addedCount = 0
    for (block, ids) in blocks.sorted(by: { $0.key < $1.key }) {
      let old = try connection.reportedIds(of: watch, block: block)
      let all = Set(old + ids).sorted()
      guard all.count > old.count else { continue }
      addedCount += all.count - old.count
      try all.map(\.littleEndian).withUnsafeBytes {
        try connection.run("REPLACE INTO reported VALUES (?, ?, ?)", watch, block, $0)
      }
    }
    return addedCount
  }

  /// Visits a watch's ids, ascending, a block at a time.
  static func forEachBlock(of watch: String, in connection: Connection, visit: ([Int]) throws -> Void) throws
  {
    for block in try connection.integers("SELECT block FROM reported WHERE watch = ? ORDER BY block", watch) {
      try visit(try connection.reportedIds(of: watch, block: block).map { block << lowBits | Int($0) })
    }
  }
}

/// Says whether a watch has reported an id. It holds one block, so it is quick for ids in order.
package final class ReportLookup {
  private let watch: String
  private let connection: Connection
  private var block = -1
  /// A bit for each id of the block.
  private var bits: [UInt64] = []

  package init(_ watch: Watch, in connection: Connection) {
    self.watch = watch.name
    self.connection = connection
  }

  package func contains(_ id: Int) throws -> Bool {
    if block != id >> ReportedIds.lowBits { try load(block: id >> ReportedIds.lowBits) }
    let low = Int(UInt16(truncatingIfNeeded: id))
    return bits[low / 64] & 1 << (low % 64) != 0
  }

  private func load(block: Int) throws {
    var bits = [UInt64](repeating: 0, count: (1 << ReportedIds.lowBits) / 64)
    for low in try connection.reportedIds(of: watch, block: block) { bits[Int(low / 64)] |= 1 << (low % 64) }
    (self.block, self.bits) = (block, bits)
  }
}

extension Connection {
  fileprivate func reportedIds(of watch: String, block: Int) throws -> [UInt16] {
    let row = try statement("SELECT ids FROM reported WHERE watch = ? AND block = ?").bind(watch).bind(block)
    guard try row.step() else { return [] }
    return row.withBlob(0) { bytes in
      (0..<bytes.count / 2).map {
        UInt16(littleEndian: bytes.loadUnaligned(fromByteOffset: 2 * $0, as: UInt16.self))
      }
    }
  }
}
