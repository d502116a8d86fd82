import Basics
import Platform

/// What a thread's comments are about: the stems that far more of them have than would by chance.
package struct Topics: Equatable, Sendable {
  /// The places that the index tells apart. A thread has no more topics than these.
  package static let tiers = [0..<10, 10..<50, 50..<200]
  package static let none = Topics(text: [])
  private static let space = UInt8(ascii: " ")

  /// The stems, most telling first, each with a space after it.
  let text: [UInt8]

  package var stems: [String] { text.split(separator: Self.space).map { String(bytes: $0) } }

  /// The terms under which the thread is indexed, each with a space after it.
  var terms: [UInt8] {
    var terms: [UInt8] = []
    terms.reserveCapacity(2 * text.count)
    var place = 0
    for byte in text {
      if byte == Self.space {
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

  /// Takes stems with a space at each end. One that is no topic is worth 0.
  package func worths(ofSpacedStems stems: [[UInt8]?]) -> [Double] {
    let spaced = [Self.space] + text
    return stems.map { stem in
      guard let start = stem.flatMap(spaced.firstIndex(ofBytes:)) else { return 0 }
      return Self.worth(atPlace: spaced[..<start].count { $0 == Self.space })
    }
  }
}
