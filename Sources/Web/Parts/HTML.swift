import Basics

/// HTML or XML. Only a literal in the source is markup: every string that is put into one is escaped.
struct HTML: ExpressibleByStringInterpolation, Sendable {
  struct StringInterpolation: StringInterpolationProtocol {
    fileprivate var bytes: [UInt8] = []

    init(literalCapacity: Int, interpolationCount: Int) {
      bytes.reserveCapacity(literalCapacity + 32 * interpolationCount)
    }

    mutating func appendLiteral(_ literal: StaticString) { literal.withUTF8Buffer { bytes += $0 } }

    /// Safe in an element, and in an attribute between double quotes.
    mutating func appendInterpolation(_ text: String) {
      text.withoutControls.withBytes { text in
        var copied = 0
        for position in text.indices {
          guard let reference = Self.reference(for: text[position]) else { continue }
          bytes += ByteView(rebasing: text[copied..<position])
          appendLiteral(reference)
          copied = position + 1
        }
        bytes += ByteView(rebasing: text[copied...])
      }
    }

    mutating func appendInterpolation(_ number: Int) { bytes.append(text: String(number)) }
    mutating func appendInterpolation(_ address: Address) { appendInterpolation(address.description) }
    mutating func appendInterpolation(_ html: HTML?) { bytes += html?.bytes ?? [] }

    mutating func appendInterpolation(_ parts: [HTML]) {
      for part in parts { bytes += part.bytes }
    }

    mutating func appendInterpolation(if condition: Bool, _ html: @autoclosure () -> HTML) {
      if condition { bytes += html().bytes }
    }

    private static func reference(for byte: UInt8) -> StaticString? {
      switch byte {
      case UInt8(ascii: "&"): "&amp;"
      case UInt8(ascii: "<"): "&lt;"
      case UInt8(ascii: ">"): "&gt;"
      case UInt8(ascii: "\""): "&quot;"
      default: nil
      }
    }
  }

  private(set) var bytes: [UInt8]

  init(stringLiteral literal: StaticString) { bytes = literal.withUTF8Buffer(Array.init) }
  init(stringInterpolation: StringInterpolation) { bytes = stringInterpolation.bytes }

  /// For markup from another of our own writers, which has escaped its text.
  init(escapedElsewhere markup: String) { bytes = Array(markup.utf8) }

  static func += (html: inout HTML, more: HTML) { html.bytes += more.bytes }
}
