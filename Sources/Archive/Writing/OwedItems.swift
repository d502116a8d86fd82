import Basics
import HackerNews
import SQLite

/// An id that Firebase is to be asked about, and why.
package struct Debt: Equatable, Sendable {
  /// What to do with the reply besides storing it. The raw values are stored.
  package struct Duties: OptionSet, Sendable {
    package let rawValue: Int
    package init(rawValue: Int) { self.rawValue = rawValue }

    /// Fetch its replies and poll options, and theirs.
    package static let descend = Duties(rawValue: 1)
    /// Fetch its ancestors, and the whole thread from its root.
    package static let climb = Duties(rawValue: 2)
    /// Refresh its parent's reply order and its story's counts.
    package static let link = Duties(rawValue: 4)
    /// It is one of the ids that make a day complete.
    package static let cover = Duties(rawValue: 8)
    /// The user asked for it, so it is stored even if it was pruned.
    package static let restore = Duties(rawValue: 16)
  }

  /// Lower ones are fetched first. The raw values are stored.
  package enum Priority: Int, CaseIterable, Sendable {
    case requested, feed, new, thread, reread, backfill
  }

  package var id: Int
  package var priority: Priority
  package var duties: Duties
  /// If set, only a story with this many points is wanted.
  package var minPoints: Int?
  /// How many times in a row the answer was `null`.
  package var nulls = 0

  package init(_ id: Int, _ priority: Priority, duties: Duties = [], minPoints: Int? = nil) {
    self.id = id
    self.priority = priority
    self.duties = duties
    self.minPoints = minPoints
  }
}

/// The durable list of what is still to be fetched. An id leaves it only in the transaction that stores it.
package struct OwedItems {
  private static let merge = """
    ON CONFLICT DO UPDATE SET
      due = iif(nulls > 0, due, min(due, excluded.due)), priority = min(priority, excluded.priority),
      duties = duties | excluded.duties, min_points = min(min_points, excluded.min_points)
    """

  fileprivate let connection: Connection

  /// Adds a debt, or adds to the id's debt. An id that answered `null` keeps the time of its next try.
  package func add(_ debt: Debt, due: Int) throws {
    try connection.run(
      "INSERT INTO owed (id, due, priority, duties, min_points) VALUES (?, ?, ?, ?, ?) \(Self.merge)",
      debt.id, due, debt.priority.rawValue, debt.duties.rawValue, debt.minPoints)
  }

  package func settle(_ id: Int) throws {
    try connection.run("DELETE FROM owed WHERE id = ?", id)
  }

  /// Puts off an id that answered `null`. With no `due` time, it is recorded as absent.
  package func postpone(_ debt: Debt, due: Int?) throws {
    try connection.run("UPDATE owed SET due = ?, nulls = ? WHERE id = ?", due, debt.nulls, debt.id)
  }

  /// The ids of one priority that are due, highest first, from below `id`.
  package func due(at time: Int, priority: Debt.Priority, below id: Int, limit: Int) throws -> [Int] {
    try connection.integers(
      "SELECT id FROM owed WHERE id < ? AND priority = ? AND due <= ? ORDER BY id DESC LIMIT ?",
      id, priority.rawValue, time, limit)
  }

  package func debt(_ id: Int) throws -> Debt? {
    try connection.rows(
      "SELECT id, priority, duties, min_points, nulls FROM owed WHERE id = ?", id, read: Self.debt
    ).first
  }

  /// Whether the id answered `null`, and is not to be asked about again yet.
  package func isPostponed(_ id: Int, at time: Int) throws -> Bool {
    try connection.integer(
      "SELECT 1 FROM owed WHERE id = ? AND nulls > 0 AND (due IS NULL OR due > ?)", id, time) != nil
  }

  package func countDue(at time: Int) throws -> Int {
    try connection.integer("SELECT count(*) FROM owed WHERE due <= ?", time) ?? 0
  }

  /// The ids in a range that are not stored and are not known to be absent.
  package func unstoredIds(in ids: ClosedRange<Int>) throws -> [Int] {
    let accounted = Set(
      try connection.integers(
        """
        SELECT id FROM item WHERE id BETWEEN ?1 AND ?2
        UNION ALL SELECT id FROM owed WHERE id BETWEEN ?1 AND ?2 AND due IS NULL
        """, ids.lowerBound, ids.upperBound))
    return ids.filter { !accounted.contains($0) }
  }

  /// Ids that are owed and have never been stored.
  package var pendingCount: Int {
    get throws { try connection.pendingCount }
  }

  private static func debt(from row: Statement) -> Debt {
    let priority = Debt.Priority(rawValue: row[1]) ?? .backfill
    var debt = Debt(row[0], priority, duties: Debt.Duties(rawValue: row[2]), minPoints: row.integer(3))
    debt.nulls = row[4]
    return debt
  }
}

extension ArchiveWriter {
  package var owed: OwedItems { OwedItems(connection: connection) }
}

extension Connection {
  static let isPending = "due IS NOT NULL AND NOT EXISTS (SELECT 1 FROM item WHERE item.id = owed.id)"

  var pendingCount: Int {
    get throws { try integer("SELECT count(*) FROM owed WHERE \(Self.isPending)") ?? 0 }
  }
}
