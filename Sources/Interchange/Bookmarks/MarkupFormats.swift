import Basics
import HackerNews
import WebPage

/// The bookmark files in HTML and XML.
extension BookmarkFile {
  private static let browserTags: Set<String> = [
    "a", "dl", "dt", "dd", "h1", "h3", "p", "br", "hr", "blockquote",
  ]
  /// Each format by what stands near its start.
  private static let markupFormats = [
    ("netscape-bookmark-file", "a browser's bookmarks"), ("<title>pocket export", "Pocket"),
    (" time_added=", "Pocket"), ("<title>instapaper", "Instapaper"), ("<posts ", "Pinboard"),
  ]

  /// Each entry is a link such as `<A HREF=… ADD_DATE=… TAGS=…>`, which `<DD>note` may follow. Returns the format's
  /// name, or nil.
  mutating func readMarkup(_ text: String, name: String) throws -> String? {
    let start = String(bytes: text.utf8.prefix(1000)).lowercased()
    if start.hasPrefix("<?xml"), start.cut(at: "<is_archived>") != nil {
      throw Failure("\(name) is wallabag's XML; have it export JSON instead")
    }
    guard let format = Self.markupFormats.first(where: { start.cut(at: $0.0) != nil })?.1 else { return nil }
    let html = format == "Pinboard" ? text.split(separator: "<post ").joined(separator: "<a ") : text
    let page: Element
    do { page = try Element.parse(Self.escapingStrayTags(html)) } catch {
      throw Failure("cannot read \(name): \(error)")
    }
    // A note follows its link, before the next entry or folder begins.
    let parts = page.descendants { ["a", "dd", "dt", "h3"].contains($0.name) }
    for (position, link) in parts.enumerated() where link.name == "a" {
      let attributes = link.attributes
      let description = parts[safe: position + 1].flatMap { $0.name == "dd" ? $0.leadingText.trimmed : nil }
      let date = attributes["add_date"] ?? attributes["time_added"] ?? attributes["time"]
      let created = date.flatMap { try? Cell.text($0).time(order: nil) }
      addLink(
        attributes["href"] ?? "", created: created == 0 ? nil : created,
        tags: attributes["tag"]?.split(separator: " ").map(String.init) ?? [attributes["tags"] ?? ""],
        note: description.map(Self.note) ?? attributes["extended"], at: "line \(link.line)")
    }
    return format
  }

  /// linkding puts the user's note after the page's own description.
  private static func note(in description: String) -> String {
    description.cut(at: "[linkding-notes]")?.after.removingSuffix("[/linkding-notes]") ?? description
  }

  /// Scripts write titles unescaped, and one such as "Styling <select>" would swallow every link after it.
  private static func escapingStrayTags(_ html: String) -> String {
    let pieces = html.utf8.split(separator: UInt8(ascii: "<"), omittingEmptySubsequences: false)
    var result = Array(pieces[0])
    for piece in pieces.dropFirst() {
      let name = String(bytes: piece.drop { $0 == "/" }.prefix(while: \.isAlphanumeric)).lowercased()
      let isAtLineStart = result.last { $0 != " " && $0 != "\t" } == 10
      let isMarkup = browserTags.contains(name) || (isAtLineStart && piece.starts(with: "!--".utf8))
      result.append(text: isMarkup ? "<" : "&lt;")
      result += piece
    }
    return String(bytes: result)
  }
}

extension Element {
  /// The text before the first element inside.
  fileprivate var leadingText: String {
    if case .text(let text)? = nodes.first { text } else { "" }
  }
}
