import Basics
import SQLite
import SearchText

/// What a watch looks for, and under which name.
package struct WatchedSearch: Hashable, Sendable {
  package let name: String
  package let query: String
  package let scope: SearchScope

  package init(name: String, query: String, scope: SearchScope) {
    self.name = name
    self.query = query
    self.scope = scope
  }
}

/// One time that a watch was added, on any machine.
package struct WatchStart: Equatable, Sendable {
  package let token: String
  package let search: WatchedSearch
  /// In milliseconds, as is `changed`.
  package let added: Int
  package let isActive: Bool
  package let changed: Int

  package init(token: String, search: WatchedSearch, added: Int, isActive: Bool, changed: Int) {
    self.token = token
    self.search = search
    self.added = added
    self.isActive = isActive
    self.changed = changed
  }
}

/// A saved search.
package struct Watch: Equatable, Sendable {
  package var name: String
  package var query: String
  package let scope: SearchScope
  /// Its rows, in the order in which this machine came to know them. There is at least one.
  let starts: [StoredStart]

  /// When it was first added on any machine, in epoch seconds.
  package var added: Int { (starts.map(\.start.added).min() ?? 0) / 1000 }

  /// A watch that replaces this one has another.
  package var token: String { starts[0].start.token }

  /// Names go into file names, URLs and command lines, so they are plain.
  package static func isValid(name: String) -> Bool {
    let isPlain = name.allSatisfy { $0.isLetter || $0.isNumber || "-_.+#".contains($0) }
    return isPlain && (1...64).contains(name.count) && name.first != "-" && name.first != "."
  }
}

struct StoredStart: Equatable, Sendable {
  let id: Int
  let start: WatchStart
}

extension Connection {
  /// By name. Where machines gave one name to different searches, the earlier ones get a number after it.
  package func watches() throws -> [Watch] {
    let starts = try watchStarts().filter(\.start.isActive)
    let searches = Dictionary(grouping: starts, by: \.start.search)
    let latestFirst = starts.map(\.start).sorted { ($0.added, $0.token) > ($1.added, $1.token) }
    var takenNames = Set(starts.map(\.start.search.name))
    var seenNames: Set<String> = []
    return latestFirst.map(\.search).uniqued.map { search in
      var watch = Watch(
        name: search.name, query: search.query, scope: search.scope, starts: searches[search] ?? [])
      guard !seenNames.insert(search.name).inserted else { return watch }
      for number in 2... {
        watch.name = "\(search.name.prefix(56))-\(number)"
        if takenNames.insert(watch.name).inserted { break }
      }
      return watch
    }.sorted { $0.name < $1.name }
  }

  /// Removed ones too.
  func watchStarts() throws -> [StoredStart] {
    try rows("SELECT id, token, name, query, scope, added, active, changed FROM watch ORDER BY id") { row in
      let scope = row.text(4).flatMap(SearchScope.init) ?? .stories
      let search = WatchedSearch(name: row.text(2) ?? "", query: row.text(3) ?? "", scope: scope)
      let start = WatchStart(
        token: row.text(1) ?? "", search: search, added: row[5], isActive: row[6] != 0, changed: row[7])
      return StoredStart(id: row[0], start: start)
    }
  }
}

extension UserState {
  package func watches() throws -> [Watch] { try connection.watches() }

  /// Adds a watch in the place of any with its name. `matches` are all that it matches now.
  package func add(_ search: WatchedSearch, matches: ReportedIds) throws {
    try transaction {
      try removeWatch(named: search.name)
      let latest = try connection.integer("SELECT max(changed) FROM watch WHERE name = ?", search.name)
      let now = max(clock(), (latest ?? 0) + 1)
      let start = WatchStart(token: newToken(), search: search, added: now, isActive: true, changed: now)
      try store(start)
      guard let id = try activeWatchId(start.token) else { return }
      try matches.add(toReport: Report.atStart, ofWatch: id, in: connection)
    }
  }

  package func removeWatch(named name: String) throws {
    try transaction {
      for stored in try watches().first(where: { $0.name == name })?.starts ?? [] {
        try turnOff(stored.id, in: .watch)
      }
    }
  }

  /// Returns whether it is new, or later than what was here.
  @discardableResult func store(_ start: WatchStart) throws -> Bool {
    let search = start.search
    try connection.run(
      """
      INSERT INTO watch (token, name, query, scope, added, active, changed) VALUES (?, ?, ?, ?, ?, ?, ?)
      \(SharedTable.ifLater)
      """, start.token, search.name, search.query, search.scope.rawValue, start.added, start.isActive,
      start.changed)
    return connection.changes > 0
  }

  /// A removal from format 2 does not say which start it saw, so it takes all that are older.
  func applyRemovalsByName() throws {
    try connection.run(
      """
      UPDATE watch SET active = 0, changed = removal.time
      FROM (SELECT name, max(changed) AS time FROM watch WHERE added = 0 AND NOT active GROUP BY name) AS removal
      WHERE watch.name = removal.name AND active AND changed < removal.time
      """)
  }

  func activeWatchId(_ token: String) throws -> Int? {
    try connection.integer("SELECT id FROM watch WHERE token = ? AND active", token)
  }
}
