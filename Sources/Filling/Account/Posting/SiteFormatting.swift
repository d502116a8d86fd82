import Basics
import HackerNews

/// The site's rules for what a member types, as far as its help page gives them.
enum SiteFormatting {
  static func html(of text: String) -> String {
    var html = ""
    var lines = text.lines[...]
    while let first = lines.first {
      let isCode = first.hasPrefix("  ") && !first.trimmed.isEmpty
      let block = lines.prefix { isCode ? $0.hasPrefix("  ") || $0.isEmpty : !$0.trimmed.isEmpty }
      lines = lines.dropFirst(max(1, block.count))
      let code = Entities.escaped(block.joined(separator: "\n"))
      html += isCode ? "<pre>\(code)</pre>" : "<p>" + inline(block.map(\.trimmed).joined(separator: " "))
    }
    return html
  }

  private static func inline(_ paragraph: String) -> String {
    let words = paragraph.split(separator: " ").map { word in
      word.removingPrefix("<").flatMap { $0.cut(at: ">") }.flatMap { WebAddress($0) == nil ? nil : $0 + $1 }
        ?? String(word)
    }
    var rest = words.joined(separator: " ")[...]
    var html = ""
    var isItalic = false
    while let character = rest.popFirst() {
      if character == "h", case let word = "h" + rest.prefix(while: { $0 != " " }),
        WebAddress(String(word)) != nil
      {
        // A star inside a link is part of it.
        let link = isItalic ? word.removingSuffix("*") ?? String(word) : String(word)
        html += Entities.escaped(link)
        rest = rest.dropFirst(link.count - 1)
      } else if character == "\\" || character == "*", rest.first == "*" {
        html.append(rest.removeFirst())
      } else if character == "*", isItalic || (rest.first?.isWhitespace == false && rest.contains("*")) {
        html += isItalic ? "</i>" : "<i>"
        isItalic.toggle()
      } else {
        html += Entities.escaped(String(character))
      }
    }
    return html
  }
}
