import Basics

/// How much text an element has, in bytes without spaces.
struct Weight {
  /// Outside links.
  var text = 0
  var links = 0
  /// The part of `text` that is in paragraphs of some length, or in code.
  var prose = 0
  /// The most `prose` in any element inside that the page calls its main text.
  var declared = 0
  var hasCode = false
  var hasTitle = false

  var isMostlyLinks: Bool { links > text }
}

/// The weight of each element of a page.
struct Weights {
  private static let paragraphLength = 70

  private var weights: [ObjectIdentifier: Weight] = [:]

  init(_ page: Element) { weigh(page, isInLink: false) }

  subscript(element: Element) -> Weight { weights[ObjectIdentifier(element)] ?? Weight() }

  /// Returns the text that runs on in the line around the element.
  @discardableResult private mutating func weigh(_ element: Element, isInLink: Bool) -> (
    text: Int, links: Int
  ) {
    let isLink = isInLink || (element.name == "a" && element.attributes["href"]?.hasPrefix("#") == false)
    var weight = Weight()
    var line = (text: 0, links: 0)
    for node in element.nodes {
      switch node {
      case .text(let text):
        let length = text.utf8.count { !$0.isSpace }
        if isLink { weight.links += length } else { weight.text += length }
        if isLink { line.links += length } else { line.text += length }
      case .element(let child):
        let inline = weigh(child, isInLink: isLink)
        line = (line.text + inline.text, line.links + inline.links)
        weight.add(self[child])
      }
    }
    if element.name == "pre" {
      (weight.prose, weight.hasCode) = (weight.text, true)
    } else if element.isBlock, line.text >= Self.paragraphLength, 2 * line.text > line.links,
      !element.isHeading
    {
      weight.prose += line.text
    }
    if element.declaresMainText { weight.declared = weight.prose }
    if element.name == "h1" { weight.hasTitle = true }
    weights[ObjectIdentifier(element)] = weight
    return element.isBlock ? (0, 0) : line
  }
}

extension Weight {
  fileprivate mutating func add(_ inner: Weight) {
    text += inner.text
    links += inner.links
    prose += inner.prose
    declared = max(declared, inner.declared)
    hasCode = hasCode || inner.hasCode
    hasTitle = hasTitle || inner.hasTitle
  }
}

extension Element {
  var isHeading: Bool { name.utf8.count == 2 && name.hasPrefix("h") && name != "hr" }

  var declaresMainText: Bool {
    name == "article" || name == "main" || attributes["role"] == "main"
      || attributes["itemprop"] == "articleBody"
  }

  fileprivate var isBlock: Bool {
    BlockWriter.blockNames.contains(name) || ["body", "td", "th", "pre"].contains(name)
  }
}
