import Basics
import HackerNews

/// Finds the part of a page that is its text, and cuts navigation, banners and teasers out of it.
struct MainContent {
  /// With this much prose, a page has an article.
  private static let articleLength = 300
  private static let paragraphs: Set = ["p", "pre", "blockquote"]
  /// Elements that are parts of a text, as opposed to parts of a page.
  private static let textParts: Set = [
    "p", "pre", "blockquote", "ul", "ol", "dl", "li", "dt", "dd", "figure", "h1", "h2", "h3", "h4", "h5",
    "h6", "hr", "br", "a", "em", "i", "b", "strong", "code", "sup", "details",
  ]

  private(set) var root: Element
  /// Whether the page itself said that this is its main text.
  private(set) var isDeclared = false
  private let address: WebAddress?
  private var weights: Weights

  /// Changes the tree.
  init(of page: Element, at address: WebAddress?) {
    self.address = address
    root = page
    page.removeAll(where: Furniture.isNeverText)
    weights = Weights(page)
    removeHidden()
    removeFurniture()
    removeTeasers()
    narrowToDeclaredText()
    trimSurroundings()
    removeLinkLists()
  }

  private var total: Weight { weights[root] }

  private mutating func remove(where test: (Element, Weight) -> Bool) {
    root.removeAll { test($0, weights[$0]) }
    weights = Weights(root)
  }

  /// Some forums have all their text in `noscript`, and some pages hide theirs until a script shows it.
  private mutating func removeHidden() {
    let most = max(total.prose - Self.articleLength, Self.articleLength)
    remove { element, weight in
      Furniture.isHidden(element) && weight.prose < most
        && !(weight.hasCode && element.attributes["role"] == "tabpanel")
    }
  }

  /// Whatever it is called, what holds the longest run of paragraphs, or the page's main text, is no furniture.
  private mutating func removeFurniture() {
    let path = pathToLongestRun()
    var protected = Set(path.map(ObjectIdentifier.init))
    // Page builders give each part of a text the same class, such as "widget".
    let furniture = Furniture(ignoring: Set(path.flatMap(\.classes)))
    // Notes and quotations that stand between the paragraphs.
    let asides = path.last?.children.filter {
      $0.name == "aside" && !furniture.isNamed($0) && weights[$0].links * 4 < weights[$0].text
    }
    protected.formUnion((asides ?? []).map(ObjectIdentifier.init))
    let total = total
    remove { element, weight in
      let holdsText = total.prose > 0 ? weight.declared * 5 > total.prose * 2 : weight.text * 2 > total.text
      let wrapsCode =
        weight.hasCode && weight.text < weight.prose + 40 && element.descendants { $0.name == "p" }.isEmpty
      return !holdsText && !wrapsCode && !protected.contains(ObjectIdentifier(element))
        && furniture.includes(element)
    }
  }

  /// Comments and galleries can outweigh the text, but they come in small pieces, and under telling names.
  private func pathToLongestRun() -> [Element] {
    let furniture = Furniture()
    var best: (length: Int, path: [Element]) = (0, [])
    var path: [Element] = []
    func visit(_ element: Element, isSuspect: Bool) {
      let weight = weights[element]
      guard weight.prose > best.length else { return }
      let isSuspect = !weight.hasTitle && (isSuspect || furniture.includes(element))
      let parts = element.children.filter { !Self.paragraphs.contains($0.name) }
      let run = weight.prose - parts.reduce(0) { $0 + weights[$1].prose }
      path.append(element)
      if run / (isSuspect ? 4 : 1) > best.length { best = (run / (isSuspect ? 4 : 1), path) }
      for part in parts { visit(part, isSuspect: isSuspect) }
      path.removeLast()
    }
    visit(root, isSuspect: false)
    return best.path
  }

  /// On a page that has nothing else, they are the text.
  private mutating func removeTeasers() {
    var teasers: [Element] = []
    var unvisited = [root]
    while let parent = unvisited.popLast() {
      let found = Furniture.teasers(in: parent, weights: weights, page: address)
      let isAll = weights[parent].text - found.reduce(0) { $0 + weights[$1].text } < 60 && parent !== root
      teasers += !found.isEmpty && isAll ? [parent] : found
      if found.isEmpty { unvisited += parent.children.filter { weights[$0].links > 0 } }
    }
    guard total.prose - teasers.reduce(0, { $0 + weights[$1].prose }) >= Self.articleLength else { return }
    let unwanted = Set(teasers.map(ObjectIdentifier.init))
    remove { element, _ in unwanted.contains(ObjectIdentifier(element)) }
  }

  private mutating func narrowToDeclaredText() {
    let declared = root.descendants(where: \.declaresMainText).filter {
      weights[$0].prose * 5 >= total.prose * 2 && weights[$0].text * 5 >= total.text
    }
    guard let main = declared.last(where: { weights[$0].prose * 10 >= weights[declared[0]].prose * 7 }) else {
      return
    }
    root = main
    isDeclared = true
  }

  /// Goes down to where the prose is, and on the way drops what stands beside it and does not continue it.
  private mutating func trimSurroundings() {
    var parent = root
    var isPastTitle = !total.hasTitle
    guard total.prose >= Self.articleLength else { return }
    while let main = parent.children.first(where: { weights[$0].prose * 2 > weights[parent].prose }),
      !Self.textParts.contains(main.name)
    {
      var isBefore = true
      parent.nodes.removeAll { node in
        guard case .element(let sibling) = node else { return false }
        isBefore = isBefore && sibling !== main
        isPastTitle = isPastTitle || (isBefore && weights[sibling].hasTitle)
        return sibling !== main && !continues(main, sibling, isLead: isBefore && isPastTitle)
      }
      parent = main
    }
    weights = Weights(root)
  }

  private func continues(_ main: Element, _ sibling: Element, isLead: Bool) -> Bool {
    let weight = weights[sibling]
    if Self.textParts.contains(sibling.name) || weight.hasCode { return true }
    if sibling.classes.contains(where: { $0.hasPrefix("footnote") }) { return true }
    guard !weight.isMostlyLinks else { return false }
    if sibling.name == main.name, sibling.classes.first == main.classes.first {
      if weight.prose > 0 || !main.classes.isEmpty || ["section", "tr"].contains(main.name) { return true }
    }
    if isLead {
      return weight.prose > 0 || sibling.classes.contains { $0.hasSuffix("abstract") }
        || (weight.hasTitle && weight.text < 200)
    }
    return weight.prose * 4 >= weights[main].prose
  }

  /// Lists of links to other sites, lists among the paragraphs, and pages that are much of them links stay.
  private mutating func removeLinkLists() {
    guard total.prose >= Self.articleLength, total.links < total.prose else { return }
    let amongParagraphs = Set(
      (pathToLongestRun().last?.children ?? []).filter { $0.name == "ul" }.map(ObjectIdentifier.init))
    let address = address
    remove { element, weight in
      guard weight.prose == 0, weight.links > 2 * weight.text, !weight.hasTitle else { return false }
      guard ["div", "section", "ul"].contains(element.name),
        !amongParagraphs.contains(ObjectIdentifier(element))
      else { return false }
      let links = element.descendants { $0.name == "a" }
      return links.count { Furniture.leads($0, awayFrom: address) } * 2 > links.count
    }
  }
}

extension Element {
  fileprivate func removeAll(where test: (Element) -> Bool) {
    nodes.removeAll { if case .element(let child) = $0 { test(child) } else { false } }
    // A highlighter's class names, such as "comments", mean something else.
    for child in children where child.name != "pre" { child.removeAll(where: test) }
  }
}
