import Basics

/// A lock that the kernel releases when its holder ends, however it ends.
package final class FileLock {
  private let descriptor: Int32

  /// Takes the lock, or returns nil if it is held.
  package init?(path: String) throws {
    let descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0o666)
    guard descriptor >= 0 else { throw Failure.system("cannot write \(path)") }
    guard flock(descriptor, LOCK_EX | LOCK_NB) == 0 else {
      let code = errno
      close(descriptor)
      if code == EWOULDBLOCK { return nil }
      throw Failure.system("cannot lock \(path)", code: code)
    }
    self.descriptor = descriptor
  }

  deinit { close(descriptor) }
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
