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

  /// The cosine of the angle between the two.
  package func similarity(to other: Vector) -> Double {
    func product(_ first: [Float], _ second: [Float]) -> Double {
      Double(zip(first, second).reduce(0) { $0 + $1.0 * $1.1 })
    }
    let lengths = (product(numbers, numbers) * product(other.numbers, other.numbers)).squareRoot()
    return lengths > 0 ? product(numbers, other.numbers) / lengths : 0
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
