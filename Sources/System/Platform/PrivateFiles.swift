import Basics

/// Files that only their owner may read.
extension Files {
  /// Does nothing if something is there already.
  package static func createPrivately(_ path: String) {
    let descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
    if descriptor >= 0 { close(descriptor) }
  }

  /// Returns whether that changed the file's mode. Another user's file, or one on a read-only disk, stays as it is.
  @discardableResult package static func makePrivate(_ path: String) -> Bool {
    guard isRegularFile(path), let mode = status(of: path)?.st_mode, mode & 0o077 != 0 else { return false }
    return chmod(path, mode & 0o700) == 0
  }

  package static func isAnotherUsersSecret(_ path: String) -> Bool {
    guard let owner = status(of: path)?.st_uid, owner != geteuid() else { return false }
    return access(path, R_OK) != 0
  }
}
