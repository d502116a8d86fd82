/// What tells a file from its replacement, and from what it was before a write.
package struct FileStamp: Equatable, Sendable, CustomStringConvertible {
  private let device: dev_t
  private let inode: ino_t
  package let size: Int
  package let writtenSecond: Int
  private let writtenNanosecond: Int

  /// Nil if there is no such file.
  package init?(path: String) {
    guard let status = Files.status(of: path) else { return nil }
    #if canImport(Darwin)
      let written = status.st_mtimespec
    #else
      let written = status.st_mtim
    #endif
    device = status.st_dev
    inode = status.st_ino
    size = Int(status.st_size)
    writtenSecond = written.tv_sec
    writtenNanosecond = written.tv_nsec
  }

  package var description: String { "\(inode) \(size) \(writtenSecond) \(writtenNanosecond)" }

  package func isOfSameFile(as other: FileStamp) -> Bool { device == other.device && inode == other.inode }
}
