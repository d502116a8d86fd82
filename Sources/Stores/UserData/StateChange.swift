import SQLite

/// The last change to one piece of the user's state. Times are in milliseconds.
package enum StateChange: Equatable, Sendable {
  case bookmark(BookmarkParts)
  case readMarks([Int], isRead: Bool, changed: Int)
  case mute(String, isActive: Bool, changed: Int)
  /// Comments that a catch-up has counted.
  case announced([Int], isActive: Bool, changed: Int)
  case watch(WatchStart)
  /// Matches that a watch has reported. Without a report, it had them at its start.
  case reported([Int], Report?, by: WatchStart)
}

extension UserState {
  private static let idsPerChange = 10000

  /// Visits the whole state, removals included, in an order that depends only on its content.
  package func forEachChange(_ visit: (StateChange) throws -> Void) throws {
    try connection.snapshot {
      for id in try connection.integers("SELECT id FROM bookmark ORDER BY id") {
        try visit(.bookmark(try parts(ofBookmark: id)))
      }
      for mute in try storedMutes() {
        try visit(.mute(mute.text, isActive: mute.isActive, changed: mute.changed))
      }
      try forEachRun(in: .readMark) { try visit(.readMarks($0, isRead: $1, changed: $2)) }
      try forEachRun(in: .announced) { try visit(.announced($0, isActive: $1, changed: $2)) }
      // A machine that learns of several starts at once goes by the first.
      let starts = try connection.watchStarts().sorted {
        ($0.start.added, $0.start.token) < ($1.start.added, $1.start.token)
      }
      for stored in starts {
        try visit(.watch(stored.start))
        try forEachReport(of: stored) { try visit(.reported($0, $1, by: stored.start)) }
      }
    }
  }

  /// Takes what is later than what is here, and returns how much that was.
  package func merge(_ forEachChange: ((StateChange) throws -> Void) throws -> Void) throws -> Int {
    try transaction {
      var count = 0
      try forEachChange { count += try merge(one: $0) }
      try retireOlderSpellings()
      try applyRemovalsByName()
      return count
    }
  }

  private func merge(one change: StateChange) throws -> Int {
    switch change {
    case .bookmark(let parts): try merge(parts) ? 1 : 0
    case .mute(let rule, let isActive, let changed): try merge([rule], into: .mute, isActive, changed)
    case .readMarks(let ids, let isRead, let changed): try merge(ids, into: .readMark, isRead, changed)
    case .announced(let ids, let isActive, let changed): try merge(ids, into: .announced, isActive, changed)
    case .watch(let start): try store(start) ? 1 : 0
    case .reported(let ids, let report, let start): try store(ids, in: report, ofWatch: start.token)
    }
  }

  func merge(_ keys: [some Bindable], into table: SharedTable, _ isActive: Bool, _ changed: Int) throws -> Int
  {
    let statement = try connection.statement(
      "INSERT INTO \(table.name) VALUES (?, ?, ?) \(SharedTable.ifLater)")
    return try keys.count { key in
      try statement.bind(key).bind(isActive).bind(changed).run()
      return connection.changes > 0
    }
  }

  /// Visits the ids that changed together, with whether they are on and when they changed.
  private func forEachRun(in table: SharedTable, visit: ([Int], Bool, Int) throws -> Void) throws {
    let rows = try connection.statement(
      "SELECT id, active, changed FROM \(table.name) ORDER BY changed, active, id")
    var ids: [Int] = []
    var (isActive, changed) = (false, 0)
    while try rows.step() {
      if !ids.isEmpty, (rows[1] != 0, rows[2]) != (isActive, changed) || ids.count == Self.idsPerChange {
        try visit(ids, isActive, changed)
        ids = []
      }
      ids.append(rows[0])
      (isActive, changed) = (rows[1] != 0, rows[2])
    }
    if !ids.isEmpty { try visit(ids, isActive, changed) }
  }
}
