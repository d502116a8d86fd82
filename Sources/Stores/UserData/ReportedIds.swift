import Basics
import SQLite

/// Matches of a watch, at two bytes each.
package struct ReportedIds {
  static let lowBitCount = 16

  private var blocks: [Int: [UInt16]] = [:]
  package private(set) var count = 0

  package init(_ ids: [Int] = []) {
    for id in ids { insert(id) }
  }

  package mutating func insert(_ id: Int) {
    blocks[id >> Self.lowBitCount, default: []].append(UInt16(truncatingIfNeeded: id))
    count += 1
  }

  static func ids(inBlock block: Int, lowBits: [UInt16]) -> [Int] {
    lowBits.map { block << lowBitCount | Int($0) }
  }

  /// Returns how many were not there before.
  @discardableResult func add(toReport report: Int, ofWatch watch: Int, in connection: Connection) throws
    -> Int
  {
    var addedCount = 0
    for (block, ids) in blocks.sorted(by: { $0.key < $1.key }) {
      let old = try connection.rows(
        "SELECT ids FROM reported WHERE watch = ? AND block = ? AND report = ?", watch, block, report
      ) { $0.lowBits(0) }.flatMap(\.self)
      let all = Set(old + ids).sorted()
      guard all.count > old.count else { continue }
      addedCount += all.count - old.count
      try all.map(\.littleEndian).withUnsafeBytes {
        try connection.run("REPLACE INTO reported VALUES (?, ?, ?, ?)", watch, block, report, $0)
      }
    }
    return addedCount
  }
}

extension Statement {
  func lowBits(_ column: Int) -> [UInt16] {
    withBlob(column) { bytes in
      (0..<bytes.count / 2).map {
        UInt16(littleEndian: bytes.loadUnaligned(fromByteOffset: 2 * $0, as: UInt16.self))
      }
    }
  }
}
