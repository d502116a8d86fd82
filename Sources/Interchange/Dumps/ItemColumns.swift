import Basics
import HackerNews
import JSON

/// Turns the rows of a table into items, by its columns' names.
struct ItemColumns {
  private enum Field: CaseIterable {
    case id, type, by, time, title, url, text, score, descendants, parent, story, poll, parts, kids, dead,
      deleted

    /// In order of preference, in lower case and without separators.
    var names: [String] {
      switch self {
      case .id: ["id", "objectid", "itemid"]
      case .by: ["by", "author"]
      case .time: ["time", "createdati", "timestamp", "createdat", "timets"]
      case .text: ["text", "commenttext", "storytext"]
      case .score: ["score", "points", "numpoints"]
      case .descendants: ["descendants", "numcomments"]
      case .parent: ["parent", "parentid"]
      case .story: ["story", "storyid"]
      default: ["\(self)"]
      }
    }
  }

  private static let nullSpellings: Set = ["", "null", "\\n", "nan", "none", "n/a", "na", "#n/a", "-"]
  /// ClickHouse's numbers for the types.
  private static let typeCodes = ["1": "story", "2": "comment", "3": "poll", "4": "pollopt", "5": "job"]

  var dateOrder: Timestamp.FieldOrder?
  /// How many fields a row must have. Spreadsheets drop empty ones at the end, but a cut-off row lacks more.
  let neededCount: Int
  private let positions: [Field: [Int]]
  private let names: [String]

  /// Returns nil unless there is an id and some other field of an item.
  init?(names: [String]) {
    let plain = names.map { String(bytes: $0.utf8.filter(\.isAlphanumeric).map(\.lowercased)) }
    let positions = Field.allCases.map { ($0, $0.names.compactMap(plain.firstIndex)) }.filter { !$1.isEmpty }
    self.positions = Dictionary(uniqueKeysWithValues: positions)
    self.names = names.map(\.trimmed)
    neededCount = (positions.flatMap(\.1).max() ?? 0) + 1
    guard self.positions[.id] != nil, positions.count > 1 else { return nil }
  }

  func evidentDateOrder(in row: [String]) -> Timestamp.FieldOrder? {
    value(.time, in: row).flatMap { Timestamp.evidentOrder(of: $0.text) }
  }

  func record(from row: [String], place: @autoclosure () -> String) -> DumpRecord {
    do {
      return .item(try item(from: row))
    } catch {
      return .bad(place: place(), reason: error.description)
    }
  }

  private func item(from row: [String]) throws(Failure) -> Item {
    func text(_ field: Field) -> String? {
      positions[field]?.lazy.map { row[$0] }.first { !$0.isEmpty && $0 != "\\N" }
    }
    func read<Value>(_ field: Field, as what: String, _ parse: (String) -> Value?) throws(Failure) -> Value? {
      guard let (text, column) = value(field, in: row) else { return nil }
      guard let value = parse(text) else {
        throw Failure("\(names[column]) is '\(text.prefix(40))', not \(what)")
      }
      return value
    }
    func count(_ field: Field) throws(Failure) -> Int? {
      try read(field, as: "a whole number") { Self.number($0).flatMap { Int32(exactly: $0) }.map(Int.init) }
    }
    // ClickHouse writes 0 for what is absent.
    func reference(_ field: Field) throws(Failure) -> Int? {
      let id = try read(field, as: "an id") {
        Self.number($0).flatMap { $0 == 0 || Item.validIds.contains($0) ? $0 : nil }
      }
      return id == 0 ? nil : id
    }

    guard let id = try reference(.id) else { throw Failure("no id") }
    var item = Item(id: id)
    item.by = text(.by)?.trimmed.nonEmpty
    item.title = text(.title)?.trimmed.nonEmpty
    item.url = value(.url, in: row)?.text
    item.text = text(.text).flatMap { $0.allSatisfy(\.isWhitespace) ? nil : $0 }
    item.time = try time(in: row)
    item.parent = try reference(.parent)
    item.poll = try reference(.poll)
    item.story = try reference(.story)
    item.parts = text(.parts).flatMap(Item.ids(in:))
    item.kids = text(.kids).flatMap(Item.ids(in:))
    item.dead = try read(.dead, as: "true or false", Bool.init(spelled:)) ?? false
    item.deleted = try read(.deleted, as: "true or false", Bool.init(spelled:)) ?? false
    let type = value(.type, in: row)?.text.lowercased()
    item.type =
      type.map { Self.typeCodes[$0] ?? $0 }
      ?? (item.parent != nil ? "comment" : item.title != nil ? "story" : nil)
    if !item.isComment { item.score = try count(.score) }
    if item.isPost { item.descendants = try count(.descendants) }
    return item
  }

  private func time(in row: [String]) throws(Failure) -> Int? {
    guard let (text, column) = value(.time, in: row) else { return nil }
    guard
      let epoch = Self.number(text)
        ?? text.cut(at: ".").flatMap({ $0.before.count >= 9 ? Int($0.before) : nil })
    else {
      let time = try Timestamp.parse(text, order: dateOrder)
      return time == 0 ? nil : time
    }
    // A smaller number is a spreadsheet's day count or a date without separators, not a time on the site.
    guard epoch == 0 || epoch >= 100_000_000 else {
      throw Failure("\(names[column]) is '\(text)', not epoch seconds or a date")
    }
    return Timestamp.seconds(fromEpoch: epoch)
  }

  private func value(_ field: Field, in row: [String]) -> (text: String, column: Int)? {
    positions[field]?.lazy.map { (text: row[$0].trimmed, column: $0) }
      .first { $0.text.utf8.count > 4 || !Self.nullSpellings.contains($0.text.lowercased()) }
  }

  /// A whole number, also as "12.0", "12,00" or "1,234". Rounded forms such as 1.16E+09 have lost digits,
  /// and "1.000" could be either of two numbers, so those are refused.
  private static func number(_ text: String) -> Int? {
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
