import Basics
import CZlib
import Platform

/// The bytes of a file, of standard input or of an entry in a packed file, a block at a time.
final class RawFile {
  enum Kind {
    case text, sqlite, parquet, packed
  }

  static let blockSize = 1 << 18
  private static let magics: [(offset: Int, bytes: [UInt8], kind: Kind)] = [
    (0, Array("SQLite format 3\0".utf8), .sqlite), (0, Array("PAR1".utf8), .parquet),
    (0, [0x1F, 0x8B], .packed), (0, [0x50, 0x4B, 3, 4], .packed), (0, [0x28, 0xB5, 0x2F, 0xFD], .packed),
    // pzstd begins with a frame of its own.
    (0, [0x50, 0x2A, 0x4D, 0x18], .packed), (0, [0xFD, 0x37, 0x7A, 0x58], .packed),
    // bzip2's first block, and tar in its two spellings.
    (4, Array("1AY&SY".utf8), .packed), (257, Array("ustar\0".utf8), .packed),
    (257, Array("ustar  \0".utf8), .packed),
  ]

  let name: String
  let kind: Kind
  /// Set if these very bytes can be opened there.
  private(set) var plainPath: String?
  private var firstBlock: [UInt8]?
  private let readBlock: () throws -> [UInt8]

  static func name(of path: String) -> String { path == "-" ? "standard input" : path }

  /// "-" is standard input. A gzipped file is unpacked.
  convenience init(path: String) throws {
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
    if path != "-", Files.isRegularFile(path), gzdirect(handle) == 1 { plainPath = path }
  }

  convenience init(name: String, file: ScratchFile) throws {
    var offset = 0
    try self.init(name: name) {
      defer { offset += Self.blockSize }
      return try file.bytes(at: offset, count: Self.blockSize)
    }
  }

  /// `readBlock` gives no bytes at the end.
  init(name: String, readBlock: @escaping () throws -> [UInt8]) throws {
    let start = try readBlock()
    self.name = name
    self.readBlock = readBlock
    firstBlock = start
    kind = Self.magics.first { start.dropFirst($0.offset).starts(with: $0.bytes) }?.kind ?? .text
  }

  /// Empty at the end.
  func nextBlock() throws -> [UInt8] { try firstBlock.take() ?? readBlock() }

  /// For a library that has to seek, which it cannot in a pipe or a packed file.
  func withPlainPath<Result>(_ body: (String) throws -> Result) throws -> Result {
    if let plainPath { return try body(plainPath) }
    let copy = try ScratchFile(keepsName: true)
    defer { for suffix in ["-wal", "-shm"] { unlink(copy.path + suffix) } }
    let output = Output(descriptor: copy.descriptor, name: copy.path)
    while case let block = try nextBlock(), !block.isEmpty { try output.write(block) }
    try output.flush()
    return try withExtendedLifetime(copy) { try body(copy.path) }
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
