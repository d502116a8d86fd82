import Basics

/// A stretch of prose in one style.
package struct Run: Equatable, Sendable {
  package var text: String
  package var isItalic: Bool
  /// The target, if the run is a link.
  package var link: String?

  package init(_ text: String, isItalic: Bool = false, link: String? = nil) {
    self.text = text
    self.isItalic = isItalic
    self.link = link
  }
}

package enum Block: Equatable, Sendable {
  case paragraph([Run], quoteDepth: Int)
  case code(String)
  /// Only articles have headings and lists. An empty marker continues the item before it.
  case heading([Run], level: Int)
  case listItem([Run], marker: String, depth: Int)

  package var runs: [Run] {
    switch self {
    case .paragraph(let runs, _), .heading(let runs, _), .listItem(let runs, _, _): runs
    case .code(let code): [Run(code)]
    }
  }

  package var plainText: String {
    let text = runs.map(\.text).joined()
    switch self {
    case .listItem(_, let marker, _) where !marker.isEmpty: return marker + " " + text
    case .paragraph(_, let quoteDepth): return String(repeating: "> ", count: quoteDepth) + text
    default: return text
    }
  }
}

/// The HTML of comments, story texts and profiles.
package enum Markup {
  /// The text without markup, with each link's whole target in place of its shortened label.
  package static func plainBytes(_ html: String) -> [UInt8] {
    var result: [UInt8] = []
    result.reserveCapacity(html.utf8.count)
    html.withBytes { bytes in
      var scanner = MarkupScanner(bytes)
      while let piece = scanner.next() {
        switch piece {
        case .text(let text): Entities.decode(text, into: &result)
        case .paragraph, .preformatted: result.append(ascii: "\n")
        case .link(let target, let label):
          if let label = ownWords(label, target: target) { result.append(text: label + " ") }
          result.append(text: target)
        case .italic, .ignored: break
        }
      }
    }
    return result
  }

  /// The text without markup, on one line.
  package static func plainLine(_ html: String) -> String {
    var line = plainBytes(html)
    var length = 0
    for position in line.indices {
      let byte = line[position]
      if byte.isSpace, length == 0 || line[length - 1] == 32 { continue }
      line[length] = byte.isSpace ? 32 : byte
      length += 1
    }
    let kept = line.prefix(length)
    return String(bytes: kept.last == 32 ? kept.dropLast() : kept)
  }

  package static func blocks(_ html: String) -> [Block] {
    var builder = BlockBuilder()
    html.withBytes { bytes in
      var scanner = MarkupScanner(bytes)
      while let piece = scanner.next() { builder.add(piece) }
    }
    builder.endBlock()
    return builder.blocks
  }

  /// The targets of the text's links to web pages, in order, each once.
  package static func links(in blocks: [Block]) -> [String] {
    blocks.flatMap(\.runs).compactMap { $0.link.flatMap { WebAddress($0)?.text } }.uniqued
  }

  /// A link's label, unless it only repeats the target or the start of it.
  fileprivate static func ownWords(_ label: String, target: String) -> String? {
    let start = label.hasSuffix("...") ? label.utf8.dropLast(3) : label.utf8[...]
    return target.utf8.starts(with: start) || WebAddress(label) != nil ? nil : label
  }
}

private struct BlockBuilder {
  var blocks: [Block] = []
  private var runs: [Run] = []
  private var isItalic = false
  private var isCode = false

  mutating func add(_ piece: MarkupScanner.Piece) {
    switch piece {
    case .text(let text):
      runs += Run(Entities.decoded(String(bytes: text)), isItalic: isItalic).splitAtBareLinks()
    case .link(let target, let label):
      if let label = Markup.ownWords(label, target: target) {
        runs.append(Run(label + " ", isItalic: isItalic))
      }
      runs.append(Run(target, isItalic: isItalic, link: target))
    case .italic(let isOn): isItalic = isOn
    case .paragraph where isCode: runs.append(Run("\n\n"))
    case .paragraph:
      endBlock()
      isItalic = false
    case .preformatted(let isOn):
      endBlock()
      isCode = isOn
    case .ignored: break
    }
  }

  mutating func endBlock() {
    defer { runs = [] }
    guard runs.contains(where: { !$0.text.allSatisfy(\.isWhitespace) }) else { return }
    if isCode {
      var lines = runs.map(\.text).joined().lines.drop(while: \.trimmed.isEmpty)
      while lines.last?.trimmed.isEmpty == true { lines.removeLast() }
      blocks.append(.code(lines.joined(separator: "\n")))
      return
    }
    runs = Array(runs.drop { $0.text.allSatisfy(\.isWhitespace) })
    var opening = runs[0].text.drop(while: \.isWhitespace)
    var depth = 0
    // ">=" and ">_<" start a sentence, not a quote.
    while opening.first == ">", !["=", "_", "<"].contains(opening.dropFirst().first) {
      opening = opening.dropFirst().drop(while: \.isWhitespace)
      depth += 1
    }
    runs[0].text = String(opening)
    blocks.append(.paragraph(runs.filter { !$0.text.isEmpty }, quoteDepth: depth))
  }
}
