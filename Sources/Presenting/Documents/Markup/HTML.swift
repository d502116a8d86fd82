import Basics
import HackerNews

/// HTML or XML. Only a literal in the source is markup: every string that is put into one is escaped.
package struct HTML: ExpressibleByStringInterpolation, Sendable {
  package struct StringInterpolation: StringInterpolationProtocol {
    fileprivate var bytes: [UInt8] = []

    package init(literalCapacity: Int, interpolationCount: Int) {
      bytes.reserveCapacity(literalCapacity + 32 * interpolationCount)
    }

    package mutating func appendLiteral(_ literal: StaticString) { literal.withUTF8Buffer { bytes += $0 } }

    /// Safe in an element, and in an attribute between double quotes.
    package mutating func appendInterpolation(_ text: String) {
      Entities.escape(text.withoutControls, into: &bytes)
    }

    /// A coordinate.
    package mutating func appendInterpolation(_ number: Double) { bytes.append(text: number.fixed(1)) }
    package mutating func appendInterpolation(_ number: Int) { bytes.append(text: String(number)) }
    package mutating func appendInterpolation(_ html: HTML?) { bytes += html?.bytes ?? [] }

    package mutating func appendInterpolation(_ parts: [HTML]) {
      for part in parts { bytes += part.bytes }
    }

    package mutating func appendInterpolation(if condition: Bool, _ html: @autoclosure () -> HTML) {
      if condition { bytes += html().bytes }
    }
  }

  package private(set) var bytes: [UInt8]
  package var text: String { String(bytes: bytes) }

  package init(stringLiteral literal: StaticString) { bytes = literal.withUTF8Buffer(Array.init) }
  package init(stringInterpolation: StringInterpolation) { bytes = stringInterpolation.bytes }

  package static func + (first: HTML, second: HTML) -> HTML { "\(first)\(second)" }
  package static func += (html: inout HTML, more: HTML) { html.bytes += more.bytes }
}
