import Basics

/// A sum over (term, row, position) that does not depend on their order.
struct Checksum: Equatable {
  private var sum: UInt64 = 0
  private(set) var count = 0

  mutating func add(cell: UInt64, id: Int) {
    withUnsafeBytes(of: cell) {
      $0.withMemoryRebound(to: UInt8.self) { add(term: $0, rowid: id, position: 0) }
    }
  }

  mutating func add(terms: ByteView, rowid: Int) {
    var start = 0
    var position = 0
    for end in terms.indices where terms[end] == 32 {
      if end > start {
        add(term: ByteView(rebasing: terms[start..<end]), rowid: rowid, position: position)
        position += 1
      }
      start = end + 1
    }
  }

  mutating func add(term: ByteView, rowid: Int, position: Int) {
    var hash = UInt64(truncatingIfNeeded: rowid &* 1_000_003 &+ position)
    for byte in term { hash = (hash ^ hash >> 29 ^ UInt64(byte)) &* 0x9E37_79B9_7F4A_7C15 }
    sum &+= hash ^ hash >> 32
    count += 1
  }
}
