import HackerNews
import JSON
import SQLite

/// What the reader and the pages remember between runs.
extension UserState {
  private static let historyLength = 500

  /// Commits without waiting for the disk, so that scrolling never does. A kill loses none of it, but a power
  /// cut may lose the last moments.
  package func transactionWithoutFlush(_ body: () throws -> Void) throws {
    try connection.execute(script: "PRAGMA synchronous = NORMAL")
    defer { try? connection.execute(script: "PRAGMA synchronous = FULL") }
    try transaction(body)
  }

  /// A visit that is told late does not replace the place of a later one. With `opened`, the place names only the folds
  /// that have changed, so that those of another device stay.
  package func noteVisit(
    to story: Int, newestId: Int, place: ThreadPlace?, opened: [Int]? = nil, at madeAt: Int? = nil
  ) throws {
    let time = min(madeAt ?? .max, clock())
    let earlier = try connection.visit(to: story)
    let visit = ThreadVisit(newest: newestId, at: time, after: earlier)
    try connection.run(
      "REPLACE INTO thread_visit VALUES (?, ?, ?, ?)", story, visit.newest, visit.newestBefore, visit.time)
    guard let told = place else { return }
    let stored = try connection.place(in: story)
    var place = madeAt == nil || time == visit.time ? told : stored ?? told
    if let opened { place.folded = Set((stored?.folded ?? []) + told.folded).subtracting(opened).sorted() }
    try connection.run(
      "REPLACE INTO thread_place VALUES (?, ?, ?, ?, ?)", story, place.selected, place.top, place.topLine,
      place.folded.jsonBytes)
  }

  package func recall(_ key: String) throws -> String? {
    try connection.rows("SELECT value FROM reader_memory WHERE key = ?", key) { $0.text(0) ?? "" }.first
  }

  package func remember(_ value: String, as key: String) throws {
    try connection.run("REPLACE INTO reader_memory VALUES (?, ?)", key, value)
  }

  /// Newest first.
  package func searchHistory() throws -> [String] {
    try connection.rows("SELECT query FROM search_history ORDER BY position DESC") { $0.text(0) ?? "" }
  }

  package func addToSearchHistory(_ query: String) throws {
    try transactionWithoutFlush {
      try connection.run("REPLACE INTO search_history (query) VALUES (?)", query)
      try connection.run(
        "DELETE FROM search_history WHERE position IN (SELECT position FROM search_history ORDER BY position DESC LIMIT -1 OFFSET ?)",
        Self.historyLength)
    }
  }
}

extension Connection {
  package func place(in story: Int) throws -> ThreadPlace? {
    try rows("SELECT selected, top, top_line, folded FROM thread_place WHERE id = ?", story) {
      ThreadPlace(
        selected: $0[0], top: $0[1], topLine: $0[2], folded: $0.text(3).flatMap(Item.ids(in:)) ?? [])
    }.first
  }

  package func visit(to story: Int) throws -> ThreadVisit? {
    try rows("SELECT newest, newest_before, time FROM thread_visit WHERE id = ?", story) {
      ThreadVisit(newest: $0[0], newestBefore: $0[1], time: $0[2])
    }.first
  }
}
