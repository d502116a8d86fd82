import Basics
import HackerNews
import Services
import Settings

/// A command line, checked against the command table.
struct Invocation {
  private(set) var command: Command?
  private(set) var words: [String] = []
  private(set) var arguments = Arguments()
  /// The options that are known at this point of the line.
  private var options = Signature.everywhere + Signature.settings
  private var takesQuery = false

  init(_ line: [String]) throws {
    var rest = line[...]
    var areOptionsOver = false
    while let argument = rest.popFirst() {
      if argument == "--", !areOptionsOver {
        areOptionsOver = true
      } else if !areOptionsOver, argument.hasPrefix("-"), argument != "-",
        try takeOption(argument, rest: &rest)
      {
        continue
      } else if command == nil {
        let named = try Command.named(argument)
        command = named
        options = named.options + options
        takesQuery = named.variants().contains(where: \.takesQuery)
      } else {
        words.append(argument)
      }
    }
  }

  var settingFlags: [Setting: String] {
    Setting.allCases.reduce(into: [:]) { $0[$1] = arguments.texts[$1.rawValue]?.last }
  }

  /// For a line with `--help` or `--version`, whatever else it has.
  var askingForHelp: (variant: Variant, arguments: Arguments) {
    var asked = Arguments()
    for option in Signature.everywhere { asked.texts[option.name] = arguments.texts[option.name] }
    asked.texts[Parameter.topic.signature.name] = command.flatMap {
      $0.name == "help" ? words.first : $0.name
    }.map { [$0] }
    return (Command.help.variants()[0], asked)
  }

  /// Finds what the command is to do, refuses the options that this would ignore, and gives the words their names.
  func resolve(as command: Command) throws -> (variant: Variant, arguments: Arguments) {
    let all = command.variants()
    let (action, rest) = try action(of: command, among: all)
    let variants = all.filter { $0.action == action }
    let taken = variants.flatMap(\.usage.all)
    if let stray = options.first(where: {
      arguments.has($0) && !$0.isGlobal && !taken.map(\.name).contains($0.name)
    }) {
      let subject = variants[0].title(in: command)
      throw command.refusal(
        of: stray.flag, value: arguments.texts[stray.name]?.last, as: subject, with: variants)
    }
    let variant = variants[try arguments.choose(among: variants.map(\.usage))]
    return (variant, try naming(rest, for: variant, of: command))
  }

  private func action(of command: Command, among variants: [Variant]) throws -> (
    String?, rest: ArraySlice<String>
  ) {
    let actions = variants.compactMap(\.action)
    let standard = variants[0]
    guard let word = words.first, !actions.isEmpty else { return (standard.action, words[...]) }
    if actions.contains(word.lowercased()) { return (word.lowercased(), words.dropFirst()) }
    // "bookmarks rm 123" is a slip, not a search.
    let areIds = words.dropFirst().map { $0 == "-" || (try? Item.id(from: $0)) != nil }
    if areIds.first == true, let advice = command.advice[word] {
      throw Failure.usage("unknown action '\(word)'; \(advice.filled(with: words[1]))")
    }
    let meant = Suggestions.action(for: word, among: actions)
    let isSlip = meant != nil && !areIds.isEmpty && !areIds.contains(false)
    if standard.takesQuery, !isSlip { return (standard.action, words[...]) }
    throw meant.map { Failure.usage("unknown action '\(word)'; did you mean '\($0)'?") }
      ?? .unknown("action", word, among: actions)
  }

  private func naming(_ words: ArraySlice<String>, for variant: Variant, of command: Command) throws
    -> Arguments
  {
    var named = arguments
    var rest = words
    for parameter in variant.words where !rest.isEmpty {
      let own = Array(rest.prefix(parameter.place == .word ? 1 : .max))
      rest = rest.dropFirst(own.count)
      if parameter.kind == .id { try own.forEach(command.refuseInPlaceOfId) }
      named.texts[parameter.name] = parameter.isRepeated ? own : [own.joined(separator: " ")]
    }
    if let extra = rest.first {
      throw Failure.usage("unexpected argument '\(extra)'; see 'hnarchive help \(command.name)'")
    }
    return named
  }

  /// Returns false if the argument is a word of a query.
  private mutating func takeOption(_ argument: String, rest: inout ArraySlice<String>) throws -> Bool {
    let assignment = argument.hasPrefix("--") ? argument.cut(at: "=") : nil
    let flag = assignment?.before ?? argument
    // Before the command's name, one of its options may be meant.
    let named = command ?? rest.lazy.compactMap { word in Command.all.first { $0.name == word } }.first
    if command == nil, !options.contains(where: { $0.flag == flag }) {
      options = (named?.options ?? []) + options
    }
    guard let option = options.first(where: { $0.flag == flag || $0.shortFlag == flag }) else {
      if takesQuery, !flag.hasPrefix("--"), !Suggestions.isOption(flag, before: rest.first, among: options) {
        return false
      }
      let all = named?.variants() ?? []
      let chosen = all.filter { $0.action != nil && $0.action == words.first }
      let subject = named.map { chosen.first?.title(in: $0) ?? $0.name } ?? "hnarchive"
      throw (named ?? .browse).refusal(
        of: flag, value: assignment?.after ?? rest.first, as: subject, with: chosen.isEmpty ? all : chosen)
    }
    guard let placeholder = option.placeholder else {
      guard assignment == nil else { throw Failure.usage("\(option.flag) takes no value") }
      arguments.texts[option.name] = ["true"]
      return true
    }
    let isFollowedByOption = options.contains { $0.flag == rest.first }
    guard let value = assignment?.after ?? (isFollowedByOption ? nil : rest.popFirst()) else {
      throw Failure.usage("\(option.flag) needs a value: \(option.flag) \(placeholder)")
    }
    // A later number or choice overrides an alias's. A second date or name was meant to count as well.
    if let earlier = arguments.texts[option.name]?.last, earlier != value, option.takesOneText {
      let advice = placeholder == "DATE" ? "; a range is written \(earlier)..\(value)" : ""
      throw Failure.usage("\(option.flag) can be given only once\(advice)")
    }
    arguments.texts[option.name, default: []].append(value)
    return true
  }
}

extension Signature {
  fileprivate var takesOneText: Bool { kind == .text && !isRepeated && !isGlobal }
  fileprivate var isGlobal: Bool { (Self.everywhere + Self.settings).contains { $0.name == name } }
}
