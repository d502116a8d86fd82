import Basics
import Platform

extension Line {
  /// The line broken at spaces to fit `width`. A word that is too long is broken too, except that with
  /// `keepsLinksWhole` a link runs over, so that it can still be copied and clicked.
  package func wrapped(to width: Int, keepsLinksWhole: Bool = true) -> [Line] {
    let width = max(2, width)
    var lines: [Line] = []
    var current = LineBuilder()
    for (word, spaceStyle) in words {
      let wordWidth = word.width
      let isLink = keepsLinksWhole && wordWidth > width && word.text.cut(at: "://") != nil
      // Scripts without spaces make long words, which fill the line that they start on.
      let isBroken = wordWidth > width && !isLink
      if current.width > 0, current.width + 1 + (isBroken ? min(10, width) : wordWidth) > width {
        lines.append(current.finish())
      }
      if current.width > 0 { current.add(" ", spaceStyle, width: 1) }
      for span in word.spans {
        guard isBroken else {
          current.add(span.text, span.style, width: span.text.displayWidth)
          continue
        }
        for character in span.text {
          if current.width > 0, current.width + character.displayWidth > width {
            lines.append(current.finish())
          }
          current.add(String(character), span.style, width: character.displayWidth)
        }
      }
    }
    let last = current.finish()
    return last.spans.isEmpty && !lines.isEmpty ? lines : lines + [last]
  }

  /// The line after `lead`, with the lines that follow indented to match.
  package func hanging(from lead: Line, width: Int?) -> [Line] {
    guard let width else { return [lead + self] }
    let indent = Line(.spaces(lead.width))
    return wrapped(to: max(10, width - lead.width)).enumerated().map { ($0 == 0 ? lead : indent) + $1 }
  }

  /// Each word, with the style of the space before it.
  private var words: [(word: Line, spaceStyle: Style)] {
    var result: [(word: Line, spaceStyle: Style)] = []
    var spaceStyle: Style? = []
    for span in spans {
      for (position, piece) in span.text.utf8.split(separator: 32, omittingEmptySubsequences: false)
        .enumerated()
      {
        if position > 0 { spaceStyle = span.style }
        guard !piece.isEmpty else { continue }
        if let style = spaceStyle { result.append((Line(), style)) }
        result[result.count - 1].word.spans.append(Span(String(bytes: piece), span.style))
        spaceStyle = nil
      }
    }
    return result
  }
}

/// Gathers pieces into as few spans as their styles allow.
private struct LineBuilder {
  private(set) var width = 0
  private var spans: [Span] = []
  private var text = ""
  private var style: Style = []

  mutating func add(_ piece: String, _ pieceStyle: Style, width pieceWidth: Int) {
    if pieceStyle != style {
      spans.append(Span(text, style))
      text = ""
      style = pieceStyle
    }
    text += piece
    width += pieceWidth
  }

  mutating func finish() -> Line {
    defer { self = LineBuilder() }
    return Line(spans + [Span(text, style)])
  }
}
