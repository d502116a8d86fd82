import SQLite
import SearchText

extension Connection {
  /// The rules that are on, as they are stored.
  package func muteTexts() throws -> [String] {
    try rows("SELECT rule FROM mute WHERE active ORDER BY rule") { $0.text(0) ?? "" }
  }
}

extension MuteRule {
  /// Leaves out what this release cannot read, which a state file from another may hold.
  package static func parsing(stored texts: [String]) -> [MuteRule] {
    texts.compactMap { try? MuteRule(parsing: $0) }
  }
}

extension UserState {
  package func muteRules() throws -> [MuteRule] { MuteRule.parsing(stored: try connection.muteTexts()) }

  /// Turns rules on, or every spelling of them off. Says for each whether that changed anything.
  @discardableResult package func setMutes(_ rules: [MuteRule], isOn: Bool) throws -> [Bool] {
    try transaction {
      var spellings = Dictionary(grouping: try muteRules(), by: \.conditions)
      // Later than the last change to any spelling, whatever the clock says.
      let now = max(clock(), (try connection.integer("SELECT max(changed) FROM mute") ?? 0) + 1)
      return try rules.map { rule in
        let existing = spellings[rule.conditions] ?? []
        guard existing.isEmpty == isOn else { return false }
        _ = try merge((isOn ? [rule] : existing).map(\.text), into: .mute, isOn, now)
        spellings[rule.conditions] = isOn ? [rule] : []
        return true
      }
    }
  }

  /// Removed ones too.
  func storedMutes() throws -> [(text: String, isActive: Bool, changed: Int)] {
    try connection.rows("SELECT rule, active, changed FROM mute ORDER BY rule") {
      ($0.text(0) ?? "", $0[1] != 0, $0[2])
    }
  }

  /// The last change to any spelling of a rule decides, so the others are off from then on.
  func retireOlderSpellings() throws {
    let rules = Dictionary(grouping: try storedMutes()) { (try? MuteRule(parsing: $0.text))?.conditions }
    for (conditions, spellings) in rules where conditions != nil {
      guard let last = spellings.map(\.changed).max() else { continue }
      _ = try merge(spellings.filter { $0.changed < last }.map(\.text), into: .mute, false, last)
    }
  }
}
