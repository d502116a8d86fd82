import Basics
import Platform

/// Where an archive's files are.
package struct ArchiveLocation: Sendable {
  package let path: String

  package init(path: String) { self.path = path }

  package var statePath: String { path + ".state" }

  package var exists: Bool { Files.size(of: path) ?? 0 > 0 }

  /// Bytes on disk, with the write-ahead log.
  package var size: Int { [path, Files.resolved(path) + "-wal"].compactMap(Files.size).reduce(0, +) }

  package var freeSpace: Int? { Files.freeSpace(beside: Files.resolved(path)) }

  /// Whether `other` is one of the archive's own files.
  package func owns(_ other: String) -> Bool {
    [path, statePath].contains { file in ["", "-wal", "-shm"].contains { Files.areSame(file + $0, other) } }
  }

  /// Refuses files that are not ours to use, and creates those that are missing.
  package func create() throws {
    try FileFormat.archive.checkHeader(at: path)
    try FileFormat.state.checkHeader(at: statePath)
    if !exists { _ = try FileFormat.archive.openForWriting(path) }
    if Files.size(of: statePath) ?? 0 == 0 { _ = try FileFormat.state.openForWriting(statePath) }
  }

  /// The right to write to the archive, or nil while another process has it.
  package func lock() throws -> FileLock? {
    try create()
    return try FileLock(path: Files.resolved(path) + ".lock")
  }

  package func requireArchive() throws {
    guard exists else { throw Failure("no archive at \(path) yet; run 'hnarchive sync' to make one") }
  }
}
