import Basics
import HackerNews
import JSON
import UserData

/// The bookmark files in JSON and HTML. Each reader returns its format's name, or nil.
extension BookmarkFile {
  private static let foreignLink = "it is not a link to a Hacker News item"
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
    var (nodes, count) = ([root], 0)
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
  mutating func readBrowserHTML(_ text: String) -> String? {
    guard String(bytes: text.utf8.prefix(1000)).lowercased().cut(at: "netscape-bookmark-file") != nil else {
      return nil
    }
    var links: [(attributes: [String: String], note: String?, line: Int)] = []
    var (line, takesNote) = (1, false)
    for piece in Array(text.utf8).split(separator: UInt8(ascii: "<"), omittingEmptySubsequences: false) {
      defer { line += piece.count { $0 == "\n" } }
      switch String(bytes: piece.prefix(while: \.isAlphanumeric).map(\.lowercased)) {
      case "a":
        links.append((Self.attributes(in: piece.dropFirst()), nil, line))
        takesNote = true
      case "dd" where takesNote:
        let note = String(bytes: piece.drop { $0 != ">" }.dropFirst()).lines.joined(separator: "\n")
        links[links.count - 1].note = Entities.decoded(note.trimmed)
      case "dt", "h3":
        takesNote = false
      default:
        break
      }
    }
    for (attributes, note, line) in links {
      let created = attributes["add_date"]?.wholeNumber.flatMap(Timestamp.seconds(fromEpoch:))
      addLink(
        attributes["href"] ?? "", created: created, tags: attributes["tags"], note: note, at: "line \(line)")
    }
    return "a browser's bookmarks"
  }

  private mutating func addLink(_ link: String, created: Int?, tags: String?, note: String?, at place: String)
  {
    guard let id = Item.linkedId(in: link) else { return skip(at: place, Self.foreignLink) }
    add(id, created: created, tags: [tags ?? ""], note: note, from: link, at: place)
  }

  /// The attributes up to a tag's ">", by lower-case name.
  private static func attributes(in tag: ArraySlice<UInt8>) -> [String: String] {
    var result: [String: String] = [:]
    var rest = tag.drop(while: \.isSpace)
    while let first = rest.first, first != ">" {
      let name = rest.prefix { $0 != "=" && $0 != ">" && !$0.isSpace }
      rest = rest[name.endIndex...].drop(while: \.isSpace)
      guard rest.first == UInt8(ascii: "=") else { continue }
      rest = rest.dropFirst().drop(while: \.isSpace)
      let quote = rest.first.flatMap { $0 == "\"" || $0 == "'" ? $0 : nil }
      let value =
        quote.map { quote in rest.dropFirst().prefix { $0 != quote } }
        ?? rest.prefix { $0 != ">" && !$0.isSpace }
      result[String(bytes: name.map(\.lowercased))] = Entities.decoded(String(bytes: value))
      rest = rest[value.endIndex...].dropFirst(quote == nil ? 0 : 1).drop(while: \.isSpace)
    }
    return result
  }
}
