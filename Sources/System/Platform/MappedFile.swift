import Basics

/// A file's bytes, read as they are touched. It is `@unchecked Sendable` because they are never written.
package final class MappedFile: @unchecked Sendable {
  private let bytes: UnsafeRawBufferPointer

  package init(path: String) throws(Failure) {
    let descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
    guard descriptor >= 0 else { throw .system("cannot read \(path)") }
    defer { close(descriptor) }
    let size = max(0, Int(lseek(descriptor, 0, SEEK_END)))
    let start = size == 0 ? nil : mmap(nil, size, PROT_READ, MAP_PRIVATE, descriptor, 0)
    guard start != MAP_FAILED else { throw .system("cannot read \(path)") }
    bytes = UnsafeRawBufferPointer(start: start, count: size)
  }

  /// The bytes stay where they are for as long as this object lives.
  package func withBytes<Result>(_ body: (UnsafeRawBufferPointer) throws -> Result) rethrows -> Result {
    try withExtendedLifetime(self) { try body(bytes) }
  }

  deinit { munmap(UnsafeMutableRawPointer(mutating: bytes.baseAddress), bytes.count) }
}
