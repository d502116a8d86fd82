import Basics
import HackerNews
import Interchange
import Settings

struct Option: Sendable {
  let name: String
  var short: String?
  /// What the option's value is called in help; nil if it takes none.
  var value: String?
  /// The values that it can take, for completion.
  var choices: [String] = []
  let summary: String

  init(_ name: String, short: String? = nil, value: String? = nil, choices: [String] = [], _ summary: String)
  {
    self.name = name
    self.short = short
    self.value = value ?? (choices.isEmpty ? nil : choices.joined(separator: "|"))
    self.choices = choices
    self.summary = summary
  }

  init(_ setting: Setting) {
    let (kind, standard, summary) = setting.definition
    let described = standard.isEmpty ? summary : "\(summary) (default: \(standard))"
    switch kind {
    case .choice(let choices): self.init(setting.flag, choices: choices, described)
    case .boolean: self.init(setting.flag, choices: ["true", "false"], described)
    case .url: self.init(setting.flag, value: "URL", described)
    case .number, .seconds: self.init(setting.flag, value: "N", described)
    case .text: self.init(setting.flag, value: [.db: "FILE", .tz: "ZONE"][setting] ?? "NAME", described)
    }
  }

  var helpRow: (term: String, meaning: String) {
    ([short.map { $0 + "," }, name, value].compactMap(\.self).joined(separator: " "), summary)
  }

  static let json = Option("--json", "Print JSON Lines")
  static let help = Option("--help", short: "-h", "Show help")
  static let version = Option("--version", "Show the version")
  static let limit = Option("--limit", value: "N", "List at most N; 0 lists all")
  static let quiet = Option("--quiet", short: "-q", "Print only what was asked for, and errors")
  static let removed = Option("--removed", "Include what authors deleted after it was archived")
  static let plain = Option("--plain", "Print linear text for screen readers; with --json, add plain_text")
  static let format = Option("--format", choices: DocumentFormat.names, "Print a document to take away")
  static let dateOrder = Option(
    "--date-order", choices: Timestamp.FieldOrder.names, "Whether 5/6/2016 is month or day first")
  static let full = Option("--full", "Show each hit's whole text")
  static let countedScope = Option(
    "--in", choices: ["stories", "comments", "all"], "What to look in (default: stories)")
  static let fetch = Option("--fetch", "Get what is missing from the network first")

  /// The options that every command takes, before or after its name.
  static let global =
    [json, quiet, Option("--no-mute", "List what mutes would hide"), help, version]
    + Setting.allCases.map(Option.init)
}

/// A row of the command table, from which parsing, help and completions all derive.
struct Command: Sendable {
  let name: String
  let summary: String
  /// Each way to call it, without its name.
  var forms = [""]
  var details = ""
  /// Words that can be its first argument.
  var keywords: [String] = []
  var options: [Option] = []
  let examples: [String]
  /// Whether a word such as `-wasm` is part of a query rather than a mistake.
  var takesQuery = false
  /// What to say while it takes long.
  var activity: String?
  let run: @Sendable (Context) throws -> Void

  static let all: [Command] = [
    .sync, .browse, .serve, .mcp, .day, .feed, .search, .meaning, .show, .related, .article, .user, .open,
    .trend, .top,
    .mark,
    .bookmarks, .catchup, .watch, .mute, .undo,
    .login, .logout, .vote, .favorite, .reply, .submit, .drafts, .state, .status, .import, .export, .verify,
    .reindex,
    .backup, .restore, .prune, .config, .completions, .help,
  ]
}
