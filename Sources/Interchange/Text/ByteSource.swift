import Basics
import CZlib
import Platform

/// A file or standard input as UTF-8, whether it is plain, gzipped or UTF-16.
package final class ByteSource {
  enum Line {
    case text([UInt8])
    case tooLong
  }

  private static let blockSize = 1 << 18
  private static let unreadableFormats: [(magic: [UInt8], advice: String)] = [
    (Array("PAR1".utf8), "is Parquet; convert it to JSON Lines first, as docs/import.md shows"),
    ([0x50, 0x4B, 3, 4], "is a zip file or a spreadsheet; unpack it, or save it as CSV"),
    ([0x28, 0xB5, 0x2F, 0xFD], "is compressed with zstd; pipe it in through 'zstd -dc'"),
    ([0xFD, 0x37, 0x7A, 0x58], "is compressed with xz; pipe it in through 'xz -dc'"),
    (Array("BZh9".utf8), "is compressed with bzip2; pipe it in through 'bzip2 -dc'"),
  ]

  package let name: String
  /// Lines read so far.
  private(set) var lineNumber = 0
  private let readBlock: () throws -> [UInt8]
  private var buffer: ArraySlice<UInt8> = []
  private var utf16: UTF16Stream?

  /// "-" is standard input.
  package convenience init(path: String) throws {
    let name = path == "-" ? "standard input" : path
    guard path == "-" || !Files.isFolder(path) else {
      throw Failure.system("cannot read \(name)", code: EISDIR)
    }
    let descriptor = path == "-" ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0, let handle = gzdopen(descriptor, "rb") else {
      throw Failure.system("cannot read \(name)")
    }
    let file = GzipFile(handle: handle, name: name)
    try self.init(name: name) { try file.read(Self.blockSize) }
  }

  package convenience init(name: String, bytes: [UInt8]) throws {
    var blocks = bytes.chunks(of: Self.blockSize)[...]
    try self.init(name: name) { Array(blocks.popFirst() ?? []) }
  }

  private init(name: String, readBlock: @escaping () throws -> [UInt8]) throws {
    self.name = name
    self.readBlock = readBlock
    let start = try readBlock()
    if let format = Self.unreadableFormats.first(where: { start.starts(with: $0.magic) }) {
      throw Failure("\(name) \(format.advice)")
    }
    utf16 = UTF16Stream(detectingFrom: start)
    buffer = (utf16?.decode(start) ?? start)[...]
    if buffer.starts(with: [0xEF, 0xBB, 0xBF]) { buffer.removeFirst(3) }
  }

  /// The next bytes, without consuming them. A read error is left for whoever gets that far.
  func peek(_ count: Int) -> ArraySlice<UInt8> {
    while buffer.count < count, let block = try? nextBlock(), !block.isEmpty {
      buffer = (Array(buffer) + block)[...]
    }
    return buffer.prefix(count)
  }

  /// The next stretch of bytes; nil at the end.
  func nextChunk() throws -> ArraySlice<UInt8>? {
    if buffer.isEmpty { buffer = try nextBlock()[...] }
    defer { buffer = [] }
    return buffer.isEmpty ? nil : buffer
  }

  /// The next line, without its `terminator`; nil at the end.
  func nextLine(terminator: UInt8 = 10) throws -> Line? {
    var line: [UInt8] = []
    var length = 0
    while true {
      if buffer.isEmpty { buffer = try nextBlock()[...] }
      let found = buffer.withUnsafeBufferPointer { bytes in
        bytes.baseAddress.flatMap { start in
          memchr(start, Int32(terminator), bytes.count).map { UnsafeRawPointer($0) - UnsafeRawPointer(start) }
        }
      }
      let piece = buffer.prefix(found ?? buffer.count)
      length += piece.count
      if length <= recordSizeLimit { line += piece } else { line = [] }
      guard found != nil || buffer.isEmpty else {
        buffer = []
        continue
      }
      guard found != nil || length > 0 else { return nil }
      buffer = buffer.dropFirst(piece.count + 1)
      lineNumber += 1
      return length > recordSizeLimit ? .tooLong : .text(line)
    }
  }

  /// All that is left, for small files.
  package func readAll(limit: Int = 4 * recordSizeLimit) throws -> [UInt8] {
    var bytes: [UInt8] = []
    while let chunk = try nextChunk() {
      guard bytes.count + chunk.count <= limit else {
        throw Failure("\(name) is larger than \(limit.asSize)")
      }
      bytes += chunk
    }
    return bytes
  }

  private func nextBlock() throws -> [UInt8] {
    while true {
      let block = try readBlock()
      guard !block.isEmpty, let decoded = utf16?.decode(block) else { return block }
      if !decoded.isEmpty { return decoded }
    }
  }
}

/// zlib passes a file that is not gzipped through as it is.
private final class GzipFile {
  private let handle: gzFile
  private let name: String

  init(handle: gzFile, name: String) {
    self.handle = handle
    self.name = name
    gzbuffer(handle, 1 << 17)
  }

  deinit { gzclose(handle) }

  func read(_ limit: Int) throws -> [UInt8] {
    let block = [UInt8](unsafeUninitializedCapacity: limit) { bytes, count in
      count = max(0, Int(gzread(handle, bytes.baseAddress, UInt32(limit))))
    }
    var code = Z_OK
    gzerror(handle, &code)
    guard block.isEmpty, code != Z_OK else { return block }
    if code == Z_ERRNO { throw Failure.system("cannot read \(name)") }
    throw Failure("\(name): the gzip data is \(code == Z_BUF_ERROR ? "cut short" : "damaged")")
  }
}

/// Turns UTF-16 into UTF-8, a block at a time.
private struct UTF16Stream {
  private let isLittleEndian: Bool
  private var carried: [UInt8] = []

  /// Goes by the byte order mark, or by the NULs in the first two characters.
  init?(detectingFrom start: [UInt8]) {
    let zeros = start.prefix(4).map { $0 == 0 }
    isLittleEndian = start.starts(with: [0xFF, 0xFE]) || zeros == [false, true, false, true]
    guard isLittleEndian || start.starts(with: [0xFE, 0xFF]) || zeros == [true, false, true, false] else {
      return nil
    }
  }

  mutating func decode(_ block: [UInt8]) -> [UInt8] {
    let bytes = carried + block
    var units = (0..<(bytes.count / 2)).map { index in
      UInt16(bytes[2 * index + (isLittleEndian ? 1 : 0)]) << 8
        | UInt16(bytes[2 * index + (isLittleEndian ? 0 : 1)])
    }
    if let last = units.last, UTF16.isLeadSurrogate(last) { units.removeLast() }
    carried = Array(bytes[(2 * units.count)...])
    return Array(String(decoding: units, as: UTF16.self).utf8)
  }
}

extension String {
  /// Windows-1252's characters from 0x80 to 0x9F; the rest of it is Latin-1.
  private static let windowsCharacters = Array(
    "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ".unicodeScalars)

  /// Text from a file: UTF-8 if it is valid, else the code page that spreadsheets save in.
  package init(fileBytes bytes: [UInt8]) {
    if let valid = String(validating: bytes, as: UTF8.self) {
      self = valid
    } else {
      self.init(
        UnicodeScalarView(bytes.map { Self.windowsCharacters[safe: Int($0) - 0x80] ?? Unicode.Scalar($0) }))
    }
  }
}
