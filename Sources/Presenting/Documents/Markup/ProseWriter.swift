import Basics
import HackerNews
import SearchText

/// Writes the blocks that our own parser has made of an item's text or an article.
package struct ProseWriter {
  package enum Medium {
    /// A link to an item on the site leads to the archive's copy.
    case page
    case feed
    /// It may be read in mail, with no style sheet.
    case document
    /// Like a document. Links are written out, so that a browser does not import them as bookmarks.
    case bookmarks
    /// A page of its own, with our style sheet.
    case book
    case epub
  }

  private static let deepestQuote = (nested: 4, marked: 8)

  package var highlighter: Highlighter?
  private let medium: Medium
  private var isPlain: Bool { medium == .document || medium == .bookmarks }
  private var isBook: Bool { medium == .book || medium == .epub }

  package init(for medium: Medium = .page) { self.medium = medium }

  package func html(ofMarkup markup: String?) -> HTML { html(of: Markup.blocks(markup ?? "")) }

  package func html(of blocks: [Block]) -> HTML {
    var html: HTML = ""
    for block in blocks { html += self.html(of: block) }
    return html
  }

  /// Plain text with the words that were looked for marked.
  package func marked(_ text: String) -> HTML {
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

  /// For a document. What cannot be a link is just the label.
  func link(_ label: String, to target: String) -> HTML {
    let address = WebAddress(target).flatMap { medium == .epub ? $0.strictText : $0.text }
    return address.map { #"<a href="\#($0)">\#(label)</a>"# } ?? "\(label)"
  }

  private func html(of block: Block) -> HTML {
    let inline = block.runs.map(html(of:))
    switch block {
    case .code where isPlain || isBook: return "<pre>\(inline)</pre>"
    case .heading where isPlain: return "<p><b>\(inline)</b></p>"
    case .listItem(_, let marker, _) where isPlain || isBook: return "<p>\(marker) \(inline)</p>"
    case .paragraph(_, let quoteDepth) where isPlain:
      return "<p>\(String(repeating: "> ", count: min(quoteDepth, Self.deepestQuote.marked)))\(inline)</p>"
    case .heading(_, let level) where isBook:
      return level <= 4 ? "<h4>\(inline)</h4>" : "<h5>\(inline)</h5>"
    case .code: return #"<pre tabindex="0">\#(inline)</pre>"#
    case .heading(_, let level): return level <= 2 ? "<h2>\(inline)</h2>" : "<h3>\(inline)</h3>"
    case .listItem(_, let marker, let depth):
      return
        #"<p class="entry\#(if: depth > 0, " inner")"><span>\#(marker)</span><span>\#(inline)</span></p>"#
    case .paragraph(_, let quoteDepth):
      let paragraph: HTML = "<p>\(inline)</p>"
      return (0..<min(quoteDepth, Self.deepestQuote.nested)).reduce(paragraph) { inner, _ in
        "<blockquote>\(inner)</blockquote>"
      }
    }
  }

  private func html(of run: Run) -> HTML {
    let text: HTML = run.isItalic ? "<i>\(marked(run.text))</i>" : marked(run.text)
    guard let target = run.link else { return text }
    switch medium {
    case .document, .book, .epub: return link(run.text, to: target)
    case .bookmarks: return run.text == target ? "\(target)" : "\(run.text) (\(target))"
    case .page, .feed:
      guard medium == .page, let id = Item.linkedId(in: target) else { return .outsideLink(text, to: target) }
      return #"<a href="/item?id=\#(id)">\#(text)</a>"#
    }
  }
}

extension HTML {
  /// A link if the target is a web page, else just the label.
  package static func outsideLink(_ label: HTML, to target: String, attributes: HTML = "") -> HTML {
    WebAddress(target).map { outsideLink(label, to: $0, attributes: attributes) } ?? label
  }

  package static func outsideLink(_ label: HTML, to address: WebAddress, attributes: HTML) -> HTML {
    #"<a\#(attributes) href="\#(address.text)" rel="noopener noreferrer">\#(label)</a>"#
  }
}
