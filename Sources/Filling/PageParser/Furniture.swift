import Basics
import HackerNews

/// Tells what is around a page's text, or pushed into it: by its name, and by its shape.
struct Furniture {
  private static let neverText: Set = [
    "head", "script", "style", "svg", "canvas", "iframe", "object", "video", "audio", "button", "select",
    "textarea", "dialog", "nav", "annotation", "label",
  ]
  private static let hiddenClasses: Set<Substring> = [
    "sr-only", "screen-reader-text", "visually-hidden", "visuallyhidden", "off-screen", "offscreen",
  ]
  private static let tags: Set = ["header", "footer", "aside", "form", "menu"]
  private static let roles: Set = [
    "navigation", "banner", "contentinfo", "complementary", "search", "dialog", "alertdialog", "menu",
    "menubar",
  ]
  private static let words: Set = [
    "nav", "navbar", "navheader", "navfooter", "menu", "masthead", "consent", "banner", "social", "signup",
    "ad", "ads", "toc", "headerlink", "permalink", "skip", "popup", "modal", "pagination", "pager", "toolbar",
    "editsection", "tags", "byline", "bio", "cta", "widget", "rail", "login", "print", "copyright",
    "disclaimer", "foot", "author",
  ]
  /// These also count at the start or the end of a longer word, as in "relatedposts" and "sphinxsidebar".
  private static let stems = [
    "navigation", "sidebar", "footer", "breadcrumb", "cookie", "share", "sharing", "newsletter", "subscri",
    "advert", "promo", "sponsor", "authorbox", "postmeta", "related", "recommend", "teaser", "ticker",
    "gallery", "slideshow",
    "carousel", "trending", "popular", "recirc", "outbrain", "taboola", "disqus", "comment", "respond",
  ]
  /// A teaser has no more text than this.
  private static let teaserLength = 400

  private let ignoredClasses: Set<Substring>

  init(ignoring classes: Set<Substring> = []) { ignoredClasses = classes }

  static func isNeverText(_ element: Element) -> Bool { neverText.contains(element.name) }

  static func isHidden(_ element: Element) -> Bool {
    element.name == "noscript" || element.attributes["hidden"] != nil
      || element.attributes["aria-hidden"] == "true" || !hiddenClasses.isDisjoint(with: element.classes)
      || element.attributes["style"]?.filter { $0 != " " }.cut(at: "display:none") != nil
  }

  func includes(_ element: Element) -> Bool {
    if element.classes.contains(where: { $0.hasPrefix("footnote") }) { return false }
    if Self.tags.contains(element.name) || Self.roles.contains(element.attributes["role"] ?? "") {
      return true
    }
    return isNamed(element)
  }

  func isNamed(_ element: Element) -> Bool { names(of: element).contains(where: Self.isTelling) }

  /// The children that each lead to another page of the site with a headline or a picture, if there are several.
  static func teasers(in parent: Element, weights: Weights, page: WebAddress?) -> [Element] {
    let children = parent.children
    guard children.count > 1 else { return [] }
    let teasers = children.filter { child in
      let weight = weights[child]
      guard weight.text <= teaserLength, weight.links > 0, !weight.hasCode, child.name != "p",
        !child.isHeading
      else {
        return false
      }
      let headings = child.descendants(where: \.isHeading)
      let links = (child.name == "a" ? [child] : []) + child.descendants { $0.name == "a" }
      guard links.contains(where: { leads($0, awayFrom: page) }) else { return false }
      if let heading = headings.first { return weights[heading].isMostlyLinks }
      return weight.links * 4 > weight.text && !child.descendants { $0.name == "img" }.isEmpty
    }
    return teasers.count > 1 ? teasers : []
  }

  /// Whether a link goes to another page of the same site.
  static func leads(_ link: Element, awayFrom page: WebAddress?) -> Bool {
    guard let href = link.attributes["href"], !href.hasPrefix("#"), let page,
      let target = page.resolving(href)
    else { return false }
    return target.path != page.path
      && (WebAddress(href) == nil || target.domains.suffix(2) == page.domains.suffix(2))
  }

  private static func isTelling(_ word: String) -> Bool {
    let bytes = word.utf8
    let hasStem = stems.contains {
      bytes.starts(with: $0.utf8) || bytes.reversed().starts(with: $0.utf8.reversed())
    }
    return words.contains(word) || (hasStem && !["commentary", "correspondent", "shared"].contains(word))
  }

  /// The words of its classes and its id, also those in "authorPopup".
  private func names(of element: Element) -> [String] {
    guard !element.isHeading, !["html", "body", "code", "pre", "dt", "em", "strong"].contains(element.name)
    else {
      return []
    }
    // A section's id is often made from its heading, which can be about menus or cookies.
    let id = element.attributes["id"] ?? ""
    let isNamedByHeading =
      element.children.prefix(3).contains(where: \.isHeading) && !id.hasPrefix("comments")
    // Classes such as "has-sidebar" and "tag-social" describe the text; they do not name furniture.
    let classes = element.classes.filter { name in
      !["has-", "with-", "no-", "tag-", "category-", "format-"].contains(where: name.hasPrefix)
        && !name.hasSuffix("-enabled") && !ignoredClasses.contains(name)
    }
    let names = classes.joined(separator: " ") + " " + (isNamedByHeading || element.name == "a" ? "" : id)
    let spaced = names.utf8.flatMap { byte -> [UInt8] in
      byte.lowercased == byte ? [byte] : [32, byte.lowercased]
    }
    return spaced.split { !$0.isLetter }.map { String(bytes: $0) }
  }
}
