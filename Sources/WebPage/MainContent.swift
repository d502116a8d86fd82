import Basics

/// Finds the part of a page that is its text, and cuts navigation and banners out of it.
struct MainContent {
  private static let neverText: Set = [
    "head", "script", "style", "noscript", "svg", "canvas", "iframe", "object", "video", "audio", "button",
    "select", "textarea", "dialog", "nav", "annotation",
  ]
  private static let usuallyFurniture: Set = ["header", "footer", "aside", "form", "menu"]
  private static let furnitureRoles: Set = [
    "navigation", "banner", "contentinfo", "complementary", "search", "dialog", "alertdialog", "menu",
    "menubar",
  ]
  private static let furnitureWords: Set = [
    "nav", "navbar", "navigation", "navheader", "navfooter", "menu", "sidebar", "sphinxsidebar", "footer",
    "masthead", "breadcrumb", "breadcrumbs", "cookie",
    "cookies", "consent", "banner", "share", "sharing", "social", "related", "recommended", "comments",
    "disqus", "newsletter", "subscribe", "signup",
    "advert", "advertisement", "ad", "ads", "promo", "sponsor", "toc", "headerlink", "permalink", "skip",
    "popup", "modal",
    "pagination", "toolbar", "editsection",
  ]
  private static let commentClasses: Set<Substring> = [
    "comments", "comments-area", "comment-list", "commentlist",
  ]
  /// Elements that hold parts of a page, as opposed to parts of a text.
  private static let containers: Set = [
    "html", "body", "div", "main", "article", "section", "center", "form", "table", "tbody", "tr", "td",
  ]

  let root: Element
  /// Whether the page itself said that this is its main text.
  let isDeclared: Bool

  /// Changes the tree.
  init(of page: Element) {
    Self.remove(from: page) { element in
      Self.neverText.contains(element.name) || element.attributes["hidden"] != nil
        || element.attributes["aria-hidden"] == "true"
        || element.attributes["style"]?.filter { $0 != " " }.cut(at: "display:none") != nil
    }
    var weights = Weights(page)
    // Readers' comments can outweigh the text, so they go first, if that leaves any.
    let comments = page.descendants {
      $0.attributes["id"] == "comments" || !Self.commentClasses.isDisjoint(with: $0.classes)
    }
    if weights[page] - (comments.map { weights[$0] }.max() ?? 0) > 300 {
      let unwanted = Set(comments.map(ObjectIdentifier.init))
      Self.remove(from: page) {
        unwanted.contains(ObjectIdentifier($0)) && Self.containers.union(["ol", "ul"]).contains($0.name)
      }
      weights = Weights(page)
    }
    // Whatever it is called, an element with most of the text, or with the main text in it, is no furniture.
    let half = weights[page] / 2
    Self.remove(from: page) { Self.isFurniture($0) && weights[$0] <= half && !weights.holdsDeclaredText($0) }
    weights = Weights(page)
    let declared = page.descendants(where: Self.declaresMainText).filter {
      weights[$0] * 5 >= weights[page] * 2
    }
    var root = declared.last { weights[$0] * 10 >= weights[declared[0]] * 7 } ?? page
    isDeclared = root !== page
    while !isDeclared, let child = root.children.first(where: { weights[$0] * 100 > weights[root] * 88 }),
      Self.containers.contains(child.name),
      !root.children.contains(where: { $0 !== child && Self.hasProse($0, weights) })
    {
      root = child
    }
    self.root = root
  }

  fileprivate static func declaresMainText(_ element: Element) -> Bool {
    element.name == "article" || element.name == "main" || element.attributes["role"] == "main"
      || element.attributes["itemprop"] == "articleBody"
  }

  private static func hasProse(_ element: Element, _ weights: Weights) -> Bool {
    let isProse = { (element: Element) in
      (element.name == "p" || element.name == "pre") && weights[element] > 80
    }
    return isProse(element) || !element.descendants(where: isProse).isEmpty
  }

  private static func isFurniture(_ element: Element) -> Bool {
    if element.classes.contains(where: { $0.hasPrefix("footnote") }) { return false }
    if usuallyFurniture.contains(element.name) || furnitureRoles.contains(element.attributes["role"] ?? "") {
      return true
    }
    let isHeading = { (element: Element) in
      element.name.count == 2 && element.name.hasPrefix("h") && element.name != "hr"
    }
    guard !isHeading(element), !["code", "pre", "dt", "em", "strong"].contains(element.name) else {
      return false
    }
    // A section's id is often made from its heading, which can be about menus or cookies.
    let id = element.attributes["id"]?.lowercased() ?? ""
    let isNamedByHeading = element.children.prefix(3).contains(where: isHeading) && id != "comments"
    // Classes such as "has-sidebar" and "tag-social" describe the text; they do not name furniture.
    let classes = element.classes.filter { name in
      !["has-", "with-", "no-", "tag-", "category-"].contains(where: name.hasPrefix)
        && !name.hasSuffix("-enabled")
    }
    let names =
      classes.joined(separator: " ").lowercased() + " " + (isNamedByHeading || element.name == "a" ? "" : id)
    return names.utf8.split { !$0.isLetter }.contains { furnitureWords.contains(String(bytes: $0)) }
  }

  private static func remove(from element: Element, where test: (Element) -> Bool) {
    element.nodes.removeAll { if case .element(let child) = $0 { test(child) } else { false } }
    // A highlighter's class names, such as "comments", mean something else.
    for child in element.children where child.name != "pre" { remove(from: child, where: test) }
  }
}

/// How much text outside links each element has.
private struct Weights {
  private var weights: [ObjectIdentifier: Int] = [:]
  private var declaredWeights: [ObjectIdentifier: Int] = [:]
  private var total = 0

  init(_ page: Element) { total = weigh(page) }

  subscript(element: Element) -> Int { weights[ObjectIdentifier(element)] ?? 0 }

  func holdsDeclaredText(_ element: Element) -> Bool {
    (declaredWeights[ObjectIdentifier(element)] ?? 0) * 5 > total
  }

  private mutating func weigh(_ element: Element) -> Int {
    guard element.name != "a" || element.attributes["href"] == nil else { return 0 }
    var weight = 0
    var declared = 0
    for node in element.nodes {
      switch node {
      case .text(let text): weight += text.utf8.count { !$0.isSpace }
      case .element(let child):
        weight += weigh(child)
        declared = max(declared, declaredWeights[ObjectIdentifier(child)] ?? 0)
      }
    }
    weights[ObjectIdentifier(element)] = weight
    declaredWeights[ObjectIdentifier(element)] = MainContent.declaresMainText(element) ? weight : declared
    return weight
  }
}
