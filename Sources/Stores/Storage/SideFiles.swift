import Platform

/// The files that SQLite keeps beside a database. It finds them by name alone, so it would replay an old
/// database's log into a new one of that name.
package struct SideFiles {
  static let suffixes = ["-wal", "-journal", "-shm"]

  /// The database itself, with links followed as SQLite follows them.
  package let database: String

  package init(of path: String) { database = Files.linkChain(from: path).last ?? path }

  var log: String { database + "-wal" }

  package var logSize: Int { Files.size(of: log) ?? 0 }

  /// Removes the database first: SQLite discards a log that has none.
  package func removeWithDatabase() throws {
    for suffix in [""] + Self.suffixes { try Files.remove(database + suffix) }
  }

  package func moveWithDatabase(to target: String) throws {
    for suffix in [""] + Self.suffixes where Files.exists(database + suffix) {
      try Files.move(database + suffix, to: target + suffix)
    }
  }
}
