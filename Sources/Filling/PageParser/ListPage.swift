import Basics
import HackerNews

/// One page of a list on the website. Only the ids and their order are taken from it.
package struct ListPage: Equatable, Sendable {
  package let ids: [Int]
  /// The target of the "More" link, as written.
  package let more: String?

  /// Fails, with `tryLater` if the site is only busy, rather than give an empty list for a page that is none.
  package init(html: String) throws(Failure) {
    let page = try Element.parse(html)
    let rows = page.descendants { $0.name == "tr" && $0.classes.contains("athing") }
    ids = rows.compactMap { $0.attributes["id"]?.wholeNumber }.filter(Item.validIds.contains)
    more = page.descendants { $0.name == "a" && $0.classes.contains("morelink") }.first?.attributes["href"]
    guard ids.isEmpty || ids.count < rows.count else { return }
    let text = page.text.collapsed
    if rows.isEmpty,
      ["hasn't added any favorite", "haven't added any favorite"].contains(where: { text.cut(at: $0) != nil })
    {
      return
    }
    if rows.isEmpty, text.utf8.count < 1000, text.prefix(40).cut(at: "Sorry") != nil {
      throw Failure(
        "the website says \"\(text.prefix(120))\", which is how it turns away too many requests",
        kind: .tryLater)
    }
    if (1...120).contains(text.utf8.count) { throw Failure("the website gave no list, and says \"\(text)\"") }
    throw Failure("the website's page has no list that can be read; its markup may have changed")
  }
}
