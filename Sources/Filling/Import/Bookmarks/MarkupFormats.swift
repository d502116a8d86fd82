import Basics
import HackerNews
import PageParser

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
    guard let format = Self.markupFormat(of: text) else { return nil }
    let html = format == "Pinboard" ? text.split(separator: "<post ").joined(separator: "<a ") : text
    let page: Element
    do { page = try Element.parse(Self.escapingStrayTags(html)) } catch {
      throw Failure("cannot read \(name): \(error)")
    }
    var outline = BookmarkOutline()
    outline.read(page, inside: [])
    for (link, folders, description) in outline.entries {
      let attributes = link.attributes
      let date = attributes["add_date"] ?? attributes["time_added"] ?? attributes["time"]
      let created = date.flatMap { try? Cell.text($0).time(order: nil) }
      let tags = attributes["tag"]?.split(separator: " ").map(String.init) ?? [attributes["tags"] ?? ""]
      addLink(
        attributes["href"] ?? "", created: created == 0 ? nil : created, tags: tags + folders,
        note: description.map(Self.note) ?? attributes["extended"], at: "line \(link.line)")
    }
    return format
  }

  /// The format that a file's start names.
  static func markupFormat(of text: String) -> String? {
    let start = String(bytes: text.utf8.prefix(1000)).lowercased()
    return markupFormats.first { start.cut(at: $0.0) != nil }?.1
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

/// The links of a file of bookmarks, each with its folders and its note.
private struct BookmarkOutline {
  /// Where browsers and services put what the user has not filed.
  private static let topFolders: Set = [
    "bookmarks", "bookmarks bar", "bookmarks menu", "bookmarks toolbar", "other bookmarks",
    "mobile bookmarks", "favorites", "favourites", "favorites bar", "favourites bar", "other favorites",
    "other favourites", "reading list", "unsorted", "unsorted bookmarks",
  ]

  private(set) var entries: [(link: Element, folders: [String], note: String?)] = []
  /// The folder that the next list is.
  private var heading: Element?
  /// A note follows its link, before the next entry or folder begins.
  private var followsLink = false

  mutating func read(_ element: Element, inside folders: [String]) {
    var folders = folders
    switch element.name {
    case "a": entries.append((element, folders, nil))
    case "h3": heading = element
    case "dd" where followsLink: entries[entries.count - 1].note = element.description
    case "dl":
      if let heading, !folders.isEmpty || !Self.isTopFolder(heading) {
        folders.append(heading.text.collapsed)
      }
      heading = nil
    default: break
    }
    if ["a", "dd", "dt", "h3"].contains(element.name) { followsLink = element.name == "a" }
    for child in element.children { read(child, inside: folders) }
  }

  /// The marks are the same in every language.
  private static func isTopFolder(_ heading: Element) -> Bool {
    ["personal_toolbar_folder", "unfiled_bookmarks_folder"].contains { heading.attributes[$0] != nil }
      || topFolders.contains(heading.text.collapsed.lowercased())
  }
}

extension Element {
  /// Our own export puts a bookmark's thread after its note, indented by a style.
  private var isArchivedQuote: Bool {
    name == "blockquote" && attributes["style"]?.hasPrefix("margin-left:") == true
  }

  /// The text up to the first list inside, with each quotation and paragraph on lines of its own.
  fileprivate var description: String {
    var text = ""
    for node in nodes {
      switch node {
      case .text(let part): text += part
      case .element(let child) where child.name == "dl" || child.isArchivedQuote: return text.trimmed
      case .element(let child) where child.name == "a": text += child.text
      case .element(let child) where child.name == "br": text += "\n"
      case .element(let child): text += "\n" + child.description + "\n"
      }
    }
    return text.trimmed
  }
}
