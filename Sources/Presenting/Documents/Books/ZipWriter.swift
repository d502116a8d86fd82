import Basics
import CZlib
import Platform

/// Writes a zip file from front to back. libarchive gives every entry extra fields, which an EPUB's first must not have.
struct ZipWriter {
  /// The first day that the format has, in its own notation: 1980-01-01.
  private static let date = 0x21
  private static let version = 20

  private let output: Output
  private var directory: [UInt8] = []
  private var entryCount = 0
  private var offset = 0

  init(_ output: Output) { self.output = output }

  /// `name` is ASCII.
  mutating func add(_ name: String, _ bytes: [UInt8], isPacked: Bool = true) throws {
    let stored = try isPacked ? Self.deflated(bytes) : bytes
    let checksum = Int(crc32(0, bytes, uInt(bytes.count)))
    let description =
      Self.shorts(Self.version, 0, isPacked ? Int(Z_DEFLATED) : 0, 0, Self.date)
      + Self.longs(checksum, stored.count, bytes.count) + Self.shorts(name.utf8.count, 0)
    let header = Self.longs(0x0403_4b50) + description + name.utf8
    directory += Self.longs(0x0201_4b50) + Self.shorts(Self.version) + description
    directory += Self.shorts(0, 0, 0) + Self.longs(0, offset) + name.utf8
    entryCount += 1
    offset += header.count + stored.count
    guard entryCount < UInt16.max, offset < UInt32.max else {
      throw Failure("the book would be larger than a zip file can be; ask for fewer stories or comments")
    }
    try output.write(header + stored)
  }

  func finish() throws {
    let counts = Self.shorts(0, 0, entryCount, entryCount) + Self.longs(directory.count, offset)
    try output.write(directory + Self.longs(0x0605_4b50) + counts + Self.shorts(0))
  }

  private static func deflated(_ bytes: [UInt8]) throws -> [UInt8] {
    var count = compressBound(uLong(bytes.count))
    var packed = [UInt8](repeating: 0, count: Int(count))
    guard compress2(&packed, &count, bytes, uLong(bytes.count), Z_BEST_SPEED) == Z_OK else {
      throw Failure("zlib cannot pack the book")
    }
    // zlib's own header and checksum are no part of a zip entry.
    return Array(packed[2..<Int(count) - 4])
  }

  private static func shorts(_ numbers: Int...) -> [UInt8] { littleEndian(numbers, width: 2) }
  private static func longs(_ numbers: Int...) -> [UInt8] { littleEndian(numbers, width: 4) }

  private static func littleEndian(_ numbers: [Int], width: Int) -> [UInt8] {
    numbers.flatMap { number in (0..<width).map { UInt8(truncatingIfNeeded: number >> (8 * $0)) } }
  }
}
