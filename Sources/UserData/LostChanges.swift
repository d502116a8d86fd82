import Basics
import SQLite

extension UserState {
  /// What an `old` state file has that the `main` one of a connection has lost, as in "3 bookmarks".
  ///
  /// A removal keeps its row and a row's time only rises, so a file's own past never has more than it does.
  package static func lostChanges(in connection: Connection) throws -> [String] {
    let tables = [("bookmark", "id", "bookmark"), ("read_mark", "id", "read mark"), ("mute", "rule", "mute")]
    return try tables.compactMap { table, key, noun in
      let count =
        try connection.integer(
          """
          SELECT count(*) FROM old.\(table) AS was LEFT JOIN main.\(table) AS now USING (\(key))
          WHERE was.changed > coalesce(now.changed, -1)
          """) ?? 0
      return count > 0 ? count.counting(noun) : nil
    }
  }
}
