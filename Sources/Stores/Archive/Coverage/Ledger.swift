import Basics
import HackerNews
import SQLite

/// The ids that are accounted for, being stored or recorded as absent, and the days that they prove whole.
///
/// Ids are dense and follow time. So a run of them without a gap holds every item that is dated between its
/// two ends, wherever the items came from. No clock and no flag enters into that.
struct Ledger {
  /// It takes two witnesses on each side of a day to prove it, unless the run starts at id 1.
  private static let shortestProof = 4
  /// Bounds the search for times at a run's end, in a dump that has none.
  private static let edgeLength = 1000

  private let connection: Connection
  let runs: IdRuns

  init(_ connection: Connection) {
    self.connection = connection
    runs = IdRuns(.accounted, in: connection)
  }

  /// How many ids are accounted for.
  var count: Int {
    get throws { try connection.integer("SELECT sum(last_id - first_id + 1) FROM accounted") ?? 0 }
  }

  /// Takes ids in ascending order.
  func add(_ ids: [Int]) throws {
    var grown: [ClosedRange<Int>] = []
    for stretch in ids.runs {
      let run = try runs.add(stretch)
      if grown.last?.overlaps(run) == true { grown.removeLast() }
      grown.append(run)
    }
    for run in grown where Self.canProveDays(run) { try prove(run) }
  }

  /// Takes ids in ascending order.
  func remove(_ ids: [Int]) throws {
    for stretch in ids.runs {
      try forgetProofs(in: stretch)
      for rest in try runs.remove(stretch) { try prove(rest) }
    }
  }

  /// To be called when the times of stored items have changed.
  func proveAgain(around ids: [Int]) throws {
    for run in try ids.compactMap(runs.run(containing:)).uniqued { try prove(run) }
  }

  func rebuild() throws {
    try connection.execute(script: "DELETE FROM accounted; DELETE FROM whole_days")
    try forEachActualRun { run in
      try runs.insert(run)
      if Self.canProveDays(run) { try prove(run) }
    }
  }

  /// Whether the tables say what the rows do.
  func isTrueToRows() throws -> Bool {
    var runCount = 0
    var proofCount = 0
    var isTrue = true
    try forEachActualRun { run in
      let days = try wholeDays(provedBy: run)
      let recordedDays = try recordedDays(where: "first_id = ?", run.lowerBound).first
      if try runs.run(containing: run.lowerBound) != run || recordedDays != days { isTrue = false }
      runCount += 1
      if days != nil { proofCount += 1 }
    }
    return try isTrue && connection.integer("SELECT count(*) FROM accounted") == runCount
      && connection.integer("SELECT count(*) FROM whole_days") == proofCount
  }

  /// Those of the days that are whole.
  func wholeDays(among days: ClosedRange<Day>) throws -> Set<Day> {
    let stretches = try recordedDays(where: "last_day >= ?", days.lowerBound.number)
    return Set(stretches.compactMap(days.intersection).joined())
  }

  /// The first day from whose start the run holds everything, up to its own last id.
  func firstDay(heldBy run: ClosedRange<Int>) throws -> Day? {
    guard run.lowerBound > 1 else { return .launch }
    guard let start = SiteTime.earliest(among: try edgeTimes(of: run, order: "ASC")) else { return nil }
    return Day(utc: start + SiteTime.jitter).advanced(by: 1)
  }

  /// The times of the run's lowest ids, or with "DESC" its highest.
  func edgeTimes(of run: ClosedRange<Int>, order: StaticString) throws -> [Int] {
    try connection.integers(
      """
      SELECT time FROM (SELECT time FROM item WHERE id BETWEEN ? AND ? ORDER BY id \(order) LIMIT \(Self.edgeLength))
      WHERE time >= ? LIMIT \(SiteTime.witnessCount)
      """, run.lowerBound, run.upperBound, Day.launch.utcStart)
  }

  private static func canProveDays(_ run: ClosedRange<Int>) -> Bool {
    run.count >= shortestProof || run.lowerBound == 1
  }

  private func wholeDays(provedBy run: ClosedRange<Int>) throws -> ClosedRange<Day>? {
    guard Self.canProveDays(run), let first = try firstDay(heldBy: run),
      let end = SiteTime.latest(among: try edgeTimes(of: run, order: "DESC"))
    else { return nil }
    return ClosedRange(from: first, through: Day(utc: end - SiteTime.jitter).advanced(by: -1))
  }

  private func prove(_ run: ClosedRange<Int>) throws {
    try forgetProofs(in: run)
    guard let days = try wholeDays(provedBy: run) else { return }
    try connection.run(
      "INSERT INTO whole_days VALUES (?, ?, ?)", run.lowerBound, days.lowerBound.number,
      days.upperBound.number)
  }

  private func forgetProofs(in ids: ClosedRange<Int>) throws {
    try connection.run(
      "DELETE FROM whole_days WHERE first_id BETWEEN ? AND ?", ids.lowerBound, ids.upperBound)
  }

  private func recordedDays(where condition: StaticString, _ value: Int) throws -> [ClosedRange<Day>] {
    try connection.rows("SELECT first_day, last_day FROM whole_days WHERE \(condition)", value) {
      ClosedRange(from: Day(number: $0[0]), through: Day(number: $0[1]))
    }.compactMap(\.self)
  }

  /// The runs as the rows give them.
  private func forEachActualRun(visit: (ClosedRange<Int>) throws -> Void) throws {
    let rows = try connection.statement(
      "SELECT id FROM item WHERE NOT \(StoredItem.stubCondition) UNION SELECT id FROM owed WHERE due IS NULL ORDER BY 1"
    )
    var current: ClosedRange<Int>?
    while try rows.step() {
      let id = rows[0]
      if let run = current, run.upperBound + 1 == id {
        current = run.lowerBound...id
      } else {
        if let run = current { try visit(run) }
        current = id...id
      }
    }
    if let run = current { try visit(run) }
  }
}

extension Connection {
  var ledger: Ledger { Ledger(self) }
}
