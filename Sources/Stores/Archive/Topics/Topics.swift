import Basics
import Platform

/// What a thread's comments are about: the stems that far more of them have than would by chance.
package struct Topics: Equatable, Sendable {
  /// The places that the index tells apart. A thread has no more topics than these.
  package static let tiers = [0..<10, 10..<50, 50..<200]
  package static let none = Topics(text: [])

  /// The stems, most telling first, each with a space after it.
  let text: [UInt8]

  package var stems: [String] { text.split(separator: 32).map { String(bytes: $0) } }

  /// The terms under which the thread is indexed, each with a space after it.
  var terms: [UInt8] {
    var terms: [UInt8] = []
    terms.reserveCapacity(2 * text.count)
    var place = 0
    for byte in text {
      if byte == 32 {
        let tier = Self.tiers.count { $0.upperBound <= place }
        terms.append(ascii: ":")
        terms.append(UInt8(ascii: "0") + UInt8(tier))
        place += 1
      }
      terms.append(byte)
    }
    return terms
  }

  static func term(for stem: String, tier: Int) -> String { "\(stem):\(tier)" }

  /// Beside 1 for a word of the title. It falls to a quarter at the last place.
  package static func worth(atPlace place: Int) -> Double { 1 - 0.2 * log(1 + Double(place) / 5) }

  /// Takes the `stableHash` of some stems. One that is no topic is worth 0.
  package func worths(ofStems hashes: [UInt64?]) -> [Double] {
    var worths = hashes.map { _ in 0.0 }
    text.withUnsafeBufferPointer { bytes in
      var start = 0
      var place = 0
      for end in bytes.indices where bytes[end] == 32 {
        let hash = bytes[start..<end].stableHash
        for position in hashes.indices where hashes[position] == hash {
          worths[position] = Self.worth(atPlace: place)
        }
        start = end + 1
        place += 1
      }
    }
    return worths
  }
}
