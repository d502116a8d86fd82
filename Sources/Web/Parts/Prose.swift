import Basics
import HackerNews
import SearchText

/// Writes the blocks that our own parser has made of an item's text or an article.
struct Prose {
  private static let deepestQuote = 4

  var highlighter: Highlighter?
  /// Whether a link to an item on the site leads to the archive's copy.
  var keepsLinksLocal = true

  func html(ofMarkup markup: String?) -> HTML { html(of: Markup.blocks(markup ?? "")) }

  func html(of blocks: [Block]) -> HTML {
    var html: HTML = ""
    for block in blocks { html += self.html(of: block) }
    return html
  }

  /// Plain text with the words that were looked for marked.
  func marked(_ text: String) -> HTML {
    guard let ranges = highlighter?.ranges(in: text), !ranges.isEmpty else { return "\(text)" }
    let bytes = Array(text.utf8)
    var html: HTML = ""
    var copied = 0
    for range in ranges {
      html += "\(String(bytes: bytes[copied..<range.lowerBound]))<mark>\(String(bytes: bytes[range]))</mark>"
      copied = range.upperBound
    }
    return "\(html)\(String(bytes: bytes[copied...]))"
  }

  private func html(of block: Block) -> HTML {
    let inline = block.runs.map(html(of:))
    switch block {
    case .code: return #"<pre tabindex="0">\#(inline)</pre>"#
    case .heading(_, let level): return level <= 2 ? "<h2>\(inline)</h2>" : "<h3>\(inline)</h3>"
    case .listItem(_, let marker, let depth):
      return
        #"<p class="entry\#(if: depth > 0, " inner")"><span>\#(marker)</span><span>\#(inline)</span></p>"#
    case .paragraph(_, let quoteDepth):
      let paragraph: HTML = "<p>\(inline)</p>"
      return (0..<min(quoteDepth, Self.deepestQuote)).reduce(paragraph) { inner, _ in
        "<blockquote>\(inner)</blockquote>"
      }
    }
  }

  private func html(of run: Run) -> HTML {
    let text: HTML = run.isItalic ? "<i>\(marked(run.text))</i>" : marked(run.text)
    guard let target = run.link else { return text }
    if keepsLinksLocal, let id = Item.linkedId(in: target) {
      return #"<a href="\#(Address.item(id))">\#(text)</a>"#
    }
    return .outsideLink(text, to: target)
  }
}

extension HTML {
  /// A link if the target is a web page, else just the label.
  static func outsideLink(_ label: HTML, to target: String, attributes: HTML = "") -> HTML {
    WebAddress(target).map { outsideLink(label, to: $0, attributes: attributes) } ?? label
  }

  static func outsideLink(_ label: HTML, to address: WebAddress, attributes: HTML) -> HTML {
    #"<a\#(attributes) href="\#(address.text)" rel="noopener noreferrer">\#(label)</a>"#
  }
}
