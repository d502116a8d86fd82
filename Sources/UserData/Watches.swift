import Basics
import SQLite
import SearchText

/// A saved search.
package struct Watch: Equatable, Sendable {
  package let name: String
  package let query: String
  package let scope: SearchRequest.Scope
  /// When it was added or removed, in milliseconds.
  package var changed = 0

  package init(name: String, query: String, scope: SearchRequest.Scope, changed: Int = 0) {
    self.name = name
    self.query = query
    self.scope = scope
    self.changed = changed
  }

  /// Names go into file names, URLs and command lines, so they are plain.
  package static func isValid(name: String) -> Bool {
    let isPlain = name.allSatisfy { $0.isLetter || $0.isNumber || "-_.+#".contains($0) }
    return isPlain && (1...64).contains(name.count) && name.first != "-" && name.first != "."
  }
}

extension Connection {
  /// Reading never upgrades a file, and format 1 has no watches.
  func keepsWatches(in schema: String) throws -> Bool {
    try integer("SELECT 1 FROM \(schema).sqlite_schema WHERE name = 'watch'") != nil
  }

  /// By name, with whether each is active.
  package func watches(in schema: String) throws -> [(watch: Watch, isActive: Bool)] {
    guard try keepsWatches(in: schema) else { return [] }
    return try rows("SELECT name, query, scope, changed, active FROM \(schema).watch ORDER BY name") { row in
      let scope = row.text(2).flatMap(SearchRequest.Scope.init) ?? .stories
      return (
        Watch(name: row.text(0) ?? "", query: row.text(1) ?? "", scope: scope, changed: row[3]), row[4] != 0
      )
    }
  }
}

extension UserState {
  /// Removed ones too.
  package func watches() throws -> [(watch: Watch, isActive: Bool)] { try connection.watches(in: "main") }

  /// Adds a watch, or replaces the one with its name. What it has `reported` is all that it matches now.
  package func save(_ watch: Watch, reported: ReportedIds) throws -> Watch {
    try transaction {
      try connection.run(
        """
        INSERT INTO watch VALUES (?1, 1, ?2, ?3, ?4)
        ON CONFLICT DO UPDATE SET active = 1, changed = max(changed + 1, ?2), query = ?3, scope = ?4
        """, watch.name, clock(), watch.query, watch.scope.rawValue)
      try forgetReports(of: watch.name)
      try reported.add(to: watch.name, in: connection)
      var saved = watch
      saved.changed = try connection.integer("SELECT changed FROM watch WHERE name = ?", watch.name) ?? 0
      return saved
    }
  }

  /// Returns false if there was no such watch.
  package func removeWatch(named name: String) throws -> Bool {
    try transaction {
      try forgetReports(of: name)
      try connection.run(
        "UPDATE watch SET active = 0, changed = max(changed + 1, ?) WHERE name = ? AND active", clock(), name)
      return connection.changes > 0
    }
  }

  /// Does nothing if the watch has since been replaced or removed. Returns how many of the ids are new.
  @discardableResult package func report(_ ids: [Int], for watch: Watch) throws -> Int {
    try transaction {
      let isSame = "SELECT 1 FROM watch WHERE name = ? AND changed = ? AND query = ? AND scope = ? AND active"
      guard
        try connection.integer(isSame, watch.name, watch.changed, watch.query, watch.scope.rawValue) != nil
      else { return 0 }
      var reported = ReportedIds()
      for id in ids { reported.insert(id) }
      return try reported.add(to: watch.name, in: connection)
    }
  }

  /// Returns whether it is later than what was here.
  func merge(_ watch: Watch, isActive: Bool) throws -> Bool {
    try connection.run(
      """
      INSERT INTO watch VALUES (?1, ?2, ?3, ?4, ?5)
      ON CONFLICT DO UPDATE SET active = ?2, changed = ?3, query = ?4, scope = ?5
      WHERE (?3, ?2, ?4, ?5) > (changed, active, query, scope)
      """, watch.name, isActive, watch.changed, watch.query, watch.scope.rawValue)
    guard connection.changes > 0 else { return false }
    try forgetReports(of: watch.name)
    return true
  }

  private func forgetReports(of name: String) throws {
    try connection.run("DELETE FROM reported WHERE watch = ?", name)
  }
}
