import Basics
import HackerNews
import SQLite

/// The durable list of what is still to be fetched. An id leaves it only in the transaction that stores it.
///
/// Its times are the local clock's. Each is kept with the moment that it was set at, so that one set by a
/// clock that ran ahead can be told from one that is simply not due yet.
package struct OwedItems {
  fileprivate static let isUnstored =
    "NOT EXISTS (SELECT 1 FROM item WHERE item.id = owed.id AND NOT \(StoredItem.stubCondition))"

  fileprivate let connection: Connection

  /// New ids that are too many to owe one by one at once.
  package var wanted: IdRuns { IdRuns(.wanted, in: connection) }

  /// Adds a debt, or adds to the id's debt. An id that answered `null` keeps the time of its next try.
  package func add(_ debt: Debt, now: Int, delay: Int = 0) throws {
    try connection.run(
      """
      INSERT INTO owed (id, due, since, priority, duties, min_points) VALUES (?, ?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET
        due = iif(nulls > 0, due, min(due, excluded.due)), since = max(since, excluded.since),
        priority = min(priority, excluded.priority), duties = duties | excluded.duties,
        min_points = min(min_points, excluded.min_points)
      """, debt.id, now + delay, now, debt.priority.rawValue, debt.duties.rawValue, debt.minPoints)
  }

  package func settle(_ id: Int) throws {
    try connection.run("DELETE FROM owed WHERE id = ? AND due IS NOT NULL", id)
  }

  /// Puts off an id that answered `null`.
  package func postpone(_ debt: Debt, now: Int, delay: Int) throws {
    try connection.run(
      "UPDATE owed SET due = ?, since = ?, nulls = ?, priority = ? WHERE id = ?", now + delay, now,
      debt.nulls, debt.priority.rawValue, debt.id)
  }

  /// Makes due whatever was put off by a clock that has since been set back.
  package func correctForClock(now: Int) throws {
    try connection.run("UPDATE owed SET due = ?1, since = ?1 WHERE since > ?1 AND due IS NOT NULL", now)
  }

  /// Forgets ids that the site has not given out. They are wanted again when it has. One that the user
  /// named is kept, unless it is above `farthestNamedId`.
  package func withdraw(above highestId: Int, farthestNamedId: Int) throws {
    try wanted.remove((highestId + 1)...(Item.validIds.upperBound + 1))
    try connection.run(
      "DELETE FROM owed WHERE id > ? AND (priority != ? OR id > ?) AND due IS NOT NULL AND \(Self.isUnstored)",
      highestId, Debt.Priority.requested.rawValue, farthestNamedId)
  }

  /// The ids of one priority that are due, highest first, from below `id`.
  package func due(at time: Int, priority: Debt.Priority, below id: Int, limit: Int) throws -> [Int] {
    try connection.integers(
      "SELECT id FROM owed WHERE id < ? AND priority = ? AND due <= ? ORDER BY id DESC LIMIT ?",
      id, priority.rawValue, time, limit)
  }

  package func debt(_ id: Int) throws -> Debt? { try debts(where: "id = ?", [id]).first }

  /// Whether the id answered `null`, and is not to be asked about again yet.
  package func isPostponed(_ id: Int, at time: Int) throws -> Bool {
    try connection.integer(
      "SELECT 1 FROM owed WHERE id = ? AND nulls > 0 AND (due IS NULL OR due > ?)", id, time) != nil
  }

  /// Whether any of the ids is still owed, being unstored or left over from a ranged sync.
  package func hasUnanswered(in ids: ClosedRange<Int>) throws -> Bool {
    try connection.integer(
      "SELECT 1 FROM owed WHERE id BETWEEN ? AND ? AND due IS NOT NULL AND (priority = ? OR \(Self.isUnstored))",
      ids.lowerBound, ids.upperBound, Debt.Priority.backfill.rawValue) != nil
  }

  /// With the wanted ids, as those are all due.
  package func countDue(at time: Int) throws -> Int {
    let owed = try connection.integer("SELECT count(*) FROM owed WHERE due <= ?", time) ?? 0
    return try owed + (connection.integer("SELECT sum(last_id - first_id + 1) FROM wanted") ?? 0)
  }

  /// Unstored ids with so many nulls that Algolia has not been asked about since the last one, highest first.
  package func awaitingAlgolia(fromNulls nulls: Int, below id: Int, limit: Int) throws -> [Debt] {
    try debts(
      where: "id < ? AND nulls >= ? AND algolia_asked < nulls AND due IS NOT NULL AND \(Self.isUnstored) "
        + "ORDER BY id DESC LIMIT ?", [id, nulls, limit])
  }

  package func noteAlgoliaAsked(about debt: Debt) throws {
    try connection.run("UPDATE owed SET algolia_asked = ? WHERE id = ?", debt.nulls, debt.id)
  }

  /// Stops asking for an id, which then counts as accounted for. If its item ever arrives, it is stored.
  package func recordAbsent(_ id: Int) throws {
    try connection.run("UPDATE owed SET due = NULL WHERE id = ? AND \(Self.isUnstored)", id)
    if connection.changes > 0 { try connection.ledger.add([id]) }
  }

  /// Ids that are owed or wanted, and have never been stored.
  package var pendingCount: Int {
    get throws { try connection.pendingCount }
  }

  private func debts(where condition: String, _ values: [Int]) throws -> [Debt] {
    let statement = try connection.statement(
      "SELECT id, priority, duties, min_points, nulls FROM owed WHERE \(condition)")
    for value in values { try statement.bind(value) }
    return try statement.rows { row in
      let priority = Debt.Priority(rawValue: row[1]) ?? .backfill
      var debt = Debt(row[0], priority, duties: Debt.Duties(rawValue: row[2]), minPoints: row.integer(3))
      debt.nulls = row[4]
      return debt
    }
  }
}

extension ArchiveWriter {
  package var owed: OwedItems { OwedItems(connection: connection) }
}

extension Connection {
  var pendingCount: Int {
    get throws {
      let owedCount = "SELECT count(*) FROM owed WHERE \(OwedItems.isUnstored)"
      var count = try (integer(owedCount) ?? 0) - absentCount
      for run in try IdRuns(.wanted, in: self).runs(overlapping: Item.validIds) {
        count += try ledger.runs.gaps(in: run).reduce(0) { $0 + $1.count }
        // An id can be owed for a feed while it is still wanted.
        count -=
          try integer(
            owedCount + " AND due IS NOT NULL AND id BETWEEN ? AND ?", run.lowerBound, run.upperBound) ?? 0
      }
      return count
    }
  }

  var absentCount: Int {
    get throws { try integer("SELECT count(*) FROM owed WHERE due IS NULL") ?? 0 }
  }
}
