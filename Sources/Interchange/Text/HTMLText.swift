import Basics
import HackerNews

/// Text from the site or the user, made to stay text in HTML.
enum HTMLText {
  static func escaped(_ text: String) -> String { Entities.escaped(text.withoutControls) }

  /// A link if the target is a web page, else just the label.
  static func link(_ label: String, to target: String) -> String {
    WebAddress(target).map { "<a href=\"\(escaped($0.text))\">\(escaped(label))</a>" } ?? escaped(label)
  }

  /// Without `linking`, a link is written out, so that a browser does not import it as a bookmark.
  static func text(of blocks: [Block], linking: Bool) -> String {
    blocks.map { block in
      let inline = block.runs.map { run in
        guard let target = run.link else {
          return run.isItalic ? "<i>\(escaped(run.text))</i>" : escaped(run.text)
        }
        return linking
          ? link(run.text, to: target) : escaped(run.text == target ? target : "\(run.text) (\(target))")
      }.joined()
      switch block {
      case .code: return "<pre>\(inline)</pre>"
      case .heading: return "<p><b>\(inline)</b></p>"
      case .listItem(_, let marker, _): return "<p>\(escaped(marker)) \(inline)</p>"
      case .paragraph(_, let quoteDepth):
        return "<p>\(String(repeating: "&gt; ", count: min(quoteDepth, 8)))\(inline)</p>"
      }
    }.joined()
  }
}
