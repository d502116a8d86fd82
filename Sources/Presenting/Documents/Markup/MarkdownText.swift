import Basics
import HackerNews

/// Text from the site or the user, made to stay text in CommonMark.
enum MarkdownText {
  /// One line, with everything that could be markup escaped, also in note apps, which have $x$, %%x%% and ==x==.
  static func escaped(_ text: String) -> String {
    var result = String.UnicodeScalarView()
    for scalar in text.withoutControls.unicodeScalars {
      let isDoubled = (scalar == "%" || scalar == "=") && result.last == scalar
      if isDoubled || "\\`*_[]<>&|~#$".unicodeScalars.contains(scalar) { result.append("\\") }
      result.append(scalar.properties.isWhitespace ? " " : scalar)
    }
    return String(result)
  }

  /// Escaped text that can also stand at the start of a line, where "-", "=" and "1." have meanings.
  static func startingLine(_ markdown: String) -> String {
    let line = markdown.trimmed
    let digits = String(bytes: line.utf8.prefix(while: \.isDigit))
    guard let next = line.utf8.dropFirst(digits.count).first,
      (digits.isEmpty ? "-+=" : ".)").utf8.contains(next)
    else { return line }
    return digits + "\\" + String(bytes: line.utf8.dropFirst(digits.count))
  }

  /// A link if the target is a web page, else just the label.
  static func link(_ label: String, to target: String) -> String {
    guard let address = WebAddress(target) else { return escaped(label) }
    let destination = address.text.percentEncoded(keeping: ":/?#@!$&'*+,;=%")
    // A parameter such as "&copy;" would be read as an entity.
    let safe =
      destination.contains(";")
      ? destination.split(separator: "&", omittingEmptySubsequences: false).joined(separator: "&amp;")
      : destination
    return "[\(escaped(label))](\(safe))"
  }

  /// The site's HTML as lines of Markdown.
  static func lines(html: String) -> [String] { lines(of: Markup.blocks(html)) }

  static func lines(of blocks: [Block]) -> [String] { Array(blocks.map(lines(of:)).joined(separator: [""])) }

  /// The lines inside `depth` levels of quotation.
  static func quoted(_ lines: [String], depth: Int = 1) -> [String] {
    let margin = String(repeating: "> ", count: min(depth, 8))
    return lines.map { $0.isEmpty ? margin.trimmed : margin + $0 }
  }

  private static func lines(of block: Block) -> [String] {
    switch block {
    case .code(let code):
      let longestRun = code.utf8.split { $0 != "`" }.map(\.count).max() ?? 0
      let fence = String(repeating: "`", count: max(3, longestRun + 1))
      return [fence] + code.lines.map(\.withoutControls) + [fence]
    case .paragraph(let runs, let quoteDepth):
      return quoted([startingLine(inline(runs))], depth: quoteDepth)
    case .heading(let runs, let level):
      return [String(repeating: "#", count: level.clamped(to: 1...6)) + " " + inline(runs).trimmed]
    case .listItem(let runs, let marker, let depth):
      // Four spaces would start a code block, so deeper lists are flattened.
      return [(depth > 0 ? "   " : "") + (marker.isEmpty ? "  " : marker + " ") + startingLine(inline(runs))]
    }
  }

  private static func inline(_ runs: [Run]) -> String {
    var text = ""
    for run in runs {
      if let target = run.link {
        // "!" before a link would make it an image.
        if text.utf8.last == UInt8(ascii: "!") { text += " " }
        text += link(run.text, to: target)
      } else if run.isItalic {
        text += emphasized(run.text)
      } else {
        text += escaped(run.text)
      }
    }
    return text
  }

  /// The asterisks go around the letters, as beside punctuation they may count as text.
  private static func emphasized(_ text: String) -> String {
    let isWordy = { (character: Character) in character.isLetter || character.isNumber }
    guard let first = text.firstIndex(where: isWordy), let last = text.lastIndex(where: isWordy) else {
      return escaped(text)
    }
    let parts = [text[..<first], text[first...last], text[last...].dropFirst()]
    return parts.map { escaped(String($0)) }.joined(separator: "*")
  }
}
