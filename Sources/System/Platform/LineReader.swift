import Basics

/// Reads lines from a descriptor as they come, and never holds more of one than its limit.
package struct LineReader {
  package enum Line: Equatable {
    /// Without its LF or CRLF.
    case whole([UInt8])
    /// Given as soon as the limit is passed. The next read skips the rest of the line.
    case tooLong(start: [UInt8])

    package var bytes: [UInt8] {
      switch self {
      case .whole(let bytes), .tooLong(let bytes): bytes
      }
    }
  }

  private static let blockSize = 1 << 16

  private let descriptor: Int32
  private let byteLimit: Int
  private var unread: ArraySlice<UInt8> = []
  private var isSkipping = false

  package init(_ descriptor: Int32, byteLimit: Int) {
    self.descriptor = descriptor
    self.byteLimit = byteLimit
  }

  /// Nil at the end of the input.
  package mutating func next() throws(Failure) -> Line? {
    while isSkipping, let piece = try nextPiece() { isSkipping = !piece.endsLine }
    var line: [UInt8] = []
    while let piece = try nextPiece() {
      line += piece.bytes
      let content = line.dropLast(line.last == 13 ? 1 : 0)
      guard content.count <= byteLimit else {
        isSkipping = !piece.endsLine
        return .tooLong(start: Array(line.prefix(byteLimit)))
      }
      if piece.endsLine { return .whole(Array(content)) }
    }
    return line.isEmpty ? nil : .whole(line)
  }

  private mutating func nextPiece() throws(Failure) -> (bytes: ArraySlice<UInt8>, endsLine: Bool)? {
    if unread.isEmpty { unread = try readBlock()[...] }
    guard !unread.isEmpty else { return nil }
    let length = unread.withUnsafeBytes { block in
      block.baseAddress.flatMap { start in memchr(start, 10, block.count).map { UnsafeRawPointer($0) - start }
      }
    }
    let bytes = unread.prefix(length ?? unread.count)
    unread = unread.dropFirst(bytes.count + 1)
    return (bytes, length != nil)
  }

  private func readBlock() throws(Failure) -> [UInt8] {
    while true {
      var result = 0
      let block = [UInt8](unsafeUninitializedCapacity: Self.blockSize) { bytes, count in
        result = read(descriptor, bytes.baseAddress, Self.blockSize)
        count = max(0, result)
      }
      if result >= 0 { return block }
      guard errno == EINTR else { throw Failure.system("cannot read the input") }
    }
  }
}
