import CSQLite
import Platform

/// An error from SQLite, worded by what the user can do about it.
package struct DatabaseError: Error, CustomStringConvertible {
  /// The extended result code.
  package let code: Int32
  package let message: String
  package let path: String
  package let sql: String?
  private let systemCode: Int32

  init(code: Int32, handle: OpaquePointer?, path: String, sql: String?) {
    self.code = code
    self.path = path
    self.sql = sql
    message = String(cString: handle == nil ? sqlite3_errstr(code) : sqlite3_errmsg(handle))
    systemCode = handle == nil ? 0 : sqlite3_system_errno(handle)
  }

  package var isInterrupt: Bool { primaryCode == SQLITE_INTERRUPT }
  package var isBusy: Bool { primaryCode == SQLITE_BUSY || primaryCode == SQLITE_LOCKED }
  package var isDamage: Bool { primaryCode == SQLITE_CORRUPT || primaryCode == SQLITE_NOTADB }
  package var isAccessDenied: Bool { primaryCode == SQLITE_READONLY || primaryCode == SQLITE_CANTOPEN }

  private var primaryCode: Int32 { code & 0xFF }

  package var description: String {
    let reason = systemCode == 0 ? message : String(cString: strerror(systemCode))
    switch primaryCode {
    case SQLITE_FULL:
      return "cannot write \(path): the disk is full; what was stored before is safe"
    case SQLITE_CORRUPT, SQLITE_NOTADB:
      return "\(path) is damaged (\(message)); run 'hnarchive verify', or restore a backup"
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
    default:
      return "\(path): \(message) (SQLite code \(code))" + (sql.map { " in: \($0.prefix(200))" } ?? "")
    }
  }
}
