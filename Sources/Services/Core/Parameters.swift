import Basics
import HackerNews

/// What a user has set, by the command line's flags. A page's query and a tool's arguments have the same names.
package protocol Parameters {
  func all(_ flag: String) -> [String]
  func has(_ flag: String) -> Bool
  /// The flag as this user writes it.
  func spelling(of flag: String) -> String
}

extension Parameters {
  /// The flag's last value.
  package subscript(flag: String) -> String? { all(flag).last }

  package func number(_ flag: String) throws(Failure) -> Int? {
    guard let text = self[flag] else { return nil }
    guard let number = text.wholeNumber else {
      throw .usage("\(spelling(of: flag)) needs a whole number from 0 up, not '\(text)'")
    }
    return number
  }

  /// A limit such as `--limit` or `--top`, for which 0 means all.
  package func limit(_ flag: String = "--limit", default standard: Int = .max) throws(Failure) -> Int {
    try number(flag).map { $0 == 0 ? .max : $0 } ?? standard
  }

  /// The same, where an answer is held whole.
  package func limit(default standard: Int, atMost most: Int) throws(Failure) -> Int {
    let asked = try limit(default: standard)
    guard asked <= most || asked == .max else {
      throw .usage("\(spelling(of: "--limit")) can be at most \(most.grouped) here, not \(asked.grouped)")
    }
    return min(asked, most)
  }

  package func choice<Choice: CaseIterable & RawRepresentable<String>>(_ flag: String) throws(Failure)
    -> Choice?
  {
    guard let text = self[flag] else { return nil }
    return try Choice.named(text, what: "\(spelling(of: flag)) value")
  }

  /// The days from `--since` through `--until`; nil without either.
  package func period(in calendar: Calendar) throws(Failure) -> ClosedRange<Day>? {
    guard has("--since") || has("--until") else { return nil }
    let first = try self["--since"].map(calendar.days)?.lowerBound ?? Day.all.lowerBound
    let last = try self["--until"].map(calendar.days)?.upperBound ?? max(first, calendar.today)
    guard first <= last else {
      throw .usage("\(spelling(of: "--since")) \(first) is after \(spelling(of: "--until")) \(last)")
    }
    return first...last
  }

  /// Refuses any of the flags, which do not go with `form`.
  package func forbid(_ flags: [String], with form: String) throws(Failure) {
    if let flag = flags.first(where: has) {
      throw .usage("\(spelling(of: flag)) cannot be used with \(form)")
    }
  }
}

/// Parameters that are named without dashes, as `min_points` for `--min-points`. An empty value is none.
package struct NamedValues: Parameters, Sendable {
  package var pairs: [(name: String, value: String)]

  package init(_ pairs: [(name: String, value: String)]) { self.pairs = pairs }

  package func all(_ flag: String) -> [String] {
    let name = spelling(of: flag)
    return pairs.filter { $0.name == name && !$0.value.isEmpty }.map(\.value)
  }

  /// A switch can also be given as off.
  package func has(_ flag: String) -> Bool { self[flag].map { $0 != "0" && $0 != "false" } ?? false }

  package func spelling(of flag: String) -> String {
    String(flag.drop { $0 == "-" }.map { $0 == "-" ? "_" : $0 })
  }

  package func required(_ flag: String) throws(Failure) -> String {
    guard let value = self[flag] else { throw .usage("\(spelling(of: flag)) is missing") }
    return value
  }

  package func itemId() throws(Failure) -> Int { try Item.id(from: try required("id")) }
}
