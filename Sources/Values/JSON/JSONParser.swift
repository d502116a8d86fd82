import Basics

package struct JSONError: Error, CustomStringConvertible {
  package let description: String
  /// Where the text stops being JSON; nil if it only ends too early, or is too large.
  package var offset: Int?
}

/// One value of a parsed document. Containers are followed by their contents, so nothing recurses.
struct JSONToken {
  var kind: JSONValue.Kind
  var hasEscapes = false
  /// Byte offsets of a scalar's text; a string's leave out its quotes.
  var start: UInt32
  var end: UInt32
  /// The token after this value and all that it contains.
  var next: UInt32
}

/// A JSON parser for input that `JSONDecoder` refuses: any depth, lone surrogates and invalid UTF-8.
struct JSONParser {
  /// Bounds memory on input such as megabytes of "[".
  private static let tokenLimit = 8_000_000

  private let bytes: ByteView
  private var position = 0
  private var tokens: [JSONToken] = []
  private var open: [Int] = []

  static func tokens(of bytes: ByteView) throws(JSONError) -> [JSONToken] {
    guard bytes.count < UInt32.max else { throw JSONError(description: "JSON is too large") }
    var parser = JSONParser(bytes: bytes)
    parser.tokens.reserveCapacity(24 + bytes.count / 64)
    try parser.parse()
    return parser.tokens
  }

  private init(bytes: ByteView) { self.bytes = bytes }

  private mutating func parse() throws(JSONError) {
    repeat {
      guard tokens.count < Self.tokenLimit else { throw JSONError(description: "JSON has too many values") }
      if let container = open.last, tokens[container].kind == .object {
        guard try peek() == "\"" else { throw unexpected() }
        try string()
        guard try peek() == ":" else { throw unexpected() }
        position += 1
      }
      if try value() { try closeContainers() }
    } while !open.isEmpty
    skipSpace()
    guard position == bytes.count else { throw unexpected() }
  }

  /// Reads a scalar or the start of a container. Returns false if the container's first member is next.
  private mutating func value() throws(JSONError) -> Bool {
    let first = try peek()
    switch first {
    case "{", "[":
      open.append(tokens.count)
      add(first == "{" ? .object : .array, from: position)
      position += 1
      return try peek() == first + 2
    case "\"": try string()
    case "t": try literal("true", .true)
    case "f": try literal("false", .false)
    case "n": try literal("null", .null)
    // Python writes this for a missing number.
    case "N": try literal("NaN", .null)
    default:
      let start = position
      guard first.isDigit || first == "-" else { throw unexpected() }
      while position < bytes.count, Self.continuesNumber(bytes[position]) { position += 1 }
      guard bytes[position - 1].isDigit else { throw unexpected() }
      add(.number, from: start)
    }
    return true
  }

  private static func continuesNumber(_ byte: UInt8) -> Bool {
    byte.isDigit || byte == "-" || byte == "." || byte == "+" || byte.lowercased == "e"
  }

  /// Reads on to just after the next comma, or to the end of the outermost container.
  private mutating func closeContainers() throws(JSONError) {
    while let container = open.last {
      let byte = try peek()
      guard byte == "," || byte == (tokens[container].kind == .object ? "}" : "]") else { throw unexpected() }
      position += 1
      if byte == "," { return }
      tokens[container].next = UInt32(tokens.count)
      open.removeLast()
    }
  }

  private mutating func string() throws(JSONError) {
    let start = position + 1
    var end = start
    var hasEscapes = false
    while end < bytes.count, bytes[end] != "\"" {
      if bytes[end] == "\\" {
        hasEscapes = true
        end += 1
      }
      end += 1
    }
    position = min(end, bytes.count)
    guard end < bytes.count else { throw unexpected() }
    add(.string, from: start, hasEscapes: hasEscapes)
    position += 1
  }

  private mutating func literal(_ text: String, _ kind: JSONValue.Kind) throws(JSONError) {
    guard bytes[position...].starts(with: text.utf8) else { throw unexpected() }
    position += text.utf8.count
    add(kind, from: position - text.utf8.count)
  }

  private mutating func add(_ kind: JSONValue.Kind, from start: Int, hasEscapes: Bool = false) {
    let next = UInt32(tokens.count + 1)
    tokens.append(
      JSONToken(kind: kind, hasEscapes: hasEscapes, start: UInt32(start), end: UInt32(position), next: next))
  }

  private mutating func skipSpace() {
    while position < bytes.count, bytes[position].isSpace { position += 1 }
  }

  private mutating func peek() throws(JSONError) -> UInt8 {
    skipSpace()
    guard position < bytes.count else { throw unexpected() }
    return bytes[position]
  }

  private func unexpected() -> JSONError {
    guard position < bytes.count else { return JSONError(description: "JSON is cut short") }
    return JSONError(description: "invalid JSON at byte \(position + 1)", offset: position)
  }
}
