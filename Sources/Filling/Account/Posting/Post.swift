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

  /// A list of stories does not show their texts.
  func isShown(as item: ShownItem) -> Bool {
    if let parent { return item.parent == parent && hasText(of: item) }
    let isSameLink = item.url.flatMap(WebAddress.init)?.pageKey == WebAddress(url)?.pageKey
    return isSameLink && item.title.map(Self.wording) == Self.wording(title)
  }

  func hasText(of item: ShownItem) -> Bool { Self.wording(item.paragraphs.joined()) == Self.wording(text) }

  /// What the site's formatting leaves alone.
  private static func wording(_ text: String) -> String {
    text.lowercased().filter { $0.isLetter || $0.isNumber }.nonEmpty ?? text.filter { !$0.isWhitespace }
  }
}
