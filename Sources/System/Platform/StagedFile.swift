import Basics
import CPlatform

/// A temporary file that takes another's place only once it is whole and on disk. Otherwise it is removed.
package final class StagedFile {
  private static let ending = ".partial"
  private static let lockEnding = ".lock"

  /// Where to write.
  package let path: String
  private let target: String
  private let descriptor: Int32
  private var lock: FileLock?

  package init(replacing name: String, isPrivate: Bool = false) throws {
    target = Files.linkChain(from: name).last ?? name
    guard !Files.isFolder(target) else { throw Failure.system("cannot write \(name)", code: EISDIR) }
    path = "\(target).\(getpid())\(Self.ending)"
    unlink(path)
    descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, isPrivate ? 0o600 : 0o666)
    guard descriptor >= 0 else { throw Failure.system("cannot write \(name)") }
    if !isPrivate, let old = Files.status(of: target) { fchmod(descriptor, old.st_mode & 0o777 | 0o200) }
  }

  deinit {
    unlink(path)
    close(descriptor)
    if lock != nil { unlink(path + Self.lockEnding) }
  }

  /// Puts the file on disk, runs `makeRoom`, and renames the file into place.
  package func putInPlace(after makeRoom: () throws -> Void = {}) throws {
    guard hn_flush_to_disk(descriptor) == 0 else { throw Failure.system("cannot write \(target)") }
    try makeRoom()
    try Files.move(path, to: target)
  }

  /// Removes what killed processes staged for the same target, with the journals that SQLite kept beside it.
  ///
  /// A lock tells that a file is still being written. It is on another file, since on macOS, NFS and SMB it would
  /// shut out SQLite's own locks.
  package func removeAbandoned() throws {
    lock = try FileLock(path: path + Self.lockEnding)
    let folder = Files.folder(of: target)
    for entry in Files.names(in: folder) where entry.hasSuffix(Self.ending) && entry != Files.name(of: path) {
      let processId = entry.removingPrefix(Files.name(of: target) + ".")?.dropLast(Self.ending.count)
      let other = "\(folder)/\(entry)"
      guard processId?.wholeNumber != nil, (try? FileLock(path: other + Self.lockEnding)) != nil else {
        continue
      }
      for suffix in ["-journal", "-wal", "-shm", "", Self.lockEnding] { try Files.remove(other + suffix) }
    }
  }
}
