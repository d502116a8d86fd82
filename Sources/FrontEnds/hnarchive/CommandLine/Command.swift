import Basics
import Services
import Wording

/// A row of the command table, from which parsing, help and completions all derive.
struct Command: Sendable {
  let name: String
  let summary: String
  /// Each way to call it, without its name.
  var forms = [""]
  var details = ""
  let examples: [String]
  /// What to type in place of an option or an action that it does not have. VALUE stands for what follows.
  var advice: [String: String] = [:]
  /// Whether `-` stands for the ids on standard input.
  var readsIds = false
  /// What to say while it takes long.
  var activity: String?
  /// The first is the one that nothing else chooses. Only the command that runs has them made.
  @VariantList let variants: @Sendable () -> [Variant]

  var options: [Signature] { variants().flatMap(\.options).byName }

  /// The words that can be its first argument.
  var keywords: [String] {
    variants().flatMap { variant in variant.action.map { [$0] } ?? variant.words.first?.choices ?? [] }
  }

  static let groups: [(heading: String, commands: [Command])] = [
    ("Every day", [.sync, .browse, .day, .search, .answers, .show, .catchup, .bookmarks, .serve]),
    ("Reading", [.feed, .user, .article, .related, .open]), ("Research", [.trend, .top, .meaning, .mcp]),
    ("Your own data", [.mark, .watch, .mute, .undo, .state]),
    ("The archive", [.status, .import, .export, .verify, .reindex, .backup, .restore, .prune]),
    ("Your account", [.login, .logout, .vote, .favorite, .reply, .submit, .drafts]),
    ("Setting up", [.config, .doctor, .completions, .help]),
  ]
  static let all = groups.flatMap(\.commands)
}

extension Command {
  /// Where something is missing, an example shows it.
  func failure(for error: ServiceError, in variant: Variant) -> Failure {
    let missing: [Signature] =
      switch error {
      case .mistake(.missing(let parameter)): [parameter]
      case .mistake(.missingOneOf(let parameters)): parameters
      default: []
      }
    guard !missing.isEmpty else { return Failure(error) }
    let title = variant.title(in: self)
    let keys = title.split(separator: " ") + variant.usage.chosenBy.map { $0.flag[...] }
    let example = examples.first { keys.allSatisfy($0.split(separator: " ").contains) }
    let advice = example.map { ", as in: hnarchive " + $0 } ?? "; see 'hnarchive help \(name)'"
    return .usage("\(title) needs \(Voice.commandLine.anyOf(missing))\(advice)")
  }
}
