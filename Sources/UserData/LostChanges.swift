import Basics
import SQLite

extension UserState {
  /// What an `old` state file has that the `main` one of a connection has lost, as in "3 bookmarks".
  ///
  /// A removal keeps its row and its times only rise, so a file's own past never has more than it does.
  package static func lostChanges(in connection: Connection) throws -> [String] {
    let kinds = [
      (table: "bookmark", key: "id", times: ["changed", "tags_changed", "note_changed"], noun: "bookmark"),
      ("read_mark", "id", ["changed"], "read mark"), ("mute", "rule", ["changed"], "mute"),
    ]
    let current = try connection.watches(in: "main").map(\.watch)
    let lostWatches = try connection.watches(in: "old").count { old, _ in
      !current.contains { $0.name == old.name && $0.changed >= old.changed }
    }
    return try kinds.compactMap { table, key, times, noun in
      let isLater = times.map { "was.\($0) > coalesce(now.\($0), -1)" }.joined(separator: " OR ")
      let count =
        try connection.integer(
          "SELECT count(*) FROM old.\(table) AS was LEFT JOIN main.\(table) AS now USING (\(key)) WHERE \(isLater)"
        ) ?? 0
      return count > 0 ? count.counting(noun) : nil
    } + (lostWatches > 0 ? [lostWatches.counting("watch", "watches")] : [])
  }
}
