import Basics
import HTTP
import JSON

/// The ways in which Algolia's parameters list things.
enum AlgoliaList {
  private static let entryLimit = 2000

  /// Reads `a,b` or `["a","b"]`.
  static func names(in text: String) -> [String] {
    let listed = (try? JSONValue(parsing: text))?.elements?.compactMap(\.string)
    return listed ?? text.split(separator: ",").compactMap(\.trimmed.nonEmpty)
  }

  /// Reads `a,(b,c)` or `["a",["b","c"]]`. Every group must hold, and a group holds if one of its entries does.
  static func groups(in text: String) throws(Refusal) -> [[String]] {
    let groups = try text.trimmed.hasPrefix("[") ? groups(inJSON: text) : groups(inParentheses: text)
    return try limited(groups)
  }

  /// Reads `a AND (b OR c)`. NOT becomes a minus.
  static func groups(inExpression text: String) throws(Refusal) -> [[String]] {
    let words = text.split(whereSeparator: \.isWhitespace)
    let groups = words.split(separator: "AND").map { $0.split(separator: "OR").map(entry) }
    let isAmbiguous = groups.count > 1 && groups.contains { $0.count > 1 && !$0[0].hasPrefix("(") }
    let isEnclosed = groups.allSatisfy { $0.joined().hasPrefix("(") == $0.joined().hasSuffix(")") }
    guard !isAmbiguous, isEnclosed else { throw .unsupported("the form of the filters '\(text)'") }
    return try limited(groups.map { $0.map { $0.filter { $0 != "(" && $0 != ")" } } })
  }

  private static func entry(of words: ArraySlice<Substring>) -> String {
    words.map { $0.drop { $0 == "(" } == "NOT" ? $0.dropLast(3) + "-" : $0 }.joined()
  }

  private static func limited(_ groups: [[String]]) throws(Refusal) -> [[String]] {
    guard groups.count <= 32, groups.joined().count <= entryLimit else {
      throw Refusal(.badRequest, "a filter takes up to 32 groups and \(entryLimit.grouped) entries")
    }
    return groups.filter { !$0.isEmpty }
  }

  private static func groups(inJSON text: String) throws(Refusal) -> [[String]] {
    let groups = (try? JSONValue(parsing: text))?.elements?.map { ($0.elements ?? [$0]).map(\.string) }
    guard let groups, !groups.joined().contains(nil) else {
      throw Refusal(.badRequest, "'\(text)' is not a list of filters")
    }
    return groups.map { $0.compactMap(\.self) }
  }

  private static func groups(inParentheses text: String) throws(Refusal) -> [[String]] {
    var groups: [[String]] = []
    var isOpen = false
    for part in text.split(separator: ",").map(\.trimmed) {
      if !isOpen { groups.append([]) }
      let opened = isOpen ? nil : part.removingPrefix("(")
      isOpen = isOpen || opened != nil
      let closed = isOpen ? (opened ?? part).removingSuffix(")") : nil
      isOpen = isOpen && closed == nil
      if let entry = (closed ?? opened ?? part).trimmed.nonEmpty { groups[groups.count - 1].append(entry) }
    }
    guard !isOpen else { throw Refusal(.badRequest, "a parenthesis in '\(text)' is not closed") }
    return groups
  }
}
