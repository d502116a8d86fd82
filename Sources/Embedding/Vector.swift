import CNumerics

/// What a text means, as a direction.
package struct Vector: Sendable {
  package static let size = Transformer.width

  package let numbers: [Float]

  package init(_ numbers: [Float]) { self.numbers = numbers }

  init(directionOf sum: [Float]) {
    let length = sum.reduce(0) { $0 + $1 * $1 }.squareRoot()
    numbers = sum.map { $0 / length }
  }

  /// The mean of so many vectors and a few of zeros, which keep a handful of titles from being their own centre.
  package init(centreOf vectors: [Vector]) {
    numbers = (0..<Self.size).map { place in
      vectors.reduce(0) { $0 + $1.numbers[place] } / Float(vectors.count + 10)
    }
  }

  /// All titles lean the same way. Without that, each sign says as much as a bit can.
  package func centred(on centre: Vector) -> Vector { Vector(zip(numbers, centre.numbers).map(-)) }

  /// A bit for each number, which is set if that is positive.
  package var signs: [UInt8] {
    stride(from: 0, to: Self.size, by: 8).map { start in
      (0..<8).reduce(0) { $0 | (numbers[start + $1] > 0 ? 1 << $1 : 0) }
    }
  }

  /// 1 for its own signs, and about 0 for those of a text that has nothing to do with it.
  package func similarity(toSigns signs: [UInt8]) -> Double {
    var agreement: Float = 0
    var most: Float = 0
    for (place, number) in numbers.enumerated() {
      let sign = Float(signs[place / 8] >> (place % 8) & 1) * 2 - 1
      agreement += sign * number
      most += abs(number)
    }
    return most > 0 ? Double(agreement / most) : 0
  }
}

/// Keeps the cells that are nearest to a query, by Hamming distance and popularity.
package struct NearestCells {
  package static let signBytes = 8 * Int(HN_SIGN_WORDS)
  /// The signs, a byte of popularity, and seven that are the caller's.
  package static let cellBytes = Int(HN_CELL_BYTES)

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

  package mutating func look(at block: UnsafeRawBufferPointer) {
    let cellCount = block.count / Self.cellBytes
    if places.count < cellCount {
      places = Array(repeating: 0, count: cellCount)
      costs = places
    }
    for found in 0..<hn_cheap_cells(block.baseAddress, cellCount, query, bar, &places, &costs) {
      let start = Int(places[found]) * Self.cellBytes
      kept.append((costs[found], Array(block[start..<start + Self.cellBytes])))
    }
    guard kept.count >= 2 * count else { return }
    kept = Array(kept.sorted { $0.cost < $1.cost }.prefix(count))
    bar = kept.last?.cost ?? bar
  }
}
