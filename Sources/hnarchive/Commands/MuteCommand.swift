import Basics
import SearchText
import Services

private enum Action: String, CaseIterable {
  case add, remove, list
}

extension Command {
  static let mute = Command(
    name: "mute", summary: "Hide words, sites and authors from every list",
    forms: ["add|remove WORD|site:SITE|by:NAME...", "[list]"],
    details: """
      A word or a quoted phrase is looked for whole, in titles. A site takes in its subdomains, and can \
      have a path, as in site:medium.com/@name. An author's comments are hidden too. \
      Bookmarks are never hidden, and --no-mute shows everything.
      """,
    keywords: Action.names, options: [.limit],
    examples: ["mute add crypto 'large language' site:x.com by:someone", "mute list"]
  ) { context in
    let arguments = context.arguments
    let action = try Action.named(arguments.words.first ?? "list", what: "action")
    guard action != .list else {
      try arguments.allowWords(1)
      let rules = try context.limited(try context.services.mutes())
      for rule in rules { try context.answer(rule.text, json: ["rule": rule.text, "kind": rule.kind]) }
      if rules.isEmpty, !context.wantsJSON {
        context.hint("Nothing is muted; 'hnarchive mute add WORD' mutes a word.")
      }
      return
    }
    let rules = try arguments.words.dropFirst().map(MuteRule.init(parsing:))
    guard !rules.isEmpty else { throw arguments.missing("a word, site:SITE or by:NAME") }
    let isOn = action == .add
    let verbs =
      isOn ? (changed: "Muted", unchanged: "Already muted") : (changed: "Unmuted", unchanged: "Not muted")
    for (rule, changed) in zip(rules, try context.services.setMutes(rules, isOn: isOn)) {
      let verb = changed ? verbs.changed : verbs.unchanged
      try context.report(
        "\(verb): \(rule.text)",
        json: ["rule": rule.text, "kind": rule.kind, "muted": isOn, "changed": changed])
    }
  }
}
