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
  case link(key: String)
  /// The start of a link's path. Many paths share each term, which keeps the index small.
  case path(ArraySlice<String>)
  case minPoints(Int)
  case minComments(Int)
  /// The `number`th run of `length` days since 1970.
  case period(length: Int, number: Int)

  /// An item has a `minPoints` or `minComments` term for each step that it has reached.
  package static let pointSteps = [3, 10, 20, 50, 100, 200, 300, 500, 1000, 2000, 4000]
  package static let commentSteps = [1, 10, 50, 100, 300, 1000]
  package static let periodLengths = [1, 16, 256]

  /// The first segment, and with it the second if the first is as short as "r", "wiki" or "2024" and so says little.
  package static func paths(_ segments: [String]) -> [Facet] {
    guard let first = segments.first else { return [] }
    let isBroad = first.utf8.count <= 4 && segments.count > 1
    return [.path(segments.prefix(1))] + (isBroad ? [.path(segments.prefix(2))] : [])
  }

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
    case .link(let key): ":link:" + String(key.utf8.stableHash, radix: 36)
    case .path(let segments):
      ":path:" + String(segments.joined(separator: "/").utf8.stableHash % 8191, radix: 36)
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
}
