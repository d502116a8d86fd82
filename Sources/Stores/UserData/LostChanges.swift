import Basics
import SQLite

extension UserState {
  /// What an `old` state file has that the `main` one of a connection has lost, as in "3 bookmarks".
  ///
  /// A removal keeps its row and its times only rise, so a file's own past never has more than it does, unless
  /// a merge has been undone since.
  package static func lostChanges(in connection: Connection) throws -> [String] {
    let undoneSince =
      "SELECT 1 FROM old.step JOIN main.undone_merge AS undone ON (id, step.time) = (step, undone.time)"
    guard try connection.integer(undoneSince) == nil else { return [] }
    let kinds: [(table: SharedTable, key: String, counted: String, noun: String, plural: String)] = [
      (.bookmarkPart, "bookmark, token", "bookmark", "bookmark", "bookmarks"),
      (.readMark, "id", "id", "read mark", "read marks"), (.mute, "rule", "rule", "mute", "mutes"),
      (.watch, "token", "name", "watch", "watches"),
    ]
    return try kinds.compactMap { table, key, counted, noun, plural in
      let count =
        try connection.integer(
          """
          SELECT count(DISTINCT was.\(counted)) FROM old.\(table.name) AS was
          LEFT JOIN main.\(table.name) AS now USING (\(key)) WHERE was.changed > coalesce(now.changed, -1)
          """) ?? 0
      return count > 0 ? count.counting(noun, plural) : nil
    }
  }
}
