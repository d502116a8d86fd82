import Basics
import HackerNews
import Services
import Settings

/// A command line, checked against the command table.
struct Arguments: Parameters {
  private(set) var command: Command?
  private(set) var words: [String] = []
  private var values: [String: [String]] = [:]

  init(_ arguments: [String]) throws(Failure) {
    var rest = arguments[...]
    var areOptionsOver = false
    while let argument = rest.popFirst() {
      if argument == "--", !areOptionsOver {
        areOptionsOver = true
      } else if !areOptionsOver, argument.hasPrefix("-"), argument != "-",
        try takeOption(argument, rest: &rest)
      {
        continue
      } else if command == nil {
        command = try Self.command(named: argument)
      } else {
        words.append(argument)
      }
    }
  }

  static func command(named name: String) throws(Failure) -> Command {
    guard let command = Command.all.first(where: { $0.name == name }) else {
      throw .unknown("command", name, among: Command.all.map(\.name))
    }
    return command
  }

  var settingFlags: [Setting: String] {
    Dictionary(
      uniqueKeysWithValues: Setting.allCases.compactMap { setting in self[setting.flag].map { (setting, $0) }
      })
  }

  func all(_ name: String) -> [String] { values[name] ?? [] }

  func has(_ name: String) -> Bool { values[name] != nil }

  func spelling(of flag: String) -> String { flag }

  func seconds(_ name: String) throws(Failure) -> Double? {
    guard let text = self[name] else { return nil }
    let number = text.prefix { $0.isNumber || $0 == "." }
    let units: [Substring: Double] = ["": 1, "ms": 0.001, "s": 1, "m": 60, "min": 60, "h": 3600]
    guard let count = Double(number), count > 0, let unit = units[text.dropFirst(number.count)] else {
      throw .usage("\(name) needs a duration such as 90s, 10m or 2h, not '\(text)'")
    }
    guard count * unit <= Double(365 * Day.seconds) else {
      throw .usage("\(name) can be a year at most, not '\(text)'")
    }
    return count * unit
  }

  /// The words, after `skipping` some, as ids; there must be one at least.
  func ids(skipping: Int = 0) throws(Failure) -> [Int] {
    guard words.count > skipping else { throw missing("an item id") }
    return try words.dropFirst(skipping).map(Item.id).uniqued
  }

  /// The one word that the command takes.
  func onlyWord(_ what: String) throws(Failure) -> String {
    try allowWords(1)
    guard let word = words.first else { throw missing(what) }
    return word
  }

  func allowWords(_ count: Int) throws(Failure) {
    if let extra = words[safe: count] {
      throw .usage("unexpected argument '\(extra)'; see 'hnarchive help \(command?.name ?? "")'")
    }
  }

  func missing(_ what: String) -> Failure {
    .usage(
      "\(command?.name ?? "hnarchive") needs \(what), as in: hnarchive \(command?.examples.first ?? "help")")
  }

  /// Returns false if the argument is a word of a query.
  private mutating func takeOption(_ argument: String, rest: inout ArraySlice<String>) throws(Failure) -> Bool
  {
    let assignment = argument.hasPrefix("--") ? argument.cut(at: "=") : nil
    let name = assignment?.before ?? argument
    let attached = assignment?.after
    // Before the command's name is known, any command's option may be meant.
    let named = command ?? rest.lazy.compactMap { try? Self.command(named: $0) }.first
    let options = (named?.options ?? []) + Option.global
    guard let option = options.first(where: { $0.name == name || $0.short == name }) else {
      if command?.takesQuery == true, !name.hasPrefix("--") { return false }
      if let owner = Command.all.first(where: { $0.options.contains { $0.name == name } }) {
        throw .usage("\(named?.name ?? "hnarchive") has no option '\(name)'; it belongs to '\(owner.name)'")
      }
      throw .unknown("option", name, among: options.map(\.name))
    }
    guard let placeholder = option.value else {
      guard attached == nil else { throw .usage("\(option.name) takes no value") }
      values[option.name] = []
      return true
    }
    let isFollowedByOption = options.contains { $0.name == rest.first }
    guard let value = attached ?? (isFollowedByOption ? nil : rest.popFirst()) else {
      throw .usage("\(option.name) needs a value: \(option.name) \(placeholder)")
    }
    values[option.name, default: []].append(value)
    return true
  }
}
