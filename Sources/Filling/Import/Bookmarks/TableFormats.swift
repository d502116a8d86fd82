import Basics
import HackerNews
import JSON

/// The bookmark files in CSV and JSON. Each reader returns its format's name, or nil.
extension BookmarkFile {
  /// Seconds from 1601, where Chrome's clock starts, to 1970.
  private static let chromeEpoch = 11_644_473_600
  private static let deepestFolder = 100
  private static let listNames = ["bookmarks", "items", "posts", "links", "results", "entries", "favorites"]

  /// Our own CSV, also after a spreadsheet has saved it, and the bookmark services'.
  mutating func readCSV(_ text: String, _ lines: [NumberedLine]) throws -> String? {
    guard let (headerLine, delimiter, header) = Self.csvHeader(among: lines) else { return nil }
    let columns = header.map(Column.init)
    let isOurs = columns.contains { $0.plainName == "bookmarkedat" }
    var rows = CSVRecords(try ByteSource(name: "the file", bytes: Array(text.utf8)), delimiter: delimiter)
    var records: [SavedRecord] = []
    while let row = try rows.next() {
      switch row {
      case .fields(let fields, let line):
        guard line > headerLine, !fields.allSatisfy(\.trimmed.isEmpty), fields != header else { continue }
        let cells = columns.indices.map {
          Cell.text((fields[safe: $0]).map { isOurs ? CSVText.unguarded($0) : $0 } ?? "")
        }
        let record = SavedRecord(Array(zip(columns, cells)), at: "line \(line)")
        // With its thread, a bookmark is followed by a row for each comment.
        if record.first(of: ["inthreadof"]) == nil { records.append(record) }
      case .bad(let line, let reason): if line > headerLine { skip(at: "line \(line)", reason) }
      }
    }
    return add(records) ?? "CSV"
  }

  static func csvHeader(among lines: [NumberedLine]) -> (line: Int, delimiter: UInt8, header: [String])? {
    let candidates = lines.prefix(20).lazy.flatMap { line in
      ",;\t|".utf8.map {
        (line: line.number, delimiter: $0, header: CSVRecords.fields(of: line.text.utf8, delimiter: $0))
      }
    }
    guard let found = candidates.first(where: { SavedRecord.isHeader($0.header) }) else { return nil }
    // A table in Markdown is text with links.
    return found.delimiter != "|" || found.header.first?.trimmed.isEmpty == false ? found : nil
  }

  /// Whether it starts as an object does, or a list of objects.
  static func looksLikeJSON(_ text: String) -> Bool {
    ["[{\"", "{\""].contains(where: opening(of: text).hasPrefix)
  }

  private static func opening(of text: String) -> String {
    String(bytes: Array(text.utf8.lazy.filter { !$0.isSpace }.prefix(3)))
  }

  mutating func readJSON(_ text: String, _ lines: [NumberedLine], name: String) throws -> String? {
    let opening = Self.opening(of: text)
    let isArray = opening.hasPrefix("[")
    guard isArray || opening.hasPrefix("{") else { return nil }
    var entries: [(place: String, value: JSONValue?)]
    do {
      let whole = try JSONValue(parsing: text)
      if whole["roots"] != nil || (whole["guid"] != nil && whole["children"] != nil) {
        return readBrowserTree(whole)
      }
      entries = zip(1..., Self.entries(of: whole)).map { ("entry \($0)", $1) }
    } catch {
      entries = isArray ? [] : lines.map { ($0.place, try? JSONValue(parsing: $0.trimmed)) }
      guard entries.contains(where: { $0.value?.kind == .object }) else {
        guard Self.looksLikeJSON(text) else { return nil }
        throw Failure("\(name): \(error); nothing was imported")
      }
    }
    var columns = Columns()
    let records = entries.compactMap { place, value in
      value.map { value in
        value.kind == .object
          ? SavedRecord(value, columns: &columns, at: place)
          : SavedRecord(
            [(columns.named(value.string.flatMap(WebAddress.init) == nil ? "id" : "url"), Cell(value))],
            at: place)
      }
    }
    let isKnown = { (record: SavedRecord) in
      record.link != nil || ((record.isItem || record.isBare) && record.itemId != nil)
    }
    guard entries.isEmpty || records.contains(where: isKnown) else { return nil }
    for entry in entries where entry.value == nil { skip(at: entry.place, "it is not valid JSON") }
    return add(records) ?? "JSON"
  }

  /// The elements of a list; else the objects with links, however deep in wrappers; else the value alone.
  private static func entries(of whole: JSONValue) -> [JSONValue] {
    if let elements = whole.elements ?? listNames.lazy.compactMap({ whole[$0]?.elements }).first {
      return elements
    }
    var found: [JSONValue] = []
    var unvisited = [whole]
    while let value = unvisited.popLast() {
      if ["url", "href", "given_url"].contains(where: { value[$0]?.kind == .string }) {
        found.append(value)
        continue
      }
      var inner = value.elements ?? []
      value.forEachMember { inner.append($1) }
      unvisited += inner.filter(\.isContainer).reversed()
    }
    return found.isEmpty ? [whole] : found
  }

  /// Chrome's and Firefox's own files, in which `id` is the browser's number.
  private mutating func readBrowserTree(_ root: JSONValue) -> String {
    var nodes: [(node: JSONValue, folders: [String], depth: Int)] = [(root, [], 0)]
    var count = 0
    while let (node, folders, depth) = nodes.popLast() {
      node["roots"]?.forEachMember { nodes.append(($1, [], 1)) }
      // The root and the folders right below it are the browser's own.
      let name = depth > 1 ? (node["name"] ?? node["title"])?.string : nil
      let inner = Array((folders + [name].compactMap(\.self)).prefix(Self.deepestFolder))
      nodes += (node["children"]?.elements ?? []).reversed().map { ($0, inner, depth + 1) }
      guard let link = (node["url"] ?? node["uri"])?.string else { continue }
      count += 1
      let seconds =
        node["dateAdded"]?.integer.map { $0 / 1_000_000 }
        ?? node["date_added"]?.integer.map { $0 / 1_000_000 - Self.chromeEpoch }
      addLink(
        link, created: seconds.flatMap(Timestamp.seconds(fromEpoch:)),
        tags: [node["tags"]?.string ?? ""] + folders, note: nil, at: "entry \(count)")
    }
    return "a browser's bookmarks"
  }
}
