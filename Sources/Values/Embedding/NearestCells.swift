import CNumerics

/// Keeps the cells that are nearest to a query, by Hamming distance and popularity.
package struct NearestCells {
  package static let signBytes = 8 * Int(HN_SIGN_WORDS)
  /// A cell's head is its signs and a byte of popularity. Its tail is the caller's.
  private static let headBytes = signBytes + 1
  private static let tailBytes = 7
  package static let cellBytes = headBytes + tailBytes

  private let query: [UInt64]
  private let count: Int
  private var kept: [(cost: Int32, cell: [UInt8])] = []
  private var bar = Int32.max
  private var places: [Int32] = []
  private var costs: [Int32] = []

  package init(_ count: Int, to vector: Vector) {
    self.count = count
    query = vector.signs.withUnsafeBytes { signs in
      stride(from: 0, to: signs.count, by: 8).map { signs.loadUnaligned(fromByteOffset: $0, as: UInt64.self) }
    }
  }

  /// Nearest first.
  package var cells: [[UInt8]] { kept.sorted { $0.cost < $1.cost }.prefix(count).map(\.cell) }

  /// All heads and then all tails, which spares a scan an eighth of the bytes.
  package static func split(_ cells: ArraySlice<UInt8>) -> [UInt8] {
    let starts = stride(from: cells.startIndex, to: cells.endIndex, by: cellBytes)
    var split: [UInt8] = []
    for start in starts { split += cells[start..<start + headBytes] }
    for start in starts { split += cells[start + headBytes..<start + cellBytes] }
    return split
  }

  package mutating func look(at block: UnsafeRawBufferPointer, isSplit: Bool = false) {
    let cellCount = block.count / Self.cellBytes
    if places.count < cellCount {
      places = Array(repeating: 0, count: cellCount)
      costs = places
    }
    let stride = isSplit ? Self.headBytes : Self.cellBytes
    for found in 0..<hn_cheap_cells(block.baseAddress, cellCount, stride, query, bar, &places, &costs) {
      let place = Int(places[found])
      let head = place * stride
      let tail = isSplit ? cellCount * stride + place * Self.tailBytes : head + Self.headBytes
      var cell = Array(block[head..<head + Self.headBytes])
      cell += block[tail..<tail + Self.tailBytes]
      kept.append((costs[found], cell))
    }
    guard kept.count >= 2 * count else { return }
    kept = Array(kept.sorted { $0.cost < $1.cost }.prefix(count))
    bar = kept.last?.cost ?? bar
  }
}
