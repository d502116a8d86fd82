import Basics
import HackerNews
import SearchText

/// The marks and rules that output is drawn with.
package struct Glyphs: Equatable, Sendable {
  package static let unicode = Glyphs(
    bookmark: "★", read: "✓", guide: "│", quote: "▌", rule: "─", dot: "·", ellipsis: "…", pointer: "›",
    selection: "┃")
  package static let ascii = Glyphs(
    bookmark: "*", read: "r", guide: "|", quote: ">", rule: "-", dot: "-", ellipsis: "...", pointer: ">",
    selection: ">")

  package let bookmark: String
  package let read: String
  package let guide: String
  package let quote: String
  package let rule: String
  package let dot: String
  package let ellipsis: String
  package let pointer: String
  /// Runs down the side of the selected comment.
  package let selection: String
}

/// The terminal's own colours, which its theme keeps legible. The order is that of their numbers.
package enum Accent: String, CaseIterable, Sendable {
  case none, red, green, yellow, blue, magenta, cyan

  package var number: Int? { self == .none ? nil : Self.allCases.firstIndex(of: self) }
}

/// How values are turned into text.
package struct Theme: Sendable {
  package var calendar: LocalCalendar
  package var glyphs = Glyphs.unicode
  /// Columns to wrap to. Without a width, a row of a list stays on one line, as `grep` needs.
  package var width: Int?
  /// Whether styles can be shown at all.
  package var isStyled = false
  package var accent = Accent.cyan
  package var dimsRead = true
  package var highlighter = Highlighter(Query())

  package init(calendar: LocalCalendar) { self.calendar = calendar }

  package var proseWidth: Int { width ?? 80 }

  package var separator: Line { Line(" \(glyphs.dot) ", .dim) }

  package func joined(_ parts: [Line?]) -> Line {
    Line(Array(parts.compactMap { $0?.spans }.joined(separator: separator.spans)))
  }

  package func highlighted(_ line: Line) -> Line {
    line.adding(.match, over: highlighter.ranges(in: line.text))
  }

  /// A recent moment by its age, an older one by its date.
  package func moment(_ time: Int) -> String {
    (0..<(2 * Day.seconds)).contains(calendar.now - time)
      ? (calendar.now - time).asAge : calendar.dateAndTime(time)
  }

  /// The line as bytes for a terminal or a pipe.
  package func render(_ line: Line) -> String {
    var result = ""
    for span in line.spans {
      let codes = isStyled ? codes(for: span.style) : []
      result +=
        codes.isEmpty
        ? span.text : "\u{1B}[\(codes.map(String.init).joined(separator: ";"))m\(span.text)\u{1B}[0m"
    }
    while result.utf8.last == 32 { result.unicodeScalars.removeLast() }
    return result
  }

  private func codes(for style: Style) -> [Int] {
    let all: [(Style, Int?)] = [
      (.bold, 1), (.dim, 2), (.italic, 3), (.underline, 4), (.reverse, 7),
      (.accent, accent.number.map { 30 + $0 }),
    ]
    return all.compactMap { style.contains($0) ? $1 : nil }
  }
}
