import Basics
import SQLite

/// A set of ids, kept in a table as runs that neither overlap nor touch.
package struct IdRuns {
  enum Table: String {
    case accounted, wanted, pruned
  }

  private let connection: Connection
  private let table: String
  /// The runs that share an id with the range from ?1 to ?2. Only one of them can start before it.
  private let overlapping: String

  init(_ table: Table, in connection: Connection) {
    self.connection = connection
    self.table = table.rawValue
    overlapping = """
      FROM \(self.table) WHERE last_id >= ?1
        AND first_id BETWEEN coalesce((SELECT max(first_id) FROM \(self.table) WHERE first_id <= ?1), ?1) AND ?2
      """
  }

  package var highest: ClosedRange<Int>? {
    get throws {
      try connection.rows("SELECT first_id, last_id FROM \(table) ORDER BY first_id DESC LIMIT 1") {
        $0[0]...$0[1]
      }.first
    }
  }

  package func run(containing id: Int) throws -> ClosedRange<Int>? { try runs(overlapping: id...id).first }

  /// In ascending order, and whole: the first and last may reach beyond `ids`.
  package func runs(overlapping ids: ClosedRange<Int>) throws -> [ClosedRange<Int>] {
    try connection.rows(
      "SELECT first_id, last_id \(overlapping) ORDER BY first_id", ids.lowerBound, ids.upperBound
    ) {
      $0[0]...$0[1]
    }
  }

  /// The stretches of `ids` that are not in the set, in ascending order.
  package func gaps(in ids: ClosedRange<Int>) throws -> [ClosedRange<Int>] {
    var gaps: [ClosedRange<Int>?] = []
    var next = ids.lowerBound
    for run in try runs(overlapping: ids) {
      gaps.append(ClosedRange(from: next, through: run.lowerBound - 1))
      next = run.upperBound + 1
    }
    gaps.append(ClosedRange(from: next, through: ids.upperBound))
    return gaps.compactMap(\.self)
  }

  /// Returns the run that now holds the ids.
  @discardableResult package func add(_ ids: ClosedRange<Int>) throws -> ClosedRange<Int> {
    let neighbours = try takeOut(overlapping: (ids.lowerBound - 1)...(ids.upperBound + 1))
    let first = min(ids.lowerBound, neighbours.first?.lowerBound ?? .max)
    let last = max(ids.upperBound, neighbours.last?.upperBound ?? .min)
    try insert(first...last)
    return first...last
  }

  /// Returns what is left of the runs that were cut.
  @discardableResult package func remove(_ ids: ClosedRange<Int>) throws -> [ClosedRange<Int>] {
    let cut = try takeOut(overlapping: ids)
    guard let first = cut.first, let last = cut.last else { return [] }
    let rests = [
      ClosedRange(from: first.lowerBound, through: ids.lowerBound - 1),
      ClosedRange(from: ids.upperBound + 1, through: last.upperBound),
    ].compactMap(\.self)
    for rest in rests { try insert(rest) }
    return rests
  }

  /// Takes a run that touches no other.
  func insert(_ run: ClosedRange<Int>) throws {
    try connection.run("INSERT INTO \(table) VALUES (?, ?)", run.lowerBound, run.upperBound)
  }

  private func takeOut(overlapping ids: ClosedRange<Int>) throws -> [ClosedRange<Int>] {
    let found = try runs(overlapping: ids)
    for run in found { try connection.run("DELETE FROM \(table) WHERE first_id = ?", run.lowerBound) }
    return found
  }
}
