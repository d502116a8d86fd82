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
      return try rules.map { rule in
        let existing = spellings[rule.conditions] ?? []
        guard existing.isEmpty == isOn else { return false }
        for changed in isOn ? [rule] : existing { try store(changed, isOn: isOn) }
        spellings[rule.conditions] = isOn ? [rule] : []
        return true
      }
    }
  }

  private func store(_ rule: MuteRule, isOn: Bool) throws {
    try connection.run(
      """
      INSERT INTO mute VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET
        active = excluded.active, changed = max(changed + 1, excluded.changed)
      """, rule.text, isOn, clock())
  }
}
