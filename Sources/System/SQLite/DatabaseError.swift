import CSQLite
import Platform

/// An error from SQLite, worded by what the user can do about it.
package struct DatabaseError: Error, CustomStringConvertible {
  /// The extended result code.
  package let code: Int32
  package private(set) var message: String
  package private(set) var path: String
  package let sql: String?
  private let systemCode: Int32

  init(code: Int32, handle: OpaquePointer?, path: String, sql: String?) {
    self.code = code
    self.path = path
    self.sql = sql
    message = String(cString: handle == nil ? sqlite3_errstr(code) : sqlite3_errmsg(handle))
    systemCode = handle == nil ? 0 : sqlite3_system_errno(handle)
  }

  /// Damage that a check found, rather than a failed call.
  package static func damage(_ finding: String, in path: String) -> DatabaseError {
    var error = DatabaseError(code: SQLITE_CORRUPT, handle: nil, path: path, sql: nil)
    error.message = finding
    return error
  }

  /// A write that was refused because it would fill the disk.
  package static func diskFull(_ path: String) -> DatabaseError {
    DatabaseError(code: SQLITE_FULL, handle: nil, path: path, sql: nil)
  }

  /// The same error, about another file than its connection's own.
  package func naming(_ path: String) -> DatabaseError {
    var error = self
    error.path = path
    return error
  }

  package var isInterrupt: Bool { primaryCode == SQLITE_INTERRUPT }
  package var isBusy: Bool { primaryCode == SQLITE_BUSY || primaryCode == SQLITE_LOCKED }
  package var isDamage: Bool { primaryCode == SQLITE_CORRUPT || primaryCode == SQLITE_NOTADB }
  package var isAccessDenied: Bool { primaryCode == SQLITE_READONLY || primaryCode == SQLITE_CANTOPEN }

  /// A quota or a limit on file size shows as a failure to write, or to make the shared-memory file.
  package var isOutOfSpace: Bool {
    let (write, openSharedMemory, sizeSharedMemory): (Int32, Int32, Int32) = (3, 18, 19)
    let failedToGrow = [write, openSharedMemory, sizeSharedMemory].contains(code >> 8)
    return primaryCode == SQLITE_FULL || (primaryCode == SQLITE_IOERR && failedToGrow)
  }

  private var primaryCode: Int32 { code & 0xFF }

  package var description: String {
    let reason = systemCode == 0 ? message : String(cString: strerror(systemCode))
    switch primaryCode {
    case SQLITE_FULL:
      return "cannot write \(path): the disk is full; what was stored before is safe"
    case SQLITE_CORRUPT, SQLITE_NOTADB:
      return "\(path) is damaged (\(message))"
    case SQLITE_READONLY:
      return "cannot write \(path): the file or its folder is read-only"
    case SQLITE_BUSY, SQLITE_LOCKED:
      return "\(path) is locked by another program; try again later"
    case SQLITE_CANTOPEN:
      let isReadOnly = Files.isFolder(Files.folder(of: path)) && access(Files.folder(of: path), W_OK) != 0
      return "cannot open \(path): \(isReadOnly && systemCode == ENOENT ? "its folder is read-only" : reason)"
    case SQLITE_IOERR:
      return
        "cannot read or write \(path): \(reason); the disk may be full, and what was stored before is safe"
    default: return "\(path): \(message) (SQLite code \(code))" + (sql.map { " in: \($0.prefix(200))" } ?? "")
    }
  }
}
