import Services

extension Command {
  static let mute = Command(
    name: "mute", summary: "Hide words, sites and authors from every list",
    forms: ["add|remove WORD|site:SITE|by:NAME...", "[list]"],
    details: """
      A word or a quoted phrase is looked for whole, in titles. A site takes in its subdomains, and can \
      have a path, as in site:medium.com/@name. An author's comments are hidden too. \
      Bookmarks are never hidden, and --no-mute shows everything.
      """,
    examples: ["mute add crypto 'large language' site:x.com by:someone", "mute list"]
  ) {
    Variant(action: "list", taking: [Signature](.limit)) { context in
      let rules = try context.limited(try context.services.mutes())
      for rule in rules { try context.answer(rule.text, json: rule.json) }
      if rules.isEmpty, !context.wantsJSON {
        context.hint("Nothing is muted; 'hnarchive mute add WORD' mutes a word.")
      }
    }
    Variant(action: "add", taking: [Signature](.muteRules)) { try setMutes(isOn: true, $0) }
    Variant(action: "remove", taking: [Signature](.muteRules)) { try setMutes(isOn: false, $0) }
  }
}

private func setMutes(isOn: Bool, _ context: Context) throws {
  let rules = try context.arguments.value(of: .muteRules)
  let verbs =
    isOn ? (changed: "Muted", unchanged: "Already muted") : (changed: "Unmuted", unchanged: "Not muted")
  for (rule, changed) in zip(rules, try context.services.setMutes(rules, isOn: isOn)) {
    var json = rule.json
    json.add("muted", isOn)
    json.add("changed", changed)
    try context.report("\(changed ? verbs.changed : verbs.unchanged): \(rule.text)", json: json)
  }
}
