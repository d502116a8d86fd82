import Basics

/// A temporary file that takes another's place only once it is whole and on disk. Otherwise it is removed.
package final class StagedFile {
  private static let ending = ".partial"

  /// Where to write.
  package let path: String
  private let target: String
  private let descriptor: Int32

  package init(replacing name: String, isPrivate: Bool = false) throws {
    target = Files.linkChain(from: name).last ?? name
    guard !Files.isFolder(target) else { throw Failure.system("cannot write \(name)", code: EISDIR) }
    path = "\(target).\(getpid())\(Self.ending)"
    unlink(path)
    descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, isPrivate ? 0o600 : 0o666)
    guard descriptor >= 0 else { throw Failure.system("cannot write \(name)") }
    // Tells `removeAbandoned` that this one is still being written.
    flock(descriptor, LOCK_EX | LOCK_NB)
    if !isPrivate, let old = Files.status(of: target) { fchmod(descriptor, old.st_mode & 0o777 | 0o200) }
  }

  deinit {
    unlink(path)
    close(descriptor)
  }

  /// Puts the file on disk, runs `makeRoom`, and renames the file into place.
  package func putInPlace(after makeRoom: () throws -> Void = {}) throws {
    guard fsync(descriptor) == 0 else { throw Failure.system("cannot write \(target)") }
    try makeRoom()
    try Files.move(path, to: target)
  }

  /// Removes what killed processes staged for `name`, with the journals that SQLite kept beside it.
  package static func removeAbandoned(replacing name: String) throws {
    let target = Files.linkChain(from: name).last ?? name
    let folder = Files.folder(of: target)
    for entry in Files.names(in: folder) where entry.hasSuffix(ending) {
      let processId = entry.removingPrefix(Files.name(of: target) + ".")?.dropLast(ending.count)
      let path = "\(folder)/\(entry)"
      guard processId?.wholeNumber != nil, (try? FileLock(path: path)) != nil else { continue }
      for suffix in ["-journal", "-wal", "-shm", ""] { try Files.remove(path + suffix) }
    }
  }
}
