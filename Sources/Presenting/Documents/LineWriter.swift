import HackerNews
import Platform

/// A format that is lines of text.
protocol DocumentStyle {
  func opening(title: String) -> [String]
  func heading(_ text: String) -> [String]
  func text(_ blocks: [Block]) -> [String]
  /// What goes before and after the rows of a list.
  var listFrame: (opening: [String], closing: [String]) { get }
  func lines(of row: DocumentRow) -> [String]
  func lines(ofThread rows: [Discussion.Row], story: Item?) -> [String]
  func lines(of chapter: EnclosedChapter) -> [String]
  var closing: [String] { get }
}

final class LineWriter: DocumentWriter {
  private let style: any DocumentStyle
  private let output: () -> Output
  private var isInList = false

  init(_ style: any DocumentStyle, output: @escaping () -> Output) {
    self.style = style
    self.output = output
  }

  func begin(title: String) throws { try write(style.opening(title: title)) }
  func heading(_ text: String) throws { try write(style.heading(text)) }
  func text(_ blocks: [Block]) throws { try write(style.text(blocks)) }
  func add(_ row: DocumentRow) throws { try write(style.lines(of: row), isRow: true) }
  func add(_ chapter: EnclosedChapter) throws { try write(style.lines(of: chapter)) }
  func finish() throws { try write(style.closing) }

  func add(thread rows: [Discussion.Row], of story: Item?) throws {
    try write(style.lines(ofThread: rows, story: story))
  }

  private func write(_ lines: [String], isRow: Bool = false) throws {
    let frame = isRow == isInList ? [] : isRow ? style.listFrame.opening : style.listFrame.closing
    isInList = isRow
    let output = output()
    for line in frame + lines { try output.line(line) }
  }
}
