import Basics
import HackerNews

/// Lays out the text of a comment, a story or a profile.
package struct Prose {
  package let theme: Theme
  package let width: Int
  /// On a screen nothing may run over: links are broken and numbered, and long code lines go on below.
  package var fitsScreen = false

  package init(theme: Theme, width: Int) {
    self.theme = theme
    self.width = width
  }

  package func lines(html: String) -> [Line] {
    let blocks = Markup.blocks(html)
    let links = fitsScreen ? Markup.links(in: blocks) : []
    return Array(blocks.map { lines(of: $0, links: links) }.joined(separator: [Line()]))
  }

  private func lines(of block: Block, links: [String]) -> [Line] {
    switch block {
    case .code(let code):
      return code.lines.map { theme.highlighted(Line(Self.expandingTabs($0))) }.flatMap(continued)
    case .paragraph(let runs, let quoteDepth):
      let bar = Line(
        String(repeating: theme.glyphs.quote + " ", count: min(quoteDepth, max(1, width / 8))), .accent)
      let margin = quoteDepth == 0 ? Line() : bar
      let text = theme.highlighted(Line(runs.flatMap { spans(of: $0, links: links) }))
      return text.wrapped(to: width - margin.width, keepsLinksWhole: !fitsScreen).map { margin + $0 }
    }
  }

  private func spans(of run: Run, links: [String]) -> [Span] {
    if let link = run.link {
      let number = WebAddress(link).flatMap { links.firstIndex(of: $0.text) }.map { "[\($0 + 1)]" }
      return [Span(number ?? "", [.bold, .accent]), Span(run.text, .underline)]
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
