import Basics
import Platform
import SQLite
import Schema

/// One of our two kinds of SQLite file: how to recognise, create and upgrade it.
package struct FileFormat: Sendable {
  package static let archive = FileFormat(
    name: "archive", applicationId: 0x484E_4152, pageSize: 8192, isPrivate: false,
    migrations: Scripts.archiveMigrations)
  package static let state = FileFormat(
    name: "state file", applicationId: 0x484E_5354, pageSize: 4096, isPrivate: true,
    migrations: Scripts.stateMigrations)

  package let name: String
  let applicationId: Int
  let pageSize: Int
  /// Whether only its owner may read it.
  let isPrivate: Bool
  let migrations: [String]

  /// The format that this release writes.
  package var currentVersion: Int { migrations.count }

  /// Creates or upgrades the file as needed. `finishUpgrade` then runs in the same transaction, with the
  /// format that the file had: 0 if it is new.
  package func openForWriting(_ path: String, finishUpgrade: (Connection, Int) throws -> Void = { _, _ in })
    throws -> Connection
  {
    try checkHeader(at: path)
    try Files.createFolder(Files.folder(of: path))
    // SQLite gives its side files the mode of the database.
    if isPrivate { Files.createPrivately(SideFiles(of: path).database) }
    keepPrivate(path)
    let connection = try Connection(path: path, mode: .create)
    try migrate(connection, finishUpgrade: finishUpgrade)
    try enableLog(on: connection)
    return connection
  }

  /// Opens an existing file in the current format. If it has an older one, `upgrade` is called first, and
  /// without that, the migrations are run.
  package func openForReading(_ path: String, upgrade: (() throws -> Void)? = nil) throws -> (
    connection: Connection, access: ReadAccess
  ) {
    let opened = try openAsItIs(path)
    let found = try version(of: opened.connection)
    guard found < currentVersion else { return opened }
    do {
      if let upgrade { try upgrade() } else { _ = try openForWriting(path) }
    } catch let error as DatabaseError where error.isAccessDenied || error.isOutOfSpace {
      throw cannotUpgrade(path, because: error)
    }
    return try openAsItIs(path)
  }

  package func cannotUpgrade(_ path: String, because error: any Error) -> Failure {
    Failure(
      "\(path) is from an older hnarchive, and has to be upgraded once before it is read, but: \(error). "
        + "Make it writable, or use a copy that 'hnarchive backup' has put elsewhere")
  }

  /// A small file's contents in memory, in the current format. The file itself stays as it is.
  package func openUpgradedCopy(of path: String) throws -> Connection {
    try Self.hasContent(path) ? upgradedCopy(of: try openAsItIs(path).connection) : openEmpty()
  }

  func upgradedCopy(of original: Connection) throws -> Connection {
    let copy = try Connection(path: nil, mode: .create)
    try original.copy(to: copy) { _, _ in }
    try migrate(copy) { _, _ in }
    return copy
  }

  /// Opens an existing file in whichever format it has, even on a full disk or in a read-only folder.
  package func openAsItIs(_ path: String) throws -> (connection: Connection, access: ReadAccess) {
    try checkHeader(at: path)
    keepPrivate(path)
    do {
      let connection = try Connection(path: path, mode: .readWrite)
      _ = try version(of: connection)
      return (connection, .shared)
    } catch let error as DatabaseError where error.isAccessDenied || error.isOutOfSpace {
      // SQLite could not make its shared-memory file. A log can be indexed in memory instead.
      let access: ReadAccess = SideFiles(of: path).logSize > 0 ? .privateLog : .unlocked
      let connection = try Connection(path: path, mode: .readOnly, parameters: access.rawValue)
      _ = try version(of: connection)
      return (connection, access)
    }
  }

  /// An empty database in memory, which stands in for a file that is not there.
  package func openEmpty() throws -> Connection {
    let connection = try Connection(path: nil, mode: .create)
    for script in migrations { try connection.execute(script: script) }
    try markAsCurrent(connection)
    return connection
  }

  /// The format of an open file; 0 if it is blank.
  package func version(of connection: Connection) throws -> Int {
    try connection.snapshot {
      let id = try connection.integer("PRAGMA application_id") ?? 0
      let version = try connection.integer("PRAGMA user_version") ?? 0
      if id == 0, try connection.integer("SELECT count(*) FROM sqlite_schema") == 0 { return 0 }
      try check(applicationId: id, version: version, path: connection.path)
      return version
    }
  }

  /// The first damage in a file; nil if it is sound.
  package func damage(at path: String) throws -> String? {
    do {
      let connection = try openAsItIs(path).connection
      // SQLite reads zeros in place of the rest of the last page, and may find nothing wrong with them.
      let pageSize = try connection.integer("PRAGMA page_size") ?? 1
      guard (Files.size(of: path) ?? 0).isMultiple(of: pageSize) else {
        return "it ends in the middle of a page"
      }
      return try connection.firstDamage(comparesIndexes: true)
    } catch let error as DatabaseError where error.isDamage {
      return error.message
    } catch let unusable as UnusableFile where unusable.reason == .unrecognised {
      return "it does not start as an SQLite file does"
    }
  }

  /// If the file was open to others, so were the ones that were set aside beside it.
  private func keepPrivate(_ path: String) {
    let files = SideFiles(of: path)
    guard isPrivate, Files.makePrivate(files.database) else { return }
    let folder = Files.folder(of: files.database)
    let stem = Files.name(of: files.database).removingSuffix("state") ?? Files.name(of: files.database)
    for suffix in SideFiles.suffixes { Files.makePrivate(files.database + suffix) }
    for name in Files.names(in: folder) where name.hasPrefix(stem) && name.hasSuffix(".state") {
      Files.makePrivate("\(folder)/\(name)")
    }
  }

  private func migrate(_ connection: Connection, finishUpgrade: (Connection, Int) throws -> Void) throws {
    let found = try version(of: connection)
    guard found < currentVersion else { return }
    // Both must be set before the first table is made, and are ignored after that.
    if found == 0 {
      try connection.execute(script: "PRAGMA page_size = \(pageSize); PRAGMA auto_vacuum = INCREMENTAL")
    }
    try connection.transaction {
      // Another process may have migrated while this one waited for the lock.
      let old = try version(of: connection)
      guard old < currentVersion else { return }
      for script in migrations[old...] { try connection.execute(script: script) }
      try markAsCurrent(connection)
      try finishUpgrade(connection, old)
    }
  }

  private func markAsCurrent(_ connection: Connection) throws {
    try connection.execute(
      script: "PRAGMA application_id = \(applicationId); PRAGMA user_version = \(currentVersion)")
  }

  private func enableLog(on connection: Connection) throws {
    // Changing the journal mode does not wait for locks by itself.
    for attempt in 1... {
      do {
        return try connection.execute(script: "PRAGMA journal_mode = WAL")
      } catch let error as DatabaseError where error.isBusy && attempt < 3000 {
        pause(seconds: 0.01)
      }
    }
  }
}
