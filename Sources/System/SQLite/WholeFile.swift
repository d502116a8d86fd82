import Basics
import CSQLite

/// Work on a database's pages, beneath its tables.
extension Connection {
  private static let pagesAtATime: Int32 = 4096

  /// The file's first bytes as they are on disk, whatever they are. Those past its end are zero.
  package func firstBytes(_ count: Int) throws -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: count)
    let code = hn_sqlite_read_start(handle, &bytes, Int32(count))
    guard code == SQLITE_OK else { throw DatabaseError(code: code, handle: nil, path: path, sql: nil) }
    return bytes
  }

  /// Copies the whole database, as of one moment, into another. `betweenSteps` gets the pages that are done and
  /// all that there are, and can throw to stop it.
  package func copy(
    to destination: Connection, as schema: String = "main", betweenSteps: (Int, Int) throws -> Void
  ) throws {
    try snapshot {
      // The first read fixes the moment; without it, each write elsewhere would start the copy again.
      _ = try integer("PRAGMA schema_version")
      guard let backup = sqlite3_backup_init(destination.handle, schema, handle, "main") else {
        return try destination.check(sqlite3_errcode(destination.handle), sql: nil)
      }
      defer { sqlite3_backup_finish(backup) }
      var code = SQLITE_OK
      while code == SQLITE_OK {
        let total = Int(sqlite3_backup_pagecount(backup))
        try betweenSteps(total - Int(sqlite3_backup_remaining(backup)), total)
        code = sqlite3_backup_step(backup, Self.pagesAtATime)
      }
      guard code != SQLITE_DONE else { return }
      // SQLite does not say which file failed, but only this one is read and only the other is written.
      let error = DatabaseError(code: code, handle: nil, path: path, sql: nil)
      throw error.isOutOfSpace ? error.naming(destination.path) : error
    }
  }

  /// The first damage that SQLite finds; nil if there is none. `comparesIndexes` takes several times as long.
  ///
  /// The connection loses its virtual tables. SQLite 3.44 would check an FTS5 table by writing to it, and
  /// report that it could not.
  package func firstDamage(comparesIndexes: Bool) throws -> String? {
    try check(sqlite3_drop_modules(handle, nil), sql: nil)
    do {
      let findings = try rows("PRAGMA main.\(comparesIndexes ? "integrity_check" : "quick_check")(1)") {
        $0.text(0) ?? ""
      }
      return findings.flatMap(\.lines).first { $0 != "ok" && !$0.hasPrefix("***") }
    } catch let error as DatabaseError where error.isDamage {
      return error.message
    }
  }

  /// Writes out what the open transaction still holds in memory, so that its cost in disk space shows.
  package func flushToLog() throws {
    // FTS5 hands over its buffer at a savepoint.
    try run("SAVEPOINT flush")
    try run("RELEASE flush")
    let code = sqlite3_db_cacheflush(handle)
    guard code == SQLITE_OK else { throw DatabaseError(code: code, handle: nil, path: path, sql: nil) }
  }

  /// Makes the file so large now, so that the space is there when the log is moved into it.
  package func reserve(bytes: Int) throws {
    // SQLite follows the hint only for a file that grows in chunks. One page is no change from how it would grow.
    var chunk = Int32(try integer("PRAGMA page_size") ?? 0)
    var size = Int64(bytes)
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_CHUNK_SIZE, &chunk)
    guard sqlite3_file_control(handle, "main", SQLITE_FCNTL_SIZE_HINT, &size) == SQLITE_OK else {
      throw DatabaseError.diskFull(path)
    }
  }

  /// The bytes that the file takes once its log has been moved into it.
  package var pagesSize: Int {
    get throws { try (integer("PRAGMA page_count") ?? 0) * (integer("PRAGMA page_size") ?? 0) }
  }
}
