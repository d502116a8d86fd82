import Basics
import HackerNews
import Platform

extension Article {
  /// A text shorter than this, on a page that asks for money or a login, is only a teaser.
  private static let teaserLength = 1200
  private static let paywallPhrases = [
    "subscribe to continue", "subscribe to read", "subscribe now to", "to continue reading",
    "to keep reading", "sign in to read", "log in to read",
    "sign in to continue", "for subscribers", "subscribers only", "subscriber-only", "paid subscribers",
    "already a subscriber", "member-only", "to unlock this",
  ]
  private static let scriptPhrases = [
    "enable javascript", "javascript is required", "javascript is disabled", "requires javascript",
    "enable js", "checking your browser",
  ]

  /// Makes what it can of a page's bytes. `url` is where they came from.
  package init(id: Int, page bytes: [UInt8], contentType: String?, url: String, fetched: Int) {
    self.init(id: id, status: .saved, fetched: fetched, url: url)
    let type = contentType?.prefix { $0 != ";" }.trimmed.lowercased().nonEmpty
    if type == "application/pdf" || bytes.starts(with: "%PDF-".utf8) {
      self = Article(id: id, pdfAt: url, fetched: fetched)
    } else if type == "text/plain" || type == "text/markdown" {
      let text = Charset.decode(bytes, contentType: contentType)
      if text.trimmed.isEmpty {
        give(.failed, "the page has no text")
      } else {
        blocks = [.code(text.lines.joined(separator: "\n"))]
      }
    } else if let type, type != "text/html", type != "application/xhtml+xml" {
      give(.failed, "it is \(type.prefix(60)), not a page")
    } else {
      do { try extract(from: Charset.decode(bytes, contentType: contentType)) } catch {
        give(.failed, error.description)
      }
    }
  }

  package init(id: Int, pdfAt url: String, fetched: Int) {
    self.init(id: id, status: .pdf, fetched: fetched, url: url)
    reason = "it is a PDF"
  }

  /// Records why there is no text.
  package mutating func give(_ status: Status, _ reason: String) {
    self.status = status
    self.reason = reason
    blocks = []
  }

  private mutating func extract(from html: String) throws(Failure) {
    let page = try Element.parse(html)
    let heads = page.descendants { ["title", "meta", "base", "link", "h1"].contains($0.name) }
    let address = WebAddress(url)
    let base =
      heads.first { $0.name == "base" }?.attributes["href"].flatMap { address?.resolving($0) } ?? address
    let names = [
      heads.first { $0.attributes["property"] == "og:title" }?.attributes["content"],
      heads.first { $0.name == "title" }?.text, heads.first { $0.name == "h1" }?.text,
    ]
    title = names.lazy.compactMap { $0?.collapsed.nonEmpty }.first
    let wording = page.text.collapsed.utf8.map(\.lowercased)
    func says(_ phrases: [String]) -> Bool { phrases.contains { wording.contains(bytes: Array($0.utf8)) } }

    // A page can be served from elsewhere than where its own links say that it lives.
    let canonical = heads.first {
      $0.attributes["rel"] == "canonical" || $0.attributes["property"] == "og:url"
    }
    let home = (canonical?.attributes["href"] ?? canonical?.attributes["content"]).flatMap(WebAddress.init)
    let content = MainContent(of: page, at: home ?? address)
    blocks = BlockWriter.blocks(of: content.root, base: base)
    if !content.isDeclared { trimNavigation() }
    // What such a heading was above has gone.
    while blocks.count > 1, case .heading = blocks.last { blocks.removeLast() }
    if case .heading = blocks.first, let heading = blocks.first?.plainText, blocks.count > 1,
      title?.cut(at: heading) != nil, title != heading
    {
      // The page's title often has the site's name too.
      title = heading
    }
    let length = blocks.reduce(0) { $0 + $1.plainText.utf8.count }
    let markup =
      length < Self.teaserLength ? html.utf8.filter { !$0.isSpace && $0 != "\"" }.map(\.lowercased) : []
    if length < Self.teaserLength,
      says(Self.paywallPhrases) || markup.contains(bytes: Array("isaccessibleforfree:false".utf8))
    {
      give(.paywall, "it is behind a paywall")
    } else if length < 300, says(Self.scriptPhrases) {
      give(.failed, "the page needs JavaScript")
    } else if length == 0 {
      give(.failed, "the page has no text")
    }
  }

  /// Drops rows of links before and after the text, which is how older pages mark no navigation as such.
  private mutating func trimNavigation() {
    func linkShare(_ block: Block) -> Int {
      let letters = block.runs.map {
        (count: $0.text.utf8.count { $0.isAlphanumeric || $0 >= 0x80 }, isLink: $0.link != nil)
      }
      return 100 * letters.reduce(0) { $0 + ($1.isLink ? $1.count : 0) }
        / max(1, letters.reduce(0) { $0 + $1.count })
    }
    func isProse(_ block: Block) -> Bool {
      if case .code = block { return true }
      return block.plainText.utf8.count >= 80 && linkShare(block) < 50
    }
    let firstHeading = blocks.firstIndex { if case .heading = $0 { true } else { false } }
    guard let firstProse = blocks.firstIndex(where: isProse), let last = blocks.lastIndex(where: isProse)
    else { return }
    let text = min(firstProse, firstHeading ?? .max)...last
    blocks = blocks.enumerated().filter { text.contains($0) || linkShare($1) < 60 }.map(\.element)
  }
}
