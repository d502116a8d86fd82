import Basics
import HackerNews

/// Turns elements into blocks of text.
struct BlockWriter {
  private struct Context {
    var isItalic = false
    var link: String?
    var quoteDepth = 0
    var listDepth = 0
    var heading: Int?
  }

  static let blockNames: Set = [
    "p", "div", "section", "article", "main", "header", "footer", "aside", "figure", "figcaption", "table",
    "caption", "tr", "dl", "dt", "dd", "hr", "br", "address", "details", "summary", "center", "form",
    "fieldset", "blockquote", "ul", "ol", "li", "h1", "h2", "h3", "h4", "h5", "h6",
  ]

  private let base: WebAddress?
  private var blocks: [Block] = []
  private var runs: [Run] = []
  /// The marker of a list item whose first text is still to come.
  private var marker: String?

  static func blocks(of root: Element, base: WebAddress?) -> [Block] {
    var writer = BlockWriter(base: base)
    writer.write(root, in: Context())
    writer.endBlock(in: Context())
    return writer.blocks
  }

  private init(base: WebAddress?) { self.base = base }

  private mutating func write(_ element: Element, in outer: Context, marker itemMarker: String = "-") {
    let name = element.name
    if name == "pre" {
      endBlock(in: outer)
      var lines = element.text.lines.drop(while: \.trimmed.isEmpty)
      while lines.last?.trimmed.isEmpty == true { lines.removeLast() }
      if !lines.isEmpty { blocks.append(.code(lines.joined(separator: "\n"))) }
      return
    }
    let isBlock = Self.blockNames.contains(name)
    if isBlock { endBlock(in: outer) }
    var inner = outer
    switch name {
    case "i", "em": inner.isItalic = true
    case "a":
      inner.link = element.attributes["href"].flatMap { $0.hasPrefix("#") ? nil : base?.resolving($0)?.text }
    case "blockquote": inner.quoteDepth += 1
    case "li": (inner.listDepth, marker) = (outer.listDepth + 1, itemMarker)
    case "h1", "h2", "h3", "h4", "h5", "h6": inner.heading = Int(name.dropFirst())
    case "sup" where element.children.isEmpty && element.text.wholeNumber != nil: add("^", in: outer)
    case "td", "th": if !runs.isEmpty { add(" | ", in: outer) }
    default: break
    }
    var number = element.attributes["start"].flatMap { Int32($0) }.map(Int.init) ?? 1
    for node in element.nodes {
      switch node {
      case .text(let text): add(text, in: inner)
      case .element(let child):
        write(child, in: inner, marker: name == "ol" ? "\(number)." : "-")
        if child.name == "li" { number += 1 }
      }
    }
    if isBlock { endBlock(in: inner) }
    if name == "li" { marker = nil }
  }

  private mutating func add(_ raw: String, in context: Context) {
    let words = raw.collapsed
    let follows = runs.last.map { $0.text.utf8.last != 32 } ?? false
    // Space at a link's edges stays outside it.
    if raw.utf8.first?.isSpace == true, follows { append(Run(" ")) }
    guard !words.isEmpty else { return }
    append(Run(words, isItalic: context.isItalic, link: context.link))
    if raw.utf8.last?.isSpace == true { append(Run(" ")) }
  }

  private mutating func append(_ run: Run) {
    let isAlike = { (other: Run) in other.isItalic == run.isItalic && other.link == run.link }
    if runs.count >= 2, runs[runs.count - 1] == Run(" "), isAlike(runs[runs.count - 2]) {
      runs.removeLast()
      runs[runs.count - 1].text += " " + run.text
    } else if runs.last.map(isAlike) == true {
      runs[runs.count - 1].text += run.text
    } else {
      runs.append(run)
    }
  }

  private mutating func endBlock(in context: Context) {
    defer { runs = [] }
    while let last = runs.last,
      last.text.utf8.last == 32 || last.text.utf8.last == UInt8(ascii: "|") && last.text.hasSuffix(" |")
    {
      runs[runs.count - 1].text.unicodeScalars.removeLast()
      if runs[runs.count - 1].text.isEmpty { runs.removeLast() }
    }
    guard runs.contains(where: { !$0.text.allSatisfy { $0.isWhitespace || $0 == "|" } }) else { return }
    if let level = context.heading {
      blocks.append(.heading(runs.map { Run($0.text, isItalic: $0.isItalic) }, level: level))
    } else if context.listDepth > 0 {
      blocks.append(.listItem(runs, marker: marker ?? "", depth: context.listDepth - 1))
    } else {
      blocks.append(.paragraph(runs, quoteDepth: context.quoteDepth))
    }
    marker = nil
  }
}
