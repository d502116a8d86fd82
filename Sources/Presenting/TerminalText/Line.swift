import Basics
import Platform

package struct Style: OptionSet, Hashable, Sendable {
  package let rawValue: UInt8
  package init(rawValue: UInt8) { self.rawValue = rawValue }

  package static let bold = Style(rawValue: 1)
  package static let dim = Style(rawValue: 2)
  package static let italic = Style(rawValue: 4)
  package static let underline = Style(rawValue: 8)
  package static let accent = Style(rawValue: 16)
  package static let reverse = Style(rawValue: 32)
  /// Words that a search found: told by weight and underline, not by colour alone.
  package static let match: Style = [.bold, .underline, .accent]
}

/// Text in one style. There is no way to make one that holds a control character.
package struct Span: Equatable, Sendable {
  package let text: String
  package var style: Style

  package init(_ text: String, _ style: Style = []) {
    self.text = text.printable
    self.style = style
  }
}

/// One line of styled text.
package struct Line: Equatable, Sendable {
  package var spans: [Span]

  package init(_ spans: [Span] = []) { self.spans = spans.filter { !$0.text.isEmpty } }

  package init(_ text: String, _ style: Style = []) { self.init([Span(text, style)]) }

  package var text: String { spans.map(\.text).joined() }
  package var width: Int { spans.reduce(0) { $0 + $1.text.displayWidth } }

  package var hasMatch: Bool { spans.contains { $0.style.isSuperset(of: .match) } }

  package static func + (left: Line, right: Line) -> Line { Line(left.spans + right.spans) }
  package static func += (left: inout Line, right: Line) { left.spans += right.spans }

  package func adding(_ style: Style) -> Line {
    Line(spans.map { Span($0.text, $0.style.union(style)) })
  }

  /// The line with `style` added over ranges of its UTF-8, which are in order and apart.
  package func adding(_ style: Style, over ranges: [Range<Int>]) -> Line {
    guard !ranges.isEmpty else { return self }
    var result: [Span] = []
    var offset = 0
    var ahead = ranges[...]
    for span in spans {
      let bytes = Array(span.text.utf8)
      var done = 0
      ahead = ahead.drop { $0.upperBound <= offset }
      for range in ahead.prefix(while: { $0.lowerBound < offset + bytes.count }) {
        let start = max(done, range.lowerBound - offset)
        let end = min(bytes.count, range.upperBound - offset)
        result.append(Span(String(bytes: bytes[done..<start]), span.style))
        result.append(Span(String(bytes: bytes[start..<end]), span.style.subtracting(.dim).union(style)))
        done = end
      }
      result.append(Span(String(bytes: bytes[done...]), span.style))
      offset += bytes.count
    }
    return Line(result)
  }

  /// The longest start that fits in `width`, and the rest. Characters are never split.
  package func split(at width: Int) -> (head: Line, tail: Line) {
    var room = width
    for (position, span) in spans.enumerated() {
      for index in span.text.indices {
        room -= span.text[index].displayWidth
        guard room < 0 else { continue }
        return (
          Line(spans[..<position] + [Span(String(span.text[..<index]), span.style)]),
          Line([Span(String(span.text[index...]), span.style)] + spans[(position + 1)...])
        )
      }
    }
    return (self, Line())
  }

  package func truncated(to width: Int, ellipsis: String) -> Line {
    guard self.width > width else { return self }
    guard width > ellipsis.count else { return split(at: width).head }
    return split(at: width - ellipsis.count).head + Line(ellipsis, .dim)
  }

  package func padded(to width: Int) -> Line { self + Line(String.spaces(width - self.width)) }
}

extension String {
  package static func spaces(_ count: Int) -> String { String(repeating: " ", count: Swift.max(0, count)) }

  package func rightAligned(in width: Int) -> String { .spaces(width - displayWidth) + self }

  /// The text with nothing in it that a terminal would act on. Line breaks and tabs become spaces, other
  /// control characters a visible mark, and direction overrides are dropped.
  package var printable: String {
    guard utf8.contains(where: { $0 < 0x20 || $0 == 0x7F || $0 == 0xC2 || $0 == 0xE2 }) else { return self }
    guard unicodeScalars.contains(where: { $0.printable != $0 }) else { return self }
    return String(UnicodeScalarView(unicodeScalars.compactMap(\.printable)))
  }
}

extension Unicode.Scalar {
  fileprivate var printable: Unicode.Scalar? {
    switch value {
    case 9...13, 0x85, 0x2028, 0x2029: " "
    case 0..<0x20, 0x7F...0x9F: "\u{FFFD}"
    default: isDirectionOverride ? nil : self
    }
  }
}
