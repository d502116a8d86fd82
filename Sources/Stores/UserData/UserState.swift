import Basics
import Platform
import SQLite
import Storage

/// What the user made. It needs the state file alone, so it works without an archive and never waits for a sync.
package final class UserState {
  let connection: Connection
  /// The time in milliseconds.
  let clock: () -> Int
  private let watch: FileWatch

  package init(_ location: ArchiveLocation, clock: @escaping () -> Int) throws {
    self.clock = clock
    connection = try FileFormat.state.openForWriting(location.statePath)
    watch = FileWatch(path: location.statePath)
    // None of this can be fetched again, so a commit is on disk before a command confirms it.
    try connection.execute(script: "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
    try connection.execute(script: Self.historyTriggers)
  }

  /// Opens the state only to read it, which works on a full disk too. Without a file, it is empty.
  package init(readingFile path: String, clock: @escaping () -> Int = epochMilliseconds) throws {
    self.clock = clock
    watch = FileWatch(path: path)
    connection =
      try FileFormat.hasContent(path)
      ? FileFormat.state.openForReading(path).connection : FileFormat.state.openEmpty()
    try connection.execute(script: "PRAGMA query_only = ON")
  }

  /// Whether the file was removed or replaced, so that a change would be written to one that nobody reads.
  package var isOutdated: Bool { watch.isOutdated }

  package var isAtRest: Bool { connection.isAtRest }

  package func transaction<Result>(_ body: () throws -> Result) throws -> Result {
    try connection.transaction(body)
  }

  /// Notes comments that a catch-up has counted. They stay unread.
  package func announce(_ ids: [Int]) throws { try set(ids, in: .announced, isActive: true) }

  package func mark(_ ids: some Sequence<Int>, read: Bool) throws {
    try set(ids, in: .readMark, isActive: read)
  }

  /// A name for a new row that no other machine will choose.
  func newToken() -> String { String(UInt64.random(in: .min ... .max), radix: 36) }

  private func set(_ ids: some Sequence<Int>, in table: SharedTable, isActive: Bool) throws {
    let now = clock()
    try transaction {
      let statement = try connection.statement(
        """
        INSERT INTO \(table.name) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET
          active = excluded.active, changed = max(changed + 1, excluded.changed)
        """)
      for id in ids { try statement.bind(id).bind(isActive).bind(now).run() }
    }
  }
}
