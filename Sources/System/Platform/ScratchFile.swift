import Basics

/// A private temporary file, which is removed with this object.
package final class ScratchFile: Sendable {
  package let descriptor: Int32
  /// It leads to the file only if that `keepsName`.
  package let path: String
  private let keepsName: Bool

  /// Without a name, it is gone however the process ends. The default folder is `$TMPDIR`.
  package init(in folder: String? = nil, keepsName: Bool = false) throws {
    let folder = folder ?? CurrentProcess.environment["TMPDIR"]?.nonEmpty ?? "/tmp"
    var template = Array((folder + "/hnarchive-XXXXXX").utf8CString)
    let descriptor = mkstemp(&template)
    guard descriptor >= 0 else { throw Failure.system("cannot write a temporary file in \(folder)") }
    _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
    self.descriptor = descriptor
    self.keepsName = keepsName
    path = String(bytes: template.dropLast().map(UInt8.init(bitPattern:)))
    if !keepsName { unlink(path) }
  }

  deinit {
    close(descriptor)
    if keepsName { unlink(path) }
  }

  package var size: Int {
    var status = stat()
    return fstat(descriptor, &status) == 0 ? Int(status.st_size) : 0
  }

  /// Fewer than `count` only at the file's end.
  package func bytes(at offset: Int, count: Int) throws -> [UInt8] {
    try [UInt8](unsafeUninitializedCapacity: count) { bytes, filled in
      let result = pread(descriptor, bytes.baseAddress, count, off_t(offset))
      guard result >= 0 else { throw Failure.system("cannot read \(path)") }
      filled = result
    }
  }
}
