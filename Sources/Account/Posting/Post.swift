import Basics
import HackerNews

/// What is to be sent.
package struct Post: Equatable, Sendable {
  package static let titleLimit = 80

  /// Nil for a story.
  package var parent: Int?
  package var title = ""
  package var url = ""
  package var text = ""

  package init(replyingTo parent: Int?) { self.parent = parent }

  package var isEmpty: Bool { title.isEmpty && url.isEmpty && text.isEmpty }

  /// Why the site would not take it.
  package var fault: String? {
    guard parent == nil else { return text.isEmpty ? "it has no text" : nil }
    let length = title.unicodeScalars.count
    if length == 0 { return "it has no title" }
    if length > Self.titleLimit {
      return "its title has \(length) characters, and the site takes \(Self.titleLimit)"
    }
    return url.isEmpty || WebAddress(url) != nil ? nil : "its URL does not start with http:// or https://"
  }

  /// The text as the site will set it.
  package var blocks: [Block] { Markup.blocks(SiteFormatting.html(of: text)) }

  /// The site rewords titles and shortens links, so this goes by what it leaves alone.
  func isShown(as item: ShownItem) -> Bool {
    func letters(_ text: String) -> String {
      String((text.cut(at: "http")?.before ?? text).lowercased().filter { $0.isLetter || $0.isNumber })
    }
    if let parent { return item.parent == parent && letters(item.paragraphs.joined()) == letters(text) }
    guard let page = WebAddress(url)?.pageKey else { return item.title.map(letters) == letters(title) }
    return item.url.flatMap(WebAddress.init)?.pageKey == page
  }
}
