import Basics
import HTTP
import HackerNews
import JSON
import SearchText

/// Writes search hits, with the attributes that a request asks for.
struct HitShape {
  private static let highlightable: Set = [
    "author", "title", "url", "story_text", "comment_text", "job_text", "story_title", "story_url",
  ]

  /// Nil stands for all.
  private let retrieved: Set<String>?
  private let highlighted: Set<String>
  private let highlighter: Highlighter
  private let words: [String]
  private let frontPage: Set<Int>

  init(_ request: Request, highlighter: Highlighter, frontPage: Set<Int>) {
    func names(_ parameter: String) -> Set<String>? {
      request[parameter].map { Set(AlgoliaList.names(in: $0)) }.flatMap { $0.contains("*") ? nil : $0 }
    }
    retrieved = names("attributesToRetrieve")
    highlighted = Self.highlightable.intersection(names("attributesToHighlight") ?? Self.highlightable)
    words = FoldedText(request["query"] ?? "").words.uniqued
    self.highlighter = highlighter
    self.frontPage = frontPage
  }

  func json(_ item: Item, story: Item?) -> JSONObject {
    let texts: [(name: String, value: String?)] = [
      ("author", item.by ?? ""), ("title", item.title), ("url", item.url?.nonEmpty),
      (Self.textName(of: item), item.text?.nonEmpty), ("story_title", story?.title),
      ("story_url", story?.url?.nonEmpty),
    ]
    let facts: [(name: String, value: (any JSONWritable)?)] = [
      ("_tags", tags(of: item)), ("created_at", Timestamp.iso(item.time ?? 0)),
      ("created_at_i", item.time ?? 0), ("points", item.isComment ? nil : item.score),
      ("num_comments", item.isComment ? nil : item.descendants.map { max(0, $0) }),
      ("parent_id", item.parent), ("story_id", item.root), ("children", item.kids), ("parts", item.parts),
      // Another archive asks for these by name: the site's order of replies, and whose copy this is.
      ("kids", retrieved == nil ? nil : item.kids),
      ("provenance", retrieved == nil ? nil : item.provenance?.json),
    ]
    var hit: JSONObject = ["objectID": String(item.id)]
    var highlights = JSONObject()
    for case (let name, let text?) in texts {
      if retrieved?.contains(name) != false { hit.add(name, text) }
      if highlighted.contains(name) { highlights.add(name, highlight(of: text)) }
    }
    for case (let name, let value?) in facts where retrieved?.contains(name) != false { hit.add(name, value) }
    if !highlighted.isEmpty { hit.add("_highlightResult", highlights) }
    return hit
  }

  private static func textName(of item: Item) -> String {
    item.isComment ? "comment_text" : item.type == "job" ? "job_text" : "story_text"
  }

  private func tags(of item: Item) -> [String] {
    let tags = [
      item.type, item.by.map { "author_" + $0 }, item.root.map { "story_\($0)" },
      Query.Kind.ask.includes(item) ? "ask_hn" : nil, Query.Kind.show.includes(item) ? "show_hn" : nil,
      frontPage.contains(item.id) ? "front_page" : nil,
    ]
    return tags.compactMap(\.self)
  }

  private func highlight(of html: String) -> JSONObject {
    let bytes = Array(html.utf8)
    var value: [UInt8] = []
    var matches: Set<ArraySlice<UInt8>> = []
    var markup = MarkupState()
    var copied = 0
    for range in highlighter.ranges(in: html) {
      markup.read(bytes, upTo: range.lowerBound)
      guard !markup.isInside else { continue }
      value += bytes[copied..<range.lowerBound] + "<em>".utf8 + bytes[range] + "</em>".utf8
      matches.insert(bytes[range])
      copied = range.upperBound
    }
    let foundWords = matches.flatMap { FoldedText(String(bytes: $0)).words }
    let matchedWords = words.filter { word in foundWords.contains { $0.utf8.starts(with: word.utf8) } }
    let level = matches.isEmpty ? "none" : matchedWords.count == words.count ? "full" : "partial"
    return [
      "value": String(bytes: value + bytes[copied...]), "matchLevel": level, "matchedWords": matchedWords,
    ]
  }
}

/// Follows HTML from its start, to tell where a mark would break a tag or a character reference.
private struct MarkupState {
  private var position = 0
  private var isInTag = false
  private var isInReference = false

  var isInside: Bool { isInTag || isInReference }

  mutating func read(_ html: [UInt8], upTo end: Int) {
    for byte in html[position..<end] {
      if byte == "<" || byte == ">" { isInTag = byte == "<" }
      if !byte.isAlphanumeric, byte != "#" { isInReference = byte == "&" }
    }
    position = end
  }
}

/// An item with its replies nested in it. It is written without recursion, as threads can be very deep.
struct ItemTree: JSONWritable {
  /// Depth first, from depth 0.
  let nodes: [(item: Item, depth: Int)]

  func writeJSON(to bytes: inout [UInt8]) {
    var openCount = 0
    for (item, depth) in nodes where depth == 0 || item.type != "pollopt" {
      if openCount > depth { bytes.append(text: String(repeating: "]}", count: openCount - depth) + ",") }
      bytes += Self.node(item).jsonBytes.dropLast()
      bytes.append(text: ",\"children\":[")
      openCount = depth + 1
    }
    bytes.append(text: nodes.isEmpty ? "null" : String(repeating: "]}", count: openCount))
  }

  private static func node(_ item: Item) -> JSONObject {
    func orNull(_ value: (any JSONWritable)?) -> any JSONWritable { value ?? JSONNull() }
    let time = item.time ?? 0
    return [
      "id": item.id, "type": orNull(item.type), "author": item.by ?? "",
      "created_at": Timestamp.iso(time).dropLast() + ".000Z" as String, "created_at_i": time,
      "title": orNull(item.title), "url": orNull(item.url?.nonEmpty), "text": orNull(item.text),
      "points": orNull(item.isComment ? nil : item.score), "parent_id": orNull(item.container),
      "story_id": orNull(item.root), "options": item.parts ?? [], "provenance": item.provenance?.json,
    ]
  }
}
