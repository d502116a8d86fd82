import Basics

/// A lock that the kernel releases when its holder ends, however it ends.
package final class FileLock {
  package enum Mode {
    case shared, exclusive
  }

  private let path: String
  private let descriptor: Int32

  /// Takes the lock, or returns nil if another holder is in the way.
  package init?(path: String, mode: Mode = .exclusive) throws {
    let descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0o666)
    guard descriptor >= 0 else { throw Failure.system("cannot write \(path)") }
    self.path = path
    self.descriptor = descriptor
    guard try change(to: mode) else { return nil }
  }

  deinit { close(descriptor) }

  /// Returns false if another holder is in the way. The lock is then lost.
  package func change(to mode: Mode) throws -> Bool {
    if flock(descriptor, (mode == .shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0 { return true }
    guard errno == EWOULDBLOCK else { throw Failure.system("cannot lock \(path)") }
    return false
  }
}

extension Files {
  /// Whether another process holds a record lock on the file, as SQLite does while it has one open.
  /// Asking drops this process's own such locks, so no connection to the file may be open here.
  package static func isLockedElsewhere(_ path: String) -> Bool {
    let descriptor = open(path, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { return false }
    defer { close(descriptor) }
    var wholeFile = flock()
    wholeFile.l_type = Int16(F_WRLCK)
    return fcntl(descriptor, F_GETLK, &wholeFile) == 0 && wholeFile.l_type != Int16(F_UNLCK)
  }
}
