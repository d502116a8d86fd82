import Basics
import Platform

/// A file or standard input as UTF-8, whether it is plain, gzipped or UTF-16.
package final class ByteSource {
  enum Line {
    case text([UInt8])
    case tooLong
  }

  static let tooLarge = "the record is larger than 64 MB"

  package let name: String
  /// Lines read so far.
  private(set) var lineNumber: Int
  private let file: RawFile
  private var buffer: ArraySlice<UInt8> = []
  private let decoder: TextDecoder

  /// "-" is standard input.
  package convenience init(path: String) throws { try self.init(RawFile(path: path)) }

  package convenience init(name: String, bytes: [UInt8]) throws {
    var blocks = bytes.chunks(of: RawFile.blockSize)[...]
    try self.init(RawFile(name: name) { Array(blocks.popFirst() ?? []) })
  }

  init(_ file: RawFile, linesBefore: Int = 0) throws {
    switch file.kind {
    case .parquet: throw Failure("\(file.name) is Parquet, which only 'hnarchive import' reads")
    case .packed:
      throw Failure("\(file.name) is a packed file or a spreadsheet; unpack it, or save it as CSV")
    case .text, .sqlite: break
    }
    self.file = file
    name = file.name
    lineNumber = linesBefore
    let start = try file.nextBlock()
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
      let block = try file.nextBlock()
      let decoded = decoder.decode(block, isLast: block.isEmpty)
      if block.isEmpty || !decoded.isEmpty { return decoded }
    }
  }
}
