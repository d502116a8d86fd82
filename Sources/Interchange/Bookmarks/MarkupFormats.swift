import Basics
import HackerNews
import JSON
import WebPage

/// The bookmark files in JSON and HTML. Each reader returns its format's name, or nil.
extension BookmarkFile {
  private static let foreignLink = "it is not a link to a Hacker News item"
  private static let browserTags: Set<String> = ["a", "dl", "dt", "dd", "h1", "h3", "p", "br", "hr"]
  /// Seconds from 1601, where Chrome's clock starts, to 1970.
  private static let chromeEpoch = 11_644_473_600

  mutating func readJSON(_ text: String, _ lines: [NumberedLine], name: String) throws -> String? {
    let opening = String(bytes: text.utf8.lazy.filter { !$0.isSpace }.prefix(3).map(\.self))
    let isArray = opening.hasPrefix("[")
    guard isArray || opening.hasPrefix("{") else { return nil }
    var records: [(place: String, value: JSONValue?)]
    do {
      let whole = try JSONValue(parsing: text)
      if whole["roots"] != nil || (whole["guid"] != nil && whole["children"] != nil) {
        return readBrowserTree(whole)
      }
      records = zip(1..., whole.elements ?? [whole]).map { ("entry \($0)", $1) }
    } catch {
      records = isArray ? [] : lines.map { ($0.place, try? JSONValue(parsing: $0.trimmed)) }
      guard records.contains(where: { $0.value?.kind == .object }) else {
        guard opening == "[{\"" || opening.hasPrefix("{\"") else { return nil }
        throw Failure("\(name): \(error); nothing was imported")
      }
    }
    func id(of value: JSONValue?) -> JSONValue? {
      value?.kind == .object ? value?["id"] ?? value?["ID"] : value
    }
    guard
      records.isEmpty
        || records.contains(where: {
          id(of: $0.value)?.itemId != nil && $0.value.map(Self.couldBeBookmark) == true
        })
    else { return nil }
    for (place, value) in records {
      guard let value else {
        skip(at: place, "it is not valid JSON")
        continue
      }
      add(
        id(of: value)?.itemId, created: (value["bookmarked_at"] ?? value["bookmarkedAt"])?.moment,
        tags: value["tags"]?.elements?.compactMap(\.string) ?? [], note: value["note"]?.string,
        from: id(of: value)?.string ?? id(of: value)?.integer.map(String.init) ?? "", at: place)
    }
    return "JSON"
  }

  /// Any table has ids, so a record with more than that must also have some field of an item or a bookmark.
  private static func couldBeBookmark(_ record: JSONValue) -> Bool {
    var names: Set<String> = []
    record.forEachMember { name, _ in names.insert(name.lowercased()) }
    let known: Set = [
      "title", "url", "by", "author", "time", "score", "points", "text", "bookmarkedat", "bookmarked_at",
      "tags", "note",
    ]
    return names.count <= 1 || !names.isDisjoint(with: known)
  }

  /// Chrome's and Firefox's own files, in which `id` is the browser's number.
  private mutating func readBrowserTree(_ root: JSONValue) -> String {
    var nodes = [root]
    var count = 0
    while let node = nodes.popLast() {
      node["roots"]?.forEachMember { nodes.append($1) }
      nodes += node["children"]?.elements?.reversed() ?? []
      guard let link = (node["url"] ?? node["uri"])?.string else { continue }
      count += 1
      let micros =
        node["dateAdded"]?.integer.map { $0 / 1_000_000 }
        ?? node["date_added"]?.integer.map { $0 / 1_000_000 - Self.chromeEpoch }
      addLink(
        link, created: micros.flatMap(Timestamp.seconds(fromEpoch:)), tags: node["tags"]?.string, note: nil,
        at: "entry \(count)")
    }
    return "a browser's bookmarks"
  }

  /// The Netscape format: `<DT><A HREF=… ADD_DATE=… TAGS=…>title</A>`, perhaps followed by `<DD>note`.
  mutating func readBrowserHTML(_ text: String, name: String) throws -> String? {
    guard String(bytes: text.utf8.prefix(1000)).lowercased().cut(at: "netscape-bookmark-file") != nil else {
      return nil
    }
    let page: Element
    do { page = try Element.parse(Self.escapingStrayTags(text)) } catch {
      throw Failure("cannot read \(name): \(error)")
    }
    // A note follows its link, before the next entry or folder begins.
    let parts = page.descendants { ["a", "dd", "dt", "h3"].contains($0.name) }
    for (position, link) in parts.enumerated() where link.name == "a" {
      let note = parts[safe: position + 1].flatMap { $0.name == "dd" ? $0.leadingText.trimmed : nil }
      let created = link.attributes["add_date"]?.wholeNumber.flatMap(Timestamp.seconds(fromEpoch:))
      addLink(
        link.attributes["href"] ?? "", created: created, tags: link.attributes["tags"], note: note,
        at: "line \(link.line)")
    }
    return "a browser's bookmarks"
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

  private mutating func addLink(_ link: String, created: Int?, tags: String?, note: String?, at place: String)
  {
    guard let id = Item.linkedId(in: link) else { return skip(at: place, Self.foreignLink) }
    add(id, created: created, tags: [tags ?? ""], note: note, from: link, at: place)
  }
}

extension Element {
  /// The text before the first element inside.
  fileprivate var leadingText: String {
    if case .text(let text)? = nodes.first { text } else { "" }
  }
}
