import Basics
import Platform
import SQLite
import Schema
import Synchronization

/// One of our two kinds of SQLite file: how to recognise, create and upgrade it.
struct FileFormat {
  static let archive = FileFormat(
    name: "archive", applicationId: 0x484E_4152, pageSize: 8192, migrations: Scripts.archiveMigrations)
  static let state = FileFormat(
    name: "state file", applicationId: 0x484E_5354, pageSize: 4096, migrations: Scripts.stateMigrations)

  /// Closing any descriptor of a file drops the process's SQLite locks on it, so a header is read only
  /// once, before the first connection.
  private static let checkedPaths = Mutex<Set<String>>([])

  let name: String
  let applicationId: Int
  let pageSize: Int
  let migrations: [String]

  func openForWriting(_ path: String) throws -> Connection {
    try checkHeader(at: path)
    try Files.createFolder(Files.folder(of: path))
    let connection = try Connection(path: path, mode: .create)
    try migrate(connection)
    try enableLog(on: connection)
    return connection
  }

  /// Opens an existing file. Returns the URI parameters that it took, for attaching it elsewhere.
  func openForReading(_ path: String) throws -> (connection: Connection, parameters: String) {
    try checkHeader(at: path)
    do {
      let connection = try Connection(path: path, mode: .readWrite)
      try migrate(connection)
      return (connection, "")
    } catch let error as DatabaseError where error.isAccessDenied && Files.size(of: path + "-wal") ?? 0 == 0 {
      // In a read-only folder SQLite cannot make its shared-memory file. Without a log, it needs none.
      let connection = try Connection(path: path, mode: .readOnly, parameters: "immutable=1")
      guard try version(of: connection) == migrations.count else { throw error }
      return (connection, "immutable=1")
    }
  }

  /// Refuses a foreign file before SQLite has had the chance to change it or leave files beside it.
  func checkHeader(at path: String) throws {
    try Self.checkedPaths.withLock { checked in
      guard !checked.contains(path) else { return }
      guard !Files.isFolder(path) else { throw Failure("\(path) is a folder, not an hnarchive \(name)") }
      let header = Files.exists(path) ? try Files.read(path, limit: 100) : []
      if !header.isEmpty {
        guard header.count == 100, header.starts(with: "SQLite format 3\0".utf8) else {
          throw Failure("\(path) is not an hnarchive \(name); it was left untouched")
        }
        func field(at offset: Int) -> Int { header[offset..<(offset + 4)].reduce(0) { $0 << 8 | Int($1) } }
        try check(applicationId: field(at: 68), version: field(at: 60), path: path)
      }
      checked.insert(path)
    }
  }

  private func check(applicationId: Int, version: Int, path: String) throws {
    guard applicationId == self.applicationId else {
      let isOurs = [Self.archive, Self.state].first { $0.applicationId == applicationId }
      let owner = isOurs.map { "is hnarchive's \($0.name)" } ?? "is another program's SQLite database"
      throw Failure("\(path) \(owner), not an hnarchive \(name); it was left untouched")
    }
    guard (0...migrations.count).contains(version) else {
      throw Failure(
        "\(path) is from a newer hnarchive (format \(version); this one reads up to \(migrations.count)); "
          + "it was left untouched")
    }
  }

  private func version(of connection: Connection) throws -> Int {
    try connection.snapshot {
      let id = try connection.integer("PRAGMA application_id") ?? 0
      let version = try connection.integer("PRAGMA user_version") ?? 0
      if id == 0, try connection.integer("SELECT count(*) FROM sqlite_schema") == 0 { return 0 }
      try check(applicationId: id, version: version, path: connection.path)
      return version
    }
  }

  private func migrate(_ connection: Connection) throws {
    // Both must be set before the first page is, and are ignored after that.
    if Files.size(of: connection.path) == 0 {
      try connection.execute(script: "PRAGMA page_size = \(pageSize); PRAGMA auto_vacuum = INCREMENTAL")
    }
    while try version(of: connection) < migrations.count {
      try connection.transaction {
        // Another process may have migrated while this one waited for the lock.
        let current = try version(of: connection)
        guard let script = migrations[safe: current] else { return }
        try connection.execute(script: script)
        try connection.execute(
          script: "PRAGMA application_id = \(applicationId); PRAGMA user_version = \(current + 1)")
      }
    }
  }

  private func enableLog(on connection: Connection) throws {
    // Changing the journal mode does not wait for locks by itself.
    for attempt in 1... {
      do {
        return try connection.execute(script: "PRAGMA journal_mode = WAL")
      } catch let error as DatabaseError where error.isBusy && attempt < 200 {
        pause(seconds: 0.01)
      }
    }
  }
}
