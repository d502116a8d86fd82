import SQLite

/// The tables whose rows travel between machines. A row is on or off, and says when that last changed, in
/// milliseconds. Of two copies of a row the later wins, and a change is always dated after the one that it follows.
enum SharedTable: String, CaseIterable {
  case bookmarkPart = "bookmark_part"
  case readMark = "read_mark"
  case announced, mute, watch, report

  var name: String { rawValue }

  /// The column that names a row on this machine.
  var key: String { self == .mute ? "rule" : "id" }

  /// Ends an INSERT of another machine's row. In a tie "on" wins, so the order of merging never matters.
  static let ifLater = """
    ON CONFLICT DO UPDATE SET active = excluded.active, changed = excluded.changed
    WHERE (excluded.changed, excluded.active) > (changed, active)
    """
}

extension UserState {
  func turnOff(_ id: Int, in table: SharedTable) throws {
    try connection.run(
      "UPDATE \(table.name) SET active = 0, changed = max(changed + 1, ?) WHERE id = ? AND active", clock(),
      id)
  }
}
