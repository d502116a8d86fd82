import Basics
import HackerNews
import JSON

/// One value of a record, and the forms in which files write each kind of value.
enum Cell {
  /// From a table.
  case text(String)
  case json(JSONValue)

  private static let nullSpellings: Set = ["", "null", "\\n", "nan", "nat", "none", "n/a", "na", "#n/a", "-"]
  private static let typeSpellings = [
    // ClickHouse's numbers.
    "1": "story", "2": "comment", "3": "poll", "4": "pollopt", "5": "job",
    "link": "story", "post": "story", "submission": "story", "ask": "story", "show": "story",
    "askhn": "story", "showhn": "story", "launchhn": "story", "tellhn": "story", "stories": "story",
    "top": "story", "new": "story", "best": "story", "jobs": "job", "comments": "comment", "reply": "comment",
  ]

  /// MongoDB's exports wrap values, as in `{"$date": …}`.
  init(_ value: JSONValue) {
    var value = value
    while value.kind == .object, let inner = value["$date"] ?? value["$numberLong"] ?? value["$numberInt"] {
      value = inner
    }
    self = .json(value)
  }

  var json: JSONValue? { if case .json(let value) = self { value } else { nil } }

  var isEmpty: Bool {
    switch self {
    case .text(let text): text == "\\N" || text == "nan" || text.allSatisfy(\.isWhitespace)
    case .json(let value): value.isEmpty
    }
  }

  /// Whether it stands for no value, where words cannot be meant.
  var isNull: Bool {
    if let json, json.kind != .string { return json.isEmpty }
    return token.map { $0.utf8.count <= 4 && Self.nullSpellings.contains($0.lowercased()) } ?? true
  }

  /// As it stands.
  var string: String? {
    switch self {
    case .text(let text): text
    case .json(let value): value.scalarText
    }
  }

  var token: String? { string?.trimmed }

  /// Without the spaces that a spreadsheet may have added.
  var line: String? { json == nil ? token : string }

  /// A member's name, or the profile that has it.
  var userName: String? {
    line.flatMap { $0 == "N/A" ? nil : $0 }
      ?? json.flatMap { $0["username"] ?? $0["name"] ?? $0["id"] }?.string
  }

  var wholeNumber: Int? { json?.kind == .number ? json?.integer : token.flatMap(Self.wholeNumber) }

  /// An id, also as "hn:8863" or as a link. ClickHouse writes 0 for none.
  var id: Int? {
    let prefixed = { token?.lowercased().removingPrefix("hn")?.dropFirst().wholeNumber }
    guard let id = wholeNumber ?? linkedId ?? prefixed() else { return nil }
    return id == 0 || Item.validIds.contains(id) ? id : nil
  }

  /// The item that a link or an object stands for. Scrapers keep the site's own relative links.
  var linkedId: Int? {
    guard let token, token.utf8.contains(UInt8(ascii: "?")) else { return json?["id"]?.itemId }
    let path = token.drop { $0 == "/" }
    return Item.linkedId(in: path.hasPrefix("item?") ? "news.ycombinator.com/" + path : token)
  }

  var ids: [Int]? {
    guard let elements = json?.elements else { return string.map { Item.ids(in: $0) ?? [] } }
    return elements.compactMap { $0.itemId ?? $0["id"]?.itemId }
  }

  /// A score or a number of comments, also as the site words them. It is small enough that sums cannot overflow.
  var count: Int? {
    (wholeNumber ?? token.flatMap(Self.wordedCount)).flatMap { Int32(exactly: $0) }.map(Int.init)
  }

  var flag: Bool? { token.flatMap(Bool.init(spelled:)) }

  /// One of the site's types, also among Algolia's tags.
  var knownType: String? {
    guard let token else { return json?.elements?.compactMap(\.string).first(where: Item.types.contains) }
    if Item.types.contains(token) { return token }
    let tags = token.split { !$0.isLetter && $0 != "_" }.map { $0.lowercased() }
    return Self.typeSpellings[Column.plain(token)] ?? tags.first(where: Item.types.contains)
  }

  /// Whether it is a list of numbers and nothing else.
  var isListOfIds: Bool {
    if let elements = json?.elements { return elements.allSatisfy { $0.itemId != nil } }
    return token.map { $0.hasPrefix("[") && $0.allSatisfy { $0.isNumber || "[], '\"".contains($0) } } ?? false
  }

  /// Whether it is such as "3 hours ago", which says nothing once the moment of writing is lost.
  var isAge: Bool { json?.kind != .number && token?.hasSuffix(" ago") == true }

  /// Epoch seconds; 0 for none.
  func time(order: Timestamp.FieldOrder?) throws(Failure) -> Int? {
    guard let token else { return nil }
    let fractional = { token.cut(at: ".").flatMap { $0.before.count >= 9 ? Int($0.before) : nil } }
    guard let epoch = wholeNumber ?? fractional() else {
      // The site's own pages have a date and then the epoch seconds.
      if let last = token.split(separator: " ").last, last.count == 10, let seconds = last.wholeNumber {
        return seconds
      }
      return try Timestamp.parse(token, order: order)
    }
    // A smaller number in a table is a spreadsheet's day count, or a date without separators.
    guard epoch >= (json == nil ? 100_000_000 : 1) else { return epoch == 0 ? 0 : nil }
    // So are 20240513 and 20240513143000.
    let isCompactDate = [8, 14].contains(token.utf8.count) && token.hasPrefix("20")
    return isCompactDate ? nil : Timestamp.seconds(fromEpoch: epoch)
  }

  private static func wordedCount(_ text: String) -> Int? {
    let words = text.lowercased().split(whereSeparator: \.isWhitespace)
    if words == ["discuss"] { return 0 }
    guard words.count == 2, ["point", "points", "comment", "comments"].contains(words[1]) else { return nil }
    return wholeNumber(String(words[0]))
  }

  /// Also as "12.0", "12,00" or "1,234". Rounded forms such as 1.16E+09 have lost digits, and "1.000" could be
  /// either of two numbers, so those are refused.
  private static func wholeNumber(_ text: String) -> Int? {
    if let plain = Int(text) { return plain }
    let separators: Set<Character> = [",", ".", " ", "'", "’", "\u{A0}", "\u{202F}"]
    var groups = text.split(omittingEmptySubsequences: false, whereSeparator: separators.contains)
    if let last = groups.last, last.allSatisfy({ $0 == "0" }) {
      if last.count == 3, groups.count == 2, text.contains(".") { return nil }
      if last.count != 3 { groups.removeLast() }
    }
    guard let first = groups.first, groups.count == 1 || first.count <= 4,
      groups.dropFirst().allSatisfy({ $0.count == 3 })
    else { return nil }
    return Int(groups.joined())
  }
}
