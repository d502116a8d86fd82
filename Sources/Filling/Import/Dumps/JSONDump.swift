import Basics
import HackerNews
import JSON

/// Dumps in JSON, of any size and however they are broken.
struct JSONDump {
  private let sink: DumpSink
  /// What a line is called in messages.
  private let unit: String

  init(_ sink: DumpSink, unit: String = "line") {
    self.sink = sink
    self.unit = unit
  }

  /// One value a line. A broken line costs only itself.
  func readLines(_ source: ByteSource, terminator: UInt8) throws {
    while let line = try source.nextLine(terminator: terminator) {
      guard case .text(var bytes) = line else {
        try sink.refuse(ByteSource.tooLarge, at: "\(unit) \(source.lineNumber)")
        continue
      }
      while let last = bytes.last, last.isSpace || last == "," || last == 0x1A { bytes.removeLast() }
      if !bytes.isEmpty { try read(JSONSplitter.Piece(bytes: bytes, line: source.lineNumber, nesting: 0)) }
    }
  }

  /// Arrays and indented objects, a piece at a time, so that a huge one is never held whole.
  func readValues(_ source: ByteSource) throws {
    var splitter = JSONSplitter()
    while let chunk = try source.nextChunk() {
      for byte in chunk { try splitter.add(byte, receive: read) }
    }
    try splitter.finish(receive: read)
  }

  private func read(_ piece: JSONSplitter.Piece) throws {
    switch piece.flaw {
    case .tooLarge: return try sink.refuse(ByteSource.tooLarge, at: "\(unit) \(piece.line)")
    // What a cut leaves open is reported once, by the innermost piece.
    case .cutShort where piece.isShell && sink.faultCount > 0: return
    case .cutShort: return try salvage(piece, "the JSON is cut short", line: piece.line)
    case nil: break
    }
    var lines = LineFinder(bytes: piece.bytes, firstLine: piece.line)
    let value: JSONValue
    do {
      value = try JSONValue(parsing: piece.bytes)
    } catch {
      let line = lines.line(at: error.offset ?? 0)
      return try salvage(piece, line == piece.line ? error.description : "invalid JSON", line: line)
    }
    if sink.hasJudgedFile, let item = Item(plain: value) { return try sink.take(plain: item) }
    var walk = JSONWalk(sink) { [unit] in "\(unit) \(lines.line(at: $0.offset))" }
    try walk.read(value, mustHoldItems: piece.nesting == 0 && !piece.isShell)
  }

  /// Reads the records inside a broken piece. The fault is reported where it is narrowed down to.
  private func salvage(_ piece: JSONSplitter.Piece, _ reason: String, line: Int) throws {
    let faultsBefore = sink.faultCount
    if piece.canBeOpened, piece.bytes.dropFirst().contains(where: { $0 == "{" }) {
      try JSONSplitter.open(piece) { inner in
        if inner.nesting > piece.nesting { try read(inner) }
      }
    }
    if sink.faultCount == faultsBefore { try sink.refuse(reason, at: "\(unit) \(line)") }
  }
}

/// Turns offsets into line numbers, quickly if each is near the one before.
private struct LineFinder {
  private let bytes: [UInt8]
  private var line: Int
  private var offset = 0

  init(bytes: [UInt8], firstLine: Int) { (self.bytes, line) = (bytes, firstLine) }

  mutating func line(at target: Int) -> Int {
    let between = bytes[min(offset, target)..<max(offset, target)].count { $0 == "\n" }
    line += target < offset ? -between : between
    offset = target
    return line
  }
}
