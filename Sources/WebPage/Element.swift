import Basics
import CGumbo
import Synchronization

/// An element of a parsed page.
final class Element {
  enum Node {
    case text(String)
    case element(Element)
  }

  /// Real pages stay far below this, and code that walks the tree may recurse.
  private static let depthLimit = 256
  private static let parseSeconds = 5.0
  private static let parseBytes = 400 << 20
  private static let tooDeep = Failure("the page is nested too deeply")
  private static let parsing = Mutex(())

  let name: String
  let attributes: [String: String]
  var nodes: [Node] = []

  /// The `html` element of a page.
  static func parse(_ html: String) throws(Failure) -> Element {
    // The parser's time grows with the square of the depth, so that is looked at first.
    guard html.withBytes(roughDepth) <= 4 * depthLimit else { throw tooDeep }
    let result: Result<Element, Failure> = parsing.withLock { _ in
      html.withCString { start in
        guard let page = hn_page_parse(start, html.utf8.count, parseSeconds, parseBytes) else {
          return .failure(Failure("the page is too complex to parse"))
        }
        defer { hn_page_free(page) }
        return Element(hn_page_root(page).pointee.v.element, depth: 0).map(Result.success)
          ?? .failure(tooDeep)
      }
    }
    return try result.get()
  }

  private init?(_ source: GumboElement, depth: Int) {
    guard depth < Self.depthLimit else { return nil }
    func entries<Entry>(_ vector: GumboVector, as type: Entry.Type) -> [Entry] {
      UnsafeBufferPointer(start: vector.data, count: Int(vector.length)).compactMap { $0?.load(as: type) }
    }
    let written = UnsafeRawBufferPointer(start: source.original_tag.data, count: source.original_tag.length)
    name =
      source.tag == GUMBO_TAG_UNKNOWN
      ? String(bytes: written.dropFirst().prefix { $0.isAlphanumeric || $0 == "-" }.map(\.lowercased))
      : String(cString: gumbo_normalized_tagname(source.tag))
    attributes = Dictionary(
      entries(source.attributes, as: GumboAttribute.self).map {
        (String(cString: $0.name), String(cString: $0.value))
      }
    ) { first, _ in first }
    for node in entries(source.children, as: GumboNode.self) {
      if node.type == GUMBO_NODE_ELEMENT {
        guard let child = Element(node.v.element, depth: depth + 1) else { return nil }
        nodes.append(.element(child))
      } else if [GUMBO_NODE_TEXT, GUMBO_NODE_WHITESPACE, GUMBO_NODE_CDATA].contains(node.type) {
        nodes.append(.text(String(cString: node.v.text.text)))
      }
    }
  }

  var children: [Element] { nodes.compactMap { if case .element(let child) = $0 { child } else { nil } } }

  var classes: [Substring] { attributes["class"]?.split(whereSeparator: \.isWhitespace) ?? [] }

  /// All the text inside, as it stands.
  var text: String {
    var result = ""
    appendText(to: &result)
    return result
  }

  /// The elements inside that pass the test, in the page's order.
  func descendants(where test: (Element) -> Bool) -> [Element] {
    var (found, stack) = ([Element](), Array(children.reversed()))
    while let element = stack.popLast() {
      if test(element) { found.append(element) }
      stack += element.children.reversed()
    }
    return found
  }

  private func appendText(to result: inout String) {
    for node in nodes {
      switch node {
      case .text(let text): result += text
      case .element(let child) where child.name == "br": result += "\n"
      case .element(let child):
        if child.name != "script", child.name != "style" { child.appendText(to: &result) }
      }
    }
  }

  /// The most tags that are open at once, of those that nest when they are never closed.
  private static func roughDepth(of html: ByteView) -> Int {
    let nesting: Set = [
      "div", "span", "section", "article", "blockquote", "ul", "ol", "dl", "table", "b", "i", "em", "strong",
      "font", "center", "main",
    ]
    var (open, depth, deepest) = ([String: Int](), 0, 0)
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

extension String {
  /// The text with each run of white space as one space, and none at its ends.
  var collapsed: String {
    String(bytes: Array(utf8.split(whereSeparator: \.isSpace).joined(separator: [32])))
  }
}
