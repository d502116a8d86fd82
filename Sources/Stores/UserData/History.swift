import Basics
import SQLite

/// One action of the user's that can be taken back.
package struct Step: Equatable, Sendable {
  package let id: Int
  /// Epoch seconds.
  package let time: Int
  /// As in "removed bookmark 9".
  package let summary: String
  let isMerge: Bool
}

package struct UndoneStep: Sendable {
  package let step: Step
  /// Notes that the step had written, by bookmark.
  package let droppedNotes: [(id: Int, note: String)]
}

extension UserState {
  package static let historyDays = 30

  /// While `recording` names a step, each row that changes is noted as it was.
  static let historyTriggers =
    "CREATE TEMP TABLE recording (step INTEGER NOT NULL);"
    + SharedTable.allCases.flatMap { table in
      [("INSERT", "NULL, NULL"), ("UPDATE", "OLD.active, OLD.changed")].map { event, before in
        """
        CREATE TEMP TRIGGER \(table.name)_\(event) AFTER \(event) ON main.\(table.name) BEGIN
          INSERT INTO step_row SELECT step, '\(table.name)', NEW.\(table.key), \(before) FROM recording
          WHERE true ON CONFLICT DO NOTHING;
        END;
        """
      }
    }.joined()

  /// Runs `body` in one transaction, as one step. If nothing changes, there is no step.
  package func record<Result>(
    isMerge: Bool = false, _ body: () throws -> Result, as summary: (Result) -> String
  ) throws -> (result: Result, step: Step?) {
    try transaction {
      try forgetOldSteps()
      try connection.run("INSERT INTO step (time, summary, is_merge) VALUES (?, '', ?)", clock(), isMerge)
      let id = try connection.integer("SELECT max(id) FROM step") ?? 0
      try connection.run("INSERT INTO recording VALUES (?)", id)
      let result = try body()
      try connection.run("DELETE FROM recording")
      if !isMerge { try dropUnchangedRows(ofStep: id) }
      guard try connection.integer("SELECT 1 FROM step_row WHERE step = ?", id) != nil else {
        try connection.run("DELETE FROM step WHERE id = ?", id)
        return (result, nil)
      }
      try connection.run("UPDATE step SET summary = ? WHERE id = ?", summary(result), id)
      return (result, try steps(limit: 1).first)
    }
  }

  /// Newest first.
  package func steps(limit: Int = .max) throws -> [Step] {
    try connection.rows(
      "SELECT id, time / 1000, summary, is_merge FROM step WHERE id >= ? ORDER BY id DESC LIMIT ?",
      try firstKeptStep(), limit
    ) { Step(id: $0[0], time: $0[1], summary: $0.text(2) ?? "", isMerge: $0[3] != 0) }
  }

  /// The notes that an undo has taken away, newest first. They are kept as long as steps are.
  package func undoneNotes() throws -> [(id: Int, note: String)] {
    try connection.rows(
      """
      SELECT bookmark, value FROM bookmark_part WHERE kind = 'note' AND \(Self.isBeyondUndo) AND changed >= ?
      ORDER BY changed DESC
      """, oldestKeptTime
    ) { ($0[0], $0.text(1) ?? "") }
  }

  /// Takes back the newest step; nil if there is none.
  ///
  /// That is a change like any other, and reaches other machines. A merge is forgotten instead: to remove what
  /// it brought would remove that from the machine it came from.
  package func undo() throws -> UndoneStep? {
    try transaction {
      guard let step = try steps(limit: 1).first else { return nil }
      let bookmarks = try connection.integers(
        "SELECT DISTINCT bookmark FROM bookmark_part WHERE id IN (\(Self.keys(in: .bookmarkPart)))", step.id)
      let notes = try connection.rows(
        """
        SELECT bookmark, value FROM bookmark_part WHERE kind = 'note' AND active
        AND id IN (\(Self.keys(in: .bookmarkPart)) AND was_active IS NULL) ORDER BY id
        """, step.id
      ) { (id: $0[0], note: $0.text(1) ?? "") }
      if step.isMerge { try forget(merge: step) } else { try reverse(step) }
      for id in bookmarks { try addUp(bookmark: id) }
      try connection.run("DELETE FROM step_row WHERE step = ?", step.id)
      try connection.run("DELETE FROM step WHERE id = ?", step.id)
      return UndoneStep(step: step, droppedNotes: step.isMerge ? [] : notes)
    }
  }

  /// Selects the rows of a table that step ?1 changed.
  private static func keys(in table: SharedTable) -> String {
    "SELECT key FROM step_row WHERE step = ?1 AND kind = '\(table.name)'"
  }

  /// Joins a table to its rows as they were before step ?1.
  private static func before(_ table: SharedTable) -> String {
    "FROM step_row WHERE step = ?1 AND step_row.kind = '\(table.name)' AND key = \(table.name).\(table.key)"
  }

  private func reverse(_ step: Step) throws {
    for table in SharedTable.allCases {
      try connection.run(
        "UPDATE \(table.name) SET active = coalesce(was_active, 0), changed = max(changed + 1, ?2) \(Self.before(table))",
        step.id, clock())
    }
  }

  private func forget(merge step: Step) throws {
    for table in SharedTable.allCases {
      try connection.run(
        "DELETE FROM \(table.name) WHERE \(table.key) IN (\(Self.keys(in: table)) AND was_active IS NULL)",
        step.id)
      try connection.run(
        "UPDATE \(table.name) SET active = was_active, changed = was_changed \(Self.before(table))", step.id)
    }
    try deleteOrphanedReports()
    try connection.run("REPLACE INTO undone_merge SELECT id, time FROM step WHERE id = ?", step.id)
  }

  /// To mark as read what was read already is nothing to take back.
  private func dropUnchangedRows(ofStep id: Int) throws {
    for table in SharedTable.allCases {
      try connection.run(
        """
        DELETE FROM step_row WHERE step = ? AND kind = '\(table.name)'
        AND coalesce(was_active, 0) = (SELECT active FROM \(table.name) WHERE \(table.key) = key)
        """, id)
    }
  }

  /// Holds for a bookmark's part that is off, still has its value, and that no step can bring back.
  private static let isBeyondUndo =
    "NOT active AND value IS NOT NULL AND id NOT IN (SELECT key FROM step_row WHERE kind = 'bookmark_part')"

  private var oldestKeptTime: Int { clock() - Self.historyDays * 86_400_000 }

  /// A step that was made on a slow clock goes only with those before it.
  private func firstKeptStep() throws -> Int {
    try connection.integer("SELECT id FROM step WHERE time >= ? ORDER BY id LIMIT 1", oldestKeptTime) ?? .max
  }

  /// Also erases what only those steps could have brought back.
  private func forgetOldSteps() throws {
    let first = try firstKeptStep()
    try connection.run("DELETE FROM step WHERE id < ?", first)
    guard connection.changes > 0 else { return }
    try connection.run("DELETE FROM step_row WHERE step < ?", first)
    try connection.run(
      "UPDATE bookmark_part SET value = NULL WHERE \(Self.isBeyondUndo) AND changed < ?", oldestKeptTime)
    try connection.run(
      """
      DELETE FROM reported WHERE report = \(Report.atStart) AND watch IN (
        SELECT id FROM watch WHERE NOT active EXCEPT SELECT key FROM step_row WHERE kind = 'watch')
      """)
  }
}
