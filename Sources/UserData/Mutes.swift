import SQLite
import SearchText

extension Connection {
  package func muteRules() throws -> [MuteRule] {
    try rows("SELECT rule FROM mute WHERE active ORDER BY rule") { try? MuteRule(parsing: $0.text(0) ?? "") }
      .compactMap(\.self)
  }
}

extension UserState {
  package func muteRules() throws -> [MuteRule] { try connection.muteRules() }

  /// Turns a rule on, or every spelling of it off. Returns false if that changes nothing.
  @discardableResult package func setMute(_ rule: MuteRule, isOn: Bool) throws -> Bool {
    try transaction {
      let existing = try connection.muteRules().filter { $0.conditions == rule.conditions }
      guard existing.isEmpty == isOn else { return false }
      for changed in isOn ? [rule] : existing {
        try connection.run(
          """
          INSERT INTO mute VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET
            active = excluded.active, changed = max(changed + 1, excluded.changed)
          """, changed.text, isOn, clock())
      }
      return true
    }
  }
}
