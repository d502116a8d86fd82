import Basics
import HackerNews

/// Lays out the text of a comment, a story or a profile.
package struct ProseLayout {
  package let theme: Theme
  package let width: Int
  /// On a screen nothing may run over: links are broken and numbered, and long code lines go on below.
  package var fitsScreen = false

  package init(theme: Theme, width: Int) {
    self.theme = theme
    self.width = width
  }

  package func lines(html: String) -> [Line] { lines(of: Markup.blocks(html), numbersLinks: fitsScreen) }

  package func lines(of blocks: [Block], numbersLinks: Bool) -> [Line] {
    let links = Dictionary(uniqueKeysWithValues: zip(numbersLinks ? Markup.links(in: blocks) : [], 1...))
    var result: [Line] = []
    for (position, block) in blocks.enumerated() {
      if case .listItem(_, let marker, _) = block, case .listItem = blocks[safe: position - 1],
        !marker.isEmpty
      {
        result += lines(of: block, links: links)
      } else {
        result += (position == 0 ? [] : [Line()]) + lines(of: block, links: links)
      }
    }
    return result
  }

  private func lines(of block: Block, links: [String: Int]) -> [Line] {
    if case .code(let code) = block {
      return code.lines.map { theme.highlighted(Line(Self.expandingTabs($0))) }.flatMap(continued)
    }
    var text = theme.highlighted(Line(block.runs.flatMap { spans(of: $0, links: links) }))
    var lead = Line()
    var margin = Line()
    switch block {
    case .paragraph(_, let quoteDepth):
      margin = Line(
        String(repeating: theme.glyphs.quote + " ", count: min(quoteDepth, max(1, width / 8))), .accent)
      lead = margin
    case .heading(_, let level):
      text = Line(String(repeating: "#", count: level.clamped(to: 1...6)) + " ", .accent) + text.adding(.bold)
    case .listItem(_, let marker, let depth):
      lead = Line(.spaces(2 * min(depth, width / 8)) + (marker.isEmpty ? "  " : marker + " "), .accent)
      margin = Line(.spaces(lead.width))
    case .code:
      break
    }
    return text.wrapped(to: width - margin.width, keepsLinksWhole: !fitsScreen).enumerated().map {
      ($0 == 0 ? lead : margin) + $1
    }
  }

  private func spans(of run: Run, links: [String: Int]) -> [Span] {
    if let link = run.link {
      let number = Span(
        WebAddress(link).flatMap { links[$0.text] }.map { "[\($0)]" } ?? "", [.bold, .accent])
      return run.text == link ? [number, Span(run.text, .underline)] : [Span(run.text, .underline), number]
    }
    guard run.isItalic, !theme.isStyled, let words = run.text.trimmed.nonEmpty else {
      return [Span(run.text, run.isItalic ? .italic : [])]
    }
    // Without styles, italics go back to the asterisks that they were typed with.
    return [
      Span(
        (run.text.first?.isWhitespace == true ? " *" : "*") + words
          + (run.text.last?.isWhitespace == true ? "* " : "*"))
    ]
  }

  private func continued(_ line: Line) -> [Line] {
    guard fitsScreen, line.width > width, width > 4 else { return [line] }
    var lines: [Line] = []
    var rest = line.split(at: 20 * width).head
    while rest.width > width {
      let (head, tail) = rest.split(at: width - 1)
      lines.append(head.padded(to: width - 1) + Line("\\", .dim))
      rest = tail
    }
    return lines + [rest] + (line.width > 20 * width ? continued(line.split(at: 20 * width).tail) : [])
  }

  private static func expandingTabs(_ line: String) -> String {
    let pieces = line.split(separator: "\t", omittingEmptySubsequences: false)
    var column = 0
    return pieces.enumerated().map { position, piece in
      let gap = position == 0 ? 0 : 4 - column % 4
      column += gap + piece.count
      return .spaces(gap) + piece
    }.joined()
  }
}
