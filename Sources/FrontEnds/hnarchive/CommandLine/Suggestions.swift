import Basics
import Documents
import HackerNews
import Services

/// What people type who have guessed, or who know other programs, and what they should type here.
enum Suggestions {
  fileprivate static let commands = [
    "show": "thread item story comments read view cat get", "search": "find grep query",
    "answers": "ask question",
    "sync": "fetch update pull download", "day": "ls list today news stories", "status": "info stats",
    "serve": "server web", "browse": "tui reader", "config": "settings set", "bookmarks": "save star",
    "mute remove": "unmute", "--version": "version",
  ]
  private static let actions = [
    "remove": "rm del delete unset", "add": "new save create", "list": "ls show", "unset": "rm remove",
  ]
  fileprivate static let options = [
    "--limit VALUE": "-n -l --num --number --max --top --count",
    "--min-points VALUE": "--points --score --min-score", "--sort VALUE": "-s --order --sort-by",
    "--since VALUE": "--from --after", "--until VALUE": "--to --before", "--day VALUE": "--date",
    "--output VALUE": "-o --out --file", "--in comments": "--comments", "--format csv": "--csv",
    "--format html": "--html", "--format markdown": "--markdown --md", "--new": "--unread",
    "--unread": "--new", "--loose": "--fuzzy", "--yes": "-y --force", "--format VALUE": "-f",
    "--color never": "--no-color", "--version": "-v -V", "--listen 127.0.0.1:VALUE": "-p --port",
  ]
  fileprivate static let filters = [
    "by:VALUE": "--by --author --user", "site:VALUE": "--site --domain", "tag:VALUE": "--tag",
    "type:VALUE": "--type", "date:VALUE": "--day --date", "date:VALUE..": "--since",
    "date:..VALUE": "--until", "story:VALUE": "--story", "points:VALUE..": "--min-points",
    "comments:VALUE..": "--min-comments", "title:VALUE": "--title", "is:unread": "--unread",
    "is:dead": "--dead",
  ]

  static func action(for word: String, among known: [String]) -> String? {
    meanings(of: word, in: actions).first(where: known.contains) ?? Spelling.nearest(to: word, among: known)
  }

  /// Whether a word such as `-n` or `-sort`, which in a query would exclude something, has an option's value with it.
  static func isOption(_ word: String, before next: String?, among known: [Signature]) -> Bool {
    if word.removingPrefix("-n")?.wholeNumber != nil { return true }
    let flag = meanings(of: word, in: options).first?.cut(at: " ")?.before ?? "-" + word
    guard let next, let option = known.first(where: { $0.flag == flag }) else { return false }
    if option.takesPath { return Format(ending: String(next.split(separator: ".").last ?? "")) != nil }
    return option.choices.contains(next) || (option.kind == .number && next.wholeNumber != nil)
  }

  fileprivate static func meanings(of word: String, in table: [String: String]) -> [String] {
    table.filter { $0.value.split(separator: " ").contains(word[...]) }.keys.sorted()
  }
}

extension Command {
  static func named(_ name: String) throws(Failure) -> Command {
    if let command = all.first(where: { $0.name == name }) { return command }
    let meant =
      (try? Item.id(from: name)) != nil
      ? "show " + name : Suggestions.meanings(of: name, in: Suggestions.commands).first
    throw meant.map { .usage("unknown command '\(name)'; did you mean '\($0)'?") }
      ?? .unknown("command", name, among: all.map(\.name))
  }

  /// Says what to type in place of an option that none of the variants has.
  func refusal(of flag: String, value given: String?, as subject: String, with variants: [Variant])
    -> any Error
  {
    let attached = flag.removingPrefix("-n")?.wholeNumber.map(String.init)
    let typed = attached == nil ? flag : "-n"
    let own = variants.flatMap(\.options)
    let known = own + Signature.everywhere + Signature.settings
    let flags = known.map(\.flag)
    let withTwoDashes = known.filter { $0.flag == "-" + typed }
    let replacements =
      Suggestions.meanings(of: typed, in: Suggestions.options)
      + withTwoDashes.map { $0.flag + ($0.kind == .flag ? "" : " VALUE") }
    let replacement = replacements.first { flags.contains(String($0.prefix { $0 != " " })) }
    let filter =
      variants.contains(where: \.takesQuery)
      ? Suggestions.meanings(of: typed, in: Suggestions.filters).first : nil
    if let pattern = advice[typed] ?? replacement.map({ "write " + $0 })
      ?? filter.map({ "write \($0) in the query" })
    {
      let value = attached ?? given.flatMap { $0.hasPrefix("-") ? nil : $0 }
      return Failure.usage("\(subject) has no option '\(typed)'; \(pattern.filled(with: value ?? "VALUE"))")
    }
    // An option that exists elsewhere is no slip of the finger.
    let isReal = Command.all.contains { $0.options.contains { $0.flag == typed } }
    guard isReal || Spelling.nearest(to: typed, among: flags) == nil else {
      return Failure.unknown("option", typed, among: flags)
    }
    return Mistake.notTaken(typed, by: subject, whichTakes: own + [Signature](.json))
  }

  func refuseInPlaceOfId(_ word: String) throws(Failure) {
    if options.contains(where: { $0.name == word }) {
      throw .usage("'\(word)' is not an item id; write --\(word)")
    }
    guard word.wholeNumber == nil, (try? LocalCalendar(now: 0).days(word)) != nil else { return }
    let forDays = options.contains { $0.name == SyncRequest.day.signature.name }
    let meant = forDays ? "write --day \(word)" : "'hnarchive day \(word)' lists its stories"
    throw .usage("'\(word)' is a date, not an item id; \(meant)")
  }
}

extension String {
  func filled(with value: String) -> String { cut(at: "VALUE").map { $0 + value + $1 } ?? self }
}
