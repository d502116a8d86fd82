import Basics
import HackerNews
import PageParser

/// A form on one of the site's pages.
package struct Form: Sendable {
  package let action: String
  /// The hidden fields, in the page's order.
  package let hidden: [(name: String, value: String)]
  /// The names of those that a person fills in.
  package let open: Set<String>

  fileprivate init(_ element: Element) {
    let inputs = element.descendants { $0.name == "input" || $0.name == "textarea" }.map(\.attributes)
    let named = inputs.filter { $0["name"] != nil && $0["type"] != "submit" }
    action = element.attributes["action"] ?? ""
    hidden = named.filter { $0["type"] == "hidden" }.map { ($0["name"] ?? "", $0["value"] ?? "") }
    open = Set(named.filter { $0["type"] != "hidden" }.compactMap { $0["name"] })
  }

  package subscript(name: String) -> String? { hidden.first { $0.name == name }?.value }

  func body(filledWith values: KeyValuePairs<String, String>) -> String {
    (hidden + values.map { ($0, $1) }).map { "\($0.percentEncoded())=\($1.percentEncoded())" }.joined(
      separator: "&")
  }
}

/// A story or a comment, as a page shows it.
package struct ShownItem: Sendable {
  package let id: Int
  package let author: String?
  package let time: Int?
  package let title: String?
  package let url: String?
  package let parent: Int?
  package let paragraphs: [String]
}

/// What there is to know of one of the site's pages, for acting on it.
package struct SitePage {
  /// Where members' own words are, which must not be taken for the site's.
  private static let quotingClasses: Set<Substring> = [
    "commtext", "toptext", "titleline", "comhead", "pagetop",
  ]

  private let root: Element
  /// The forms that post.
  package let forms: [Form]
  /// The site's own words on the page, on one line.
  package let words: String

  package init(html: String) throws(Failure) {
    root = try Element.parse(html)
    forms = root.descendants { $0.name == "form" && $0.attributes["method"]?.lowercased() == "post" }.map(
      Form.init)
    words = Self.ownWords(in: root.nodes).collapsed
  }

  /// Who is signed in. Pages with only a form do not say.
  package var member: String? { link(withId: "me")?.text.trimmed }

  /// The sign-up form has the same fields and `creating`, and is never given out.
  package var loginForm: Form? {
    let candidates = forms.filter { $0.open == ["acct", "pw"] && $0["creating"] == nil }
    return candidates.count == 1 ? candidates[0] : nil
  }

  package var submitForm: Form? { forms.first { $0.open == ["title", "url", "text"] && $0["fnid"] != nil } }

  package func commentForm(on id: Int) -> Form? {
    forms.first { $0.open == ["text"] && $0["parent"] == String(id) && $0["hmac"] != nil }
  }

  package var isSignedOut: Bool {
    let offersLogin = root.descendants { $0.name == "a" && $0.attributes["href"]?.hasPrefix("login") == true }
    return member == nil && (forms.contains { $0.open.contains("pw") } || !offersLogin.isEmpty)
  }

  var hasCaptcha: Bool {
    says("Validation required")
      || !root.descendants { $0.classes.contains { $0.hasSuffix("captcha") } }.isEmpty
  }

  /// A bare apology turns away too many requests, or says what "you can't" do.
  var isApology: Bool {
    items.isEmpty && forms.isEmpty && words.utf8.count < 1000 && words.prefix(40).cut(at: "Sorry") != nil
  }

  /// Whether it has nothing that looks like an item, in our markup or in any other.
  var isBare: Bool {
    root.descendants { $0.classes.contains { ["athing", "titleline", "commtext", "hnuser"].contains($0) } }
      .isEmpty && root.descendants { $0.attributes["href"]?.hasPrefix("item?id=") == true }.isEmpty
  }

  /// The sentence above a form that has come back.
  package var complaint: String? {
    let holder = root.descendants {
      $0.children.contains { $0.name == "form" && $0.attributes["method"]?.lowercased() == "post" }
    }.first
    let above = holder?.nodes.prefix {
      if case .element(let child) = $0 { child.name != "form" } else { true }
    }
    return above.flatMap { String(Self.ownWords(in: $0).collapsed.prefix(200)).nonEmpty }
  }

  func says(_ phrase: String) -> Bool { words.lowercased().cut(at: phrase.lowercased()) != nil }

  package func voteLink(of id: Int) -> (href: String, isUsed: Bool)? {
    guard let arrow = link(withId: "up_\(id)"), let href = arrow.attributes["href"] else { return nil }
    return (href, arrow.classes.contains("nosee") || link(withId: "un_\(id)") != nil)
  }

  package func favoriteLink(of id: Int) -> (href: String, isUsed: Bool)? {
    let hrefs = root.descendants { $0.name == "a" }.compactMap { $0.attributes["href"] }
    let own = hrefs.first {
      ["fave", "/fave"].contains(SiteLink($0).page) && SiteLink($0)["id"] == String(id)
    }
    return own.map { ($0, SiteLink($0)["un"] == "t") }
  }

  /// In the page's order.
  package var items: [ShownItem] {
    let rows = root.descendants { $0.name == "table" || $0.name == "tbody" }.map(\.children)
    let found = rows.flatMap { rows in
      rows.indices.filter { rows[$0].classes.contains("athing") }.map { start in
        // A story's author and text are in the rows below its own.
        [rows[start]] + rows[(start + 1)...].prefix { !$0.classes.contains("athing") }
      }
    }
    return found.compactMap(Self.item)
  }

  private func link(withId id: String) -> Element? {
    root.descendants { $0.name == "a" && $0.attributes["id"] == id }.first
  }

  private static func item(in rows: [Element]) -> ShownItem? {
    guard let id = rows[0].attributes["id"]?.wholeNumber else { return nil }
    let parts = rows.flatMap { $0.descendants { _ in true } }
    func part(_ name: Substring) -> Element? { parts.first { $0.classes.contains(name) } }
    let headline = part("titleline")?.children.first
    let parent = part("comhead")?.descendants { $0.name == "a" && $0.text == "parent" }.first?.attributes[
      "href"]
    let stamp = part("age")?.attributes["title"]?.split(separator: " ").first
    return ShownItem(
      id: id, author: part("hnuser")?.text, time: stamp.flatMap { try? Timestamp.parse(String($0)) },
      title: headline?.text, url: headline?.attributes["href"].flatMap { WebAddress($0)?.text },
      parent: parent.flatMap {
        SiteLink($0)["id"]?.prefix(while: \.isNumber).wholeNumber ?? $0.dropFirst().wholeNumber
      }, paragraphs: (part("commtext") ?? part("toptext")).map(paragraphs) ?? [])
  }

  private static func paragraphs(in text: Element) -> [String] {
    var paragraphs = [""]
    for node in text.nodes {
      switch node {
      case .text(let words): paragraphs[paragraphs.count - 1] += words
      case .element(let child) where child.classes.contains("reply"): break
      case .element(let child) where child.name == "p" || child.name == "pre":
        paragraphs += [textWithWholeLinks(of: child), ""]
      case .element(let child): paragraphs[paragraphs.count - 1] += textWithWholeLinks(of: child)
      }
    }
    return paragraphs.compactMap(\.trimmed.nonEmpty)
  }

  /// The site shortens a long link's label.
  private static func textWithWholeLinks(of element: Element) -> String {
    if element.name == "a", let target = element.attributes["href"], WebAddress(target) != nil {
      return target
    }
    return element.nodes.map { node in
      switch node {
      case .text(let text): text
      case .element(let child): child.classes.contains("reply") ? "" : textWithWholeLinks(of: child)
      }
    }.joined()
  }

  private static func ownWords(in nodes: some Sequence<Element.Node>) -> String {
    nodes.map { node in
      switch node {
      case .text(let text): return text
      case .element(let child):
        let isOwn =
          !["head", "script", "style", "textarea"].contains(child.name)
          && quotingClasses.isDisjoint(with: child.classes)
        return isOwn ? " " + ownWords(in: child.nodes) + " " : " "
      }
    }.joined()
  }
}
