import Basics

/// An element of a parsed page.
package final class Element {
  package enum Node {
    case text(String)
    case element(Element)
  }

  package let name: String
  /// Where it starts in the page, from 1.
  package internal(set) var line = 0
  package internal(set) var attributes: [String: String] = [:]
  package internal(set) var nodes: [Node] = []

  init(name: String) { self.name = name }

  package var children: [Element] {
    nodes.compactMap { if case .element(let child) = $0 { child } else { nil } }
  }

  package var classes: [Substring] { attributes["class"]?.split(whereSeparator: \.isWhitespace) ?? [] }

  /// All the text inside, as it stands.
  package var text: String {
    var result = ""
    appendText(to: &result)
    return result
  }

  /// The elements inside that pass the test, in the page's order.
  package func descendants(where test: (Element) -> Bool) -> [Element] {
    var found: [Element] = []
    var stack = Array(children.reversed())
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
        // Highlighters make each line of code a `div`.
        if child.name == "div", result.utf8.last != 10 { result += "\n" }
      }
    }
  }
}

extension String {
  /// The text with each run of white space as one space, and none at its ends.
  package var collapsed: String {
    String(bytes: Array(utf8.split(whereSeparator: \.isSpace).joined(separator: [32])))
  }
}
