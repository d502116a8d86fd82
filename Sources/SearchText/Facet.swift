import Basics
import HackerNews

/// A fact about an item, indexed as a term so that a filter is as quick as a word.
/// Each starts with ":", which no word can.
package enum Facet {
  case all
  /// Dead or deleted.
  case hidden
  case deleted
  case dead
  /// A story with a text of its own.
  case hasText
  case type(Query.Kind)
  case author(String)
  case site(String)
  case link(WebAddress)
  case minPoints(Int)
  case minComments(Int)
  /// The `number`th run of `length` days since 1970.
  case period(length: Int, number: Int)

  /// An item has a `minPoints` or `minComments` term for each step that it has reached.
  package static let pointSteps = [3, 10, 20, 50, 100, 200, 300, 500, 1000, 2000, 4000]
  package static let commentSteps = [1, 10, 50, 100, 300, 1000]
  package static let periodLengths = [1, 16, 256]

  package var term: String {
    switch self {
    case .all: ":all"
    case .hidden: ":hidden"
    case .deleted: ":deleted"
    case .dead: ":dead"
    case .hasText: ":text"
    case .type(let kind): ":type:" + kind.rawValue
    case .author(let name): ":by:" + Self.oneTerm(name)
    case .site(let domain): ":site:" + Self.oneTerm(domain)
    case .link(let address): ":link:" + String(Self.hash(address.pageKey), radix: 36)
    case .minPoints(let step): ":points:\(step)"
    case .minComments(let step): ":comments:\(step)"
    case .period(let length, let number): ":days\(length):\(number)"
    }
  }

  /// Spells other characters out in hex, so that any name is one term and no two names share it.
  private static func oneTerm(_ name: String) -> String {
    var result: [UInt8] = []
    for byte in name.utf8.prefix(255) {
      if byte.isAlphanumeric || byte == "." {
        result.append(byte.lowercased)
      } else {
        result.append(text: "#\(String(byte, radix: 16))#")
      }
    }
    return String(bytes: result)
  }

  /// 64-bit FNV-1a, which unlike `Hasher` is the same in every run.
  private static func hash(_ text: String) -> UInt64 {
    text.utf8.reduce(0xcbf2_9ce4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01b3 }
  }
}
