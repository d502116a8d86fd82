import Basics

/// A value in a parsed JSON document. Strings and numbers are decoded only when asked for.
package struct JSONValue: Sendable {
  package enum Kind: UInt8, Sendable {
    case null, `true`, `false`, number, string, array, object
  }

  private let bytes: [UInt8]
  private let tokens: [JSONToken]
  private var index = 0

  package init(parsing bytes: [UInt8]) throws(JSONError) {
    self.bytes = bytes
    tokens = try bytes.withUnsafeBufferPointer { (view) throws(JSONError) in try JSONParser.tokens(of: view) }
  }

  package init(parsing text: String) throws(JSONError) {
    try self.init(parsing: Array(text.utf8))
  }

  package var kind: Kind { tokens[index].kind }

  package var string: String? { kind == .string ? text(at: index) : nil }

  /// A string, or a number or a truth value as it is written.
  package var scalarText: String? { isContainer || kind == .null ? nil : text(at: index) }

  package var isContainer: Bool { kind == .array || kind == .object }

  /// Whether this is `null`, `""`, `[]` or `{}`.
  package var isEmpty: Bool {
    let token = tokens[index]
    return isContainer ? token.next == index + 1 : kind == .null || token.start == token.end
  }

  /// Where the value starts in its document's bytes.
  package var offset: Int { Int(tokens[index].start) }

  /// A whole number, also when written as `12.0` or as a string, as dumps do.
  package var integer: Int? {
    guard kind == .number || kind == .string else { return nil }
    let text = text(at: index)
    return Int(text) ?? Double(text.trimmed).flatMap { Int(exactly: $0) }
  }

  /// A truth value, also when written as a number or a string.
  package var boolean: Bool? {
    switch kind {
    case .true: true
    case .false: false
    case .number, .string: Bool(spelled: text(at: index))
    default: nil
    }
  }

  package var elements: [JSONValue]? {
    guard kind == .array else { return nil }
    var result: [JSONValue] = []
    var child = index + 1
    while child < tokens[index].next {
      result.append(value(at: child))
      child = Int(tokens[child].next)
    }
    return result
  }

  /// Visits an object's members in order, passing over those that are null.
  package func forEachMember(_ visit: (String, JSONValue) -> Void) {
    guard kind == .object else { return }
    var key = index + 1
    while key < tokens[index].next {
      if tokens[key + 1].kind != .null { visit(text(at: key), value(at: key + 1)) }
      key = Int(tokens[key + 1].next)
    }
  }

  /// An object's member; nil if it is missing or null.
  package subscript(name: String) -> JSONValue? {
    var found: JSONValue?
    forEachMember { if $0 == name { found = $1 } }
    return found
  }

  private func value(at index: Int) -> JSONValue {
    var value = self
    value.index = index
    return value
  }

  private func text(at index: Int) -> String {
    let token = tokens[index]
    return bytes.withUnsafeBufferPointer { all in
      let raw = ByteView(rebasing: all[Int(token.start)..<Int(token.end)])
      return token.hasEscapes ? String(bytes: Self.unescaped(raw)) : String(bytes: raw)
    }
  }

  private static func unescaped(_ raw: ByteView) -> [UInt8] {
    func codeUnit(at start: Int) -> UInt32? {
      guard start + 6 <= raw.count, raw[start] == "\\", raw[start + 1] == "u" else { return nil }
      return raw[(start + 2)..<(start + 6)].reduce(0) { sum, byte in
        sum.flatMap { sum in byte.hexValue.map { sum << 4 | $0 } }
      }
    }
    var result: [UInt8] = []
    result.reserveCapacity(raw.count)
    var position = 0
    while let backslash = raw[position...].firstIndex(where: { $0 == "\\" }) {
      result.append(contentsOf: raw[position..<backslash])
      if var unit = codeUnit(at: backslash) {
        position = backslash + 6
        if (0xD800..<0xDC00).contains(unit), let low = codeUnit(at: position), (0xDC00..<0xE000).contains(low)
        {
          unit = 0x10000 + (unit - 0xD800) << 10 + (low - 0xDC00)
          position += 6
        }
        result.append(scalar: Unicode.Scalar(unit) ?? "\u{FFFD}")
        continue
      }
      switch raw[backslash + 1] {
      case "n": result.append(10)
      case "t": result.append(9)
      case "r": result.append(13)
      case "b": result.append(8)
      case "f": result.append(12)
      case let other: result.append(other)
      }
      position = backslash + 2
    }
    result.append(contentsOf: raw[position...])
    return result
  }
}

extension Bool {
  /// A truth value as files and settings spell it.
  package init?(spelled text: String) {
    switch text.trimmed.lowercased() {
    case "1", "1.0", "true", "t", "yes", "y", "on": self = true
    case "0", "0.0", "false", "f", "no", "n", "off": self = false
    default: return nil
    }
  }
}
