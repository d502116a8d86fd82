import SQLite

/// One check of a watch that reported something.
package struct Report: Equatable, Sendable {
  /// Stands in the place of a report's id beside the matches that were there when a watch was added.
  static let atStart = 0

  package let token: String
  package let isActive: Bool
  package let changed: Int

  package init(token: String, isActive: Bool, changed: Int) {
    self.token = token
    self.isActive = isActive
    self.changed = changed
  }
}

extension UserState {
  /// A watch that has since replaced this one is not affected.
  package func report(_ ids: [Int], for watch: Watch) throws {
    guard !ids.isEmpty else { return }
    let report = Report(token: newToken(), isActive: true, changed: clock())
    try transaction { _ = try store(ids, in: report, ofWatch: watch.token) }
  }

  /// Without a report, the ids were there at the watch's start. Returns how much was new.
  func store(_ ids: [Int], in report: Report?, ofWatch token: String) throws -> Int {
    guard let watch = try connection.integer("SELECT id FROM watch WHERE token = ?", token) else { return 0 }
    guard let report else {
      return try ReportedIds(ids).add(toReport: Report.atStart, ofWatch: watch, in: connection)
    }
    try connection.run(
      "INSERT INTO report (token, watch, active, changed) VALUES (?, ?, ?, ?) \(SharedTable.ifLater)",
      report.token, watch, report.isActive, report.changed)
    let changedCount = connection.changes
    guard let id = try connection.integer("SELECT id FROM report WHERE token = ?", report.token) else {
      return 0
    }
    return max(changedCount, try ReportedIds(ids).add(toReport: id, ofWatch: watch, in: connection))
  }

  /// Visits what a watch had at its start and what it has reported, a block at a time. A removed watch gives only
  /// its reports: they are few, and a machine that brings it back has the rest.
  func forEachReport(of watch: StoredStart, visit: ([Int], Report?) throws -> Void) throws {
    let blocks = try connection.statement(
      """
      SELECT block, ids, token, changed FROM reported LEFT JOIN report ON report.id = reported.report
      WHERE reported.watch = ? AND (reported.report = \(Report.atStart) AND ? OR active) ORDER BY block, token
      """
    ).bind(watch.id).bind(watch.start.isActive)
    while try blocks.step() {
      let report = blocks.text(2).map { Report(token: $0, isActive: true, changed: blocks[3]) }
      try visit(ReportedIds.ids(inBlock: blocks[0], lowBits: blocks.lowBits(1)), report)
    }
    let undone = try connection.rows(
      "SELECT token, changed FROM report WHERE watch = ? AND NOT active ORDER BY token", watch.id
    ) { Report(token: $0.text(0) ?? "", isActive: false, changed: $0[1]) }
    for report in undone { try visit([], report) }
  }

  func deleteOrphanedReports() throws {
    try connection.execute(
      script: """
        DELETE FROM report WHERE watch NOT IN (SELECT id FROM watch);
        DELETE FROM reported WHERE watch NOT IN (SELECT id FROM watch)
          OR report NOT IN (SELECT id FROM report UNION ALL SELECT \(Report.atStart))
        """)
  }
}
