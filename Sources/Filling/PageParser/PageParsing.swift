import Basics
import CPageParser
import Platform

extension Element {
  /// Real pages stay far below this, and code that walks the tree may recurse.
  private static let depthLimit = 256
  private static let tooDeep = Failure("the page is nested too deeply")

  /// The `html` element of a page. Any number of threads may parse at once.
  package static func parse(_ html: String) throws(Failure) -> Element {
    // The parser's time grows with the square of the depth, so that is looked at first.
    guard html.withBytes(roughDepth) <= 4 * depthLimit else { throw tooDeep }
    // Web pages are smaller than 5 MB. Only a file of bookmarks needs more than the first share.
    let length = html.utf8.count
    let shares = max(1, (length + 4_999_999) / 5_000_000)
    let limits = hn_page_limits(
      depth: Int32(depthLimit), seconds: UInt32(5 * shares), bytes: shares * (400 << 20))
    var pipe: Int32 = -1
    let child = hn_page_parse(html, length, limits, &pipe)
    guard child > 0 else { throw Failure.system("cannot start the HTML parser") }
    return try tree(from: Subprocess.output(of: child, on: pipe))
  }

  private static func tree(from records: [UInt8]) throws(Failure) -> Element {
    let document = Element(name: "")
    var path = [document]
    var attributeName = ""
    for record in records.split(separator: 0) {
      guard let kind = record.first, let element = path.last else { break }
      let text = String(bytes: record.dropFirst())
      switch hn_record(UInt32(kind)) {
      case HN_OPEN:
        let child = Element(name: text)
        element.nodes.append(.element(child))
        path.append(child)
      case HN_LINE: element.line = Int(text) ?? 0
      case HN_ATTRIBUTE_NAME: attributeName = text
      case HN_ATTRIBUTE_VALUE: element.attributes[attributeName] = element.attributes[attributeName] ?? text
      case HN_TEXT: element.nodes.append(.text(text))
      case HN_CLOSE: path.removeLast()
      case HN_TOO_DEEP: throw tooDeep
      case HN_END: if let root = document.children.first { return root }
      default: break
      }
    }
    throw Failure("the page is too complex to parse")
  }

  /// The most tags that are open at once, of those that nest when they are never closed.
  private static func roughDepth(of html: ByteView) -> Int {
    let nesting: Set = [
      "div", "span", "section", "article", "blockquote", "ul", "ol", "dl", "table", "b", "i", "em", "strong",
      "font", "center", "main",
    ]
    var open: [String: Int] = [:]
    var depth = 0
    var deepest = 0
    var isInScript = false
    for position in html.indices where html[position] == "<" {
      let isClosing = position + 1 < html.count && html[position + 1] == "/"
      let name = String(
        bytes: html[(position + (isClosing ? 2 : 1))...].prefix(12).prefix(while: \.isAlphanumeric).map(
          \.lowercased))
      if name == "script" { isInScript = !isClosing }
      guard !isInScript, nesting.contains(name), !isClosing || open[name, default: 0] > 0 else { continue }
      open[name, default: 0] += isClosing ? -1 : 1
      depth += isClosing ? -1 : 1
      deepest = max(deepest, depth)
    }
    return deepest
  }
}
