import Basics

/// Cuts a stream of JSON into pieces that can be parsed: its outermost objects, and its outermost arrays' elements.
///
/// A piece that grows large is opened. The arrays and objects in it are cut up in the same way, and what is left is
/// its shell. So memory stays bounded, however deep in a huge document the records are.
struct JSONSplitter {
  struct Piece {
    enum Flaw {
      case tooLarge, cutShort
    }

    let bytes: [UInt8]
    let line: Int
    /// How many opened pieces it is in.
    let nesting: Int
    /// Whether each array and object in it has been replaced by `null`.
    var isShell = false
    var flaw: Flaw?

    var canBeOpened: Bool { nesting < JSONSplitter.nestingLimit && !isShell }
  }

  typealias Receiver = (Piece) throws -> Void

  /// The largest threads on the site are a third of this.
  private static let largeSize = 16 << 20
  private static let nestingLimit = 3

  private let nesting: Int
  private var line: Int
  private var startLine: Int
  private var value: [UInt8] = []
  private var length = 0
  private var depth = 0
  private var isInArray = false
  private var isInValue = false
  private var isInString = false
  private var isEscaped = false
  /// One, while the value is open.
  private var inner: [JSONSplitter] = []

  init(line: Int = 1, nesting: Int = 0) {
    (self.line, self.startLine, self.nesting) = (line, line, nesting)
  }

  /// Opens a piece that could not be parsed, to get at the records in it that can.
  static func open(_ piece: Piece, receive: Receiver) throws {
    var splitter = JSONSplitter(line: piece.line, nesting: piece.nesting)
    splitter.inner = [JSONSplitter(nesting: piece.nesting + 1)]
    for byte in piece.bytes { try splitter.add(byte, receive: receive) }
    try splitter.finish(receive: receive)
  }

  mutating func add(_ byte: UInt8, receive: Receiver) throws {
    if byte == "\n" {
      line += 1
      // No string spans lines, so a lost quote does not swallow the rest of the file.
      isInString = false
    }
    guard isInValue || begin(with: byte) else { return }
    if depth == 0, !isInString, byte == "," || byte == "]" {
      isInArray = byte == ","
      return try end(receive: receive)
    }
    let outerDepth = depth
    follow(byte)
    if inner.isEmpty || max(depth, outerDepth) <= 1 {
      keep(byte)
    } else {
      if outerDepth == 1 {
        for byte in "null".utf8 { keep(byte) }
        inner[0] = JSONSplitter(line: line, nesting: nesting + 1)
      }
      try inner[0].add(byte, receive: receive)
    }
    if depth <= 0, depth < outerDepth {
      try end(receive: receive)
    } else if length == Self.largeSize, depth > 0, inner.isEmpty, nesting < Self.nestingLimit {
      try openValue(receive: receive)
    }
  }

  func finish(receive: Receiver) throws {
    if isInValue { try inner.first?.finish(receive: receive) }
    guard isInValue || isInArray else { return }
    try receive(
      Piece(
        bytes: isInValue ? value : [], line: startLine, nesting: nesting, isShell: !inner.isEmpty,
        flaw: .cutShort))
  }

  private mutating func begin(with byte: UInt8) -> Bool {
    if byte == (isInArray ? "]" : "[") {
      isInArray.toggle()
      startLine = line
      return false
    }
    guard byte == "{" || (isInArray && !byte.isSpace && byte != ",") else { return false }
    (length, depth, startLine, isInValue) = (0, 0, line, true)
    return true
  }

  private mutating func follow(_ byte: UInt8) {
    if isEscaped {
      isEscaped = false
    } else if byte == "\"" {
      isInString.toggle()
    } else if isInString {
      isEscaped = byte == "\\"
    } else if byte == "{" || byte == "[" {
      depth += 1
    } else if byte == "}" || byte == "]" {
      depth -= 1
    }
  }

  private mutating func keep(_ byte: UInt8) {
    length += 1
    if length > recordSizeLimit { value = [] } else { value.append(byte) }
  }

  private mutating func openValue(receive: Receiver) throws {
    let bytes = value
    (value, length, depth, line, isInString, isEscaped) = ([], 0, 0, startLine, false, false)
    inner = [JSONSplitter(nesting: nesting + 1)]
    for byte in bytes { try add(byte, receive: receive) }
  }

  private mutating func end(receive: Receiver) throws {
    let piece = Piece(
      bytes: value, line: startLine, nesting: nesting, isShell: !inner.isEmpty,
      flaw: length > recordSizeLimit ? .tooLarge : nil)
    (value, inner, isInValue) = ([], [], false)
    try receive(piece)
  }
}
