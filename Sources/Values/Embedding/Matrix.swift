import CNumerics
import Platform

typealias Floats = UnsafeBufferPointer<Float>

/// A layer's weights and biases, where they lie in the model's file.
struct Affine {
  let weights: Floats
  let biases: Floats
}

/// A row of numbers for each token. Every width in the model is a multiple of the lanes.
final class Matrix {
  private typealias Lanes = SIMD16<Float>

  let count: Int
  let width: Int
  private let values: UnsafeMutablePointer<Float>

  init(count: Int, width: Int) {
    self.count = count
    self.width = width
    let raw = UnsafeMutableRawPointer.allocate(
      byteCount: count * width * MemoryLayout<Float>.size, alignment: 64)
    values = raw.initializeMemory(as: Float.self, repeating: 0, count: count * width)
  }

  deinit { values.deallocate() }

  subscript(row: Int) -> UnsafeMutablePointer<Float> { values + row * width }

  func add(_ numbers: Floats, to row: Int) {
    let target = self[row]
    for column in 0..<width { target[column] += numbers[column] }
  }

  func clear() { values.update(repeating: 0, count: count * width) }

  /// Adds what a layer makes of each of the input's rows.
  func add(_ layer: Affine, of input: Matrix) {
    for row in 0..<count { add(layer.biases, to: row) }
    hn_add_product(
      input.values, layer.weights.baseAddress, values, Int32(count), Int32(width), Int32(input.width))
  }

  /// Gives each row a mean of 0 and a variance of 1, and then the layer's own scales and offsets.
  func normalize(by layer: Affine) {
    for row in 0..<count {
      let numbers = self[row]
      var sums = Lanes.zero
      for start in stride(from: 0, to: width, by: Lanes.scalarCount) {
        sums += Self.lanes(at: numbers + start)
      }
      let mean = sums.sum() / Float(width)
      for column in 0..<width { numbers[column] -= mean }
      let scale = 1 / (Self.dot(numbers, numbers, count: width) / Float(width) + 1e-12).squareRoot()
      for column in 0..<width {
        numbers[column] = numbers[column] * scale * layer.weights[column] + layer.biases[column]
      }
    }
  }

  /// GELU. Its error function is Abramowitz and Stegun's 7.1.28, which is good to 3e-7, and unlike libm's is done
  /// for several numbers at a time.
  func activate() {
    let numbers = values
    for place in 0..<count * width {
      let size = abs(numbers[place])
      let x = size * 0.707_106_78
      let highTerms = 0.000_152_014_3 + x * (0.000_276_567_2 + x * 0.000_043_063_8)
      let base = 1 + x * (0.070_523_078_4 + x * (0.042_282_012_3 + x * (0.009_270_527_2 + x * highTerms)))
      let fourthPower = (base * base) * (base * base)
      let erf = 1 - 1 / ((fourthPower * fourthPower) * (fourthPower * fourthPower))
      numbers[place] = 0.5 * (numbers[place] + size * erf)
    }
  }

  /// Adds what each token of one text takes from the others, for the head that has these columns.
  func attend(among tokens: Range<Int>, columns: Range<Int>, queries: Matrix, keys: Matrix, values: Matrix) {
    let start = columns.lowerBound
    let scale = 1 / Float(columns.count).squareRoot()
    withUnsafeTemporaryAllocation(of: Float.self, capacity: tokens.count) { weights in
      for token in tokens {
        var highest = -Float.infinity
        for place in weights.indices {
          weights[place] =
            scale
            * Self.dot(queries[token] + start, keys[tokens.lowerBound + place] + start, count: columns.count)
          highest = max(highest, weights[place])
        }
        var total: Float = 0
        for place in weights.indices {
          weights[place] = expf(weights[place] - highest)
          total += weights[place]
        }
        for column in stride(from: start, to: columns.upperBound, by: Lanes.scalarCount) {
          var mixed = Lanes.zero
          for place in weights.indices {
            mixed += weights[place] * Self.lanes(at: values[tokens.lowerBound + place] + column)
          }
          UnsafeMutableRawPointer(self[token] + column).storeBytes(of: mixed / total, as: Lanes.self)
        }
      }
    }
  }

  @inline(__always) private static func lanes(at start: UnsafePointer<Float>) -> Lanes {
    UnsafeRawPointer(start).loadUnaligned(as: Lanes.self)
  }

  @inline(__always) private static func dot(
    _ left: UnsafePointer<Float>, _ right: UnsafePointer<Float>, count: Int
  ) -> Float {
    var sums = Lanes.zero
    for start in stride(from: 0, to: count, by: Lanes.scalarCount) {
      sums += lanes(at: left + start) * lanes(at: right + start)
    }
    let half = sums.lowHalf + sums.highHalf
    return (half.lowHalf + half.highHalf).sum()
  }
}
