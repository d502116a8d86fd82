import Basics
internal import CArchive

/// Reads zip, tar, zstd, xz and bzip2 through libarchive, as a stream. No entry is ever written under its name.
final class Unpacker {
  struct Entry {
    /// Nil for the one stream of a file that is only compressed.
    let path: String?
    /// Good until the next entry is asked for.
    let file: RawFile
  }

  private let packed: RawFile
  private let block = UnsafeMutableBufferPointer<UInt8>.allocate(capacity: RawFile.blockSize)
  private var handle: OpaquePointer?
  private var readError: (any Error)?
  private var hasFailed = false

  init(_ packed: RawFile) throws {
    self.packed = packed
    handle = hn_unpacker_open(
      { context, block in
        context.map { Unmanaged<Unpacker>.fromOpaque($0).takeUnretainedValue().lend(to: block) } ?? -1
      }, Unmanaged.passUnretained(self).toOpaque())
    guard handle != nil else {
      throw Failure("libarchive is needed to unpack \(packed.name); install libarchive13")
    }
  }

  deinit {
    if let handle { hn_unpacker_close(handle) }
    block.deallocate()
  }

  /// Nil at the end, and after a failure.
  func nextEntry() throws -> Entry? {
    while !hasFailed {
      var name: UnsafePointer<CChar>?
      switch hn_unpacker_next(handle, &name) {
      case HN_ENTRY_END: return nil
      case HN_ENTRY_OTHER: continue
      case HN_ENTRY_STREAM:
        return Entry(path: nil, file: try RawFile(name: packed.name, readBlock: readEntry))
      case HN_ENTRY_FILE:
        let path = name.map { String(cString: $0) } ?? "an unnamed file"
        return Entry(path: path, file: try RawFile(name: "\(path) in \(packed.name)", readBlock: readEntry))
      default: throw failure()
      }
    }
    return nil
  }

  private func readEntry() throws -> [UInt8] {
    if hasFailed { throw failure() }
    return try [UInt8](unsafeUninitializedCapacity: RawFile.blockSize) { bytes, count in
      let result = hn_unpacker_read(handle, bytes.baseAddress, RawFile.blockSize)
      guard result >= 0 else { throw failure() }
      count = result
    }
  }

  private func lend(to pointer: UnsafeMutablePointer<UnsafeRawPointer?>?) -> Int {
    do {
      pointer?.pointee = UnsafeRawPointer(block.baseAddress)
      return block.update(fromContentsOf: try packed.nextBlock())
    } catch {
      readError = error
      return -1
    }
  }

  private func failure() -> any Error {
    hasFailed = true
    let cause = hn_unpacker_error(handle).map { String(cString: $0).trimmed } ?? "it is cut short or damaged"
    return readError ?? Failure("cannot unpack \(packed.name): \(cause)")
  }
}

package var canUnpackFiles: Bool { hn_unpacker_library_is_there() }
