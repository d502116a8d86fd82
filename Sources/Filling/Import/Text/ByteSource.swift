import Basics
import CZlib
import Platform

/// A file or standard input as UTF-8, whether it is plain, gzipped or UTF-16.
package final class ByteSource {
  enum Line {
    case text([UInt8])
    case tooLong
  }

  static let tooLarge = "the record is larger than 64 MB"
  private static let blockSize = 1 << 18
  private static let unreadableFormats: [(magic: [UInt8], advice: String)] = [
    (Array("PAR1".utf8), "is Parquet; convert it to CSV first, as docs/import.md shows"),
    ([0x50, 0x4B, 3, 4], "is a zip file or a spreadsheet; unpack it, or save it as CSV"),
    ([0x28, 0xB5, 0x2F, 0xFD], "is compressed with zstd; pipe it in through 'zstd -dc'"),
    ([0xFD, 0x37, 0x7A, 0x58], "is compressed with xz; pipe it in through 'xz -dc'"),
    (Array("BZh9".utf8), "is compressed with bzip2; pipe it in through 'bzip2 -dc'"),
  ]

  package let name: String
  private(set) var isGzipped = false
  /// Lines read so far.
  private(set) var lineNumber = 0
  private let readBlock: () throws -> [UInt8]
  private var buffer: ArraySlice<UInt8> = []
  private let decoder: TextDecoder

  static func name(of path: String) -> String { path == "-" ? "standard input" : path }

  /// "-" is standard input.
  package convenience init(path: String) throws {
    let name = Self.name(of: path)
    guard path == "-" || !Files.isFolder(path) else {
      throw Failure.system("cannot read \(name)", code: EISDIR)
    }
    let descriptor = path == "-" ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0, let handle = gzdopen(descriptor, "rb") else {
      throw Failure.system("cannot read \(name)")
    }
    let file = GzipFile(handle: handle, name: name)
    try self.init(name: name) { try file.read(Self.blockSize) }
    isGzipped = gzdirect(handle) == 0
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
    decoder = TextDecoder(start: start)
    buffer = decoder.decode(start, isLast: false)[...]
  }

  /// The next bytes, without consuming them. A read error is left for whoever gets that far.
  func peek(_ count: Int) -> ArraySlice<UInt8> {
    while buffer.count < count, let block = try? nextBlock(), !block.isEmpty {
      buffer += block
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
      let decoded = decoder.decode(block, isLast: block.isEmpty)
      if block.isEmpty || !decoded.isEmpty { return decoded }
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
