import Basics
import HackerNews
import Platform

/// The bookmarks in a file from this program, a browser or another app.
package struct BookmarkFile {
  package struct Skipped: Equatable, Sendable {
    /// Such as "line 12".
    package let place: String
    package let reason: String
    /// For a link to another site, the page, and the bookmark that a submission of it would get.
    fileprivate var link: SavedLink?
  }

  fileprivate struct SavedLink: Equatable, Sendable {
    let page: WebAddress
    let bookmark: Bookmark
  }

  /// How our own Markdown starts.
  package static let markdownHeading = "# Hacker News bookmarks"
  /// An export can have the pages' icons or texts in it. Any other text is far smaller, or is not bookmarks.
  private static let sizeLimits = (export: 250_000_000, otherText: 5_000_000)

  package private(set) var format = "an empty file"
  package private(set) var bookmarks: [Bookmark] = []
  package private(set) var skipped: [Skipped] = []
  /// Entries that are kept without their dates.
  package private(set) var undated: [Skipped] = []
  let dateOrder: Timestamp.FieldOrder?
  private let now: Int

  /// Detects the format, and fails if there is none. A bookmark without a date gets `now`.
  package init(reading source: ByteSource, now: Int, dateOrder: Timestamp.FieldOrder? = nil) throws {
    self.dateOrder = dateOrder
    self.now = now
    let start = source.peek(1 << 16)
    guard start.prefix(1024).count(where: { $0 == 0 }) < 4 else {
      throw Failure(
        "\(source.name) is not a text file; have the program export its bookmarks, as HTML if it is a browser"
      )
    }
    let isExport = Self.startsAsExport(TextDecoder.text(ofLines: Array(start)))
    guard isExport || source.peek(Self.sizeLimits.otherText + 1).count <= Self.sizeLimits.otherText else {
      throw Failure(
        "\(source.name) is no export that hnarchive knows, and is larger than the \(Self.sizeLimits.otherText.asSize) "
          + "that other text can have; nothing was imported")
    }
    let text = TextDecoder.text(ofLines: try source.readAll(limit: Self.sizeLimits.export))
    let lines = NumberedLine.all(in: text)
    guard !lines.isEmpty else { return }
    guard !lines[0].trimmed.hasPrefix("{\"\(StateFile.marker)\"") else {
      throw Failure("\(source.name) is from 'hnarchive state export'; 'hnarchive state import' reads it")
    }
    // Each reader leaves everything as it was unless the file is in its format.
    let detected =
      try readTOML(lines) ?? readJSON(text, lines, name: source.name) ?? readMarkup(text, name: source.name)
      ?? readMarkdown(lines) ?? readCSV(text, lines) ?? readHarmonic(lines) ?? readMaterialistic(lines)
      ?? readIds(lines) ?? readLinks(lines)
    guard let detected else {
      throw Failure(
        "\(source.name) is in no format that hnarchive knows, and has no links to Hacker News items; nothing was imported"
      )
    }
    format = detected
  }

  private static func startsAsExport(_ start: String) -> Bool {
    let lines = NumberedLine.all(in: start)
    return looksLikeJSON(start) || markupFormat(of: start) != nil || csvHeader(among: lines) != nil
      || lines.first?.trimmed == Self.markdownHeading
  }

  /// Adds a bookmark; without a valid id, it notes what stood in the id's place.
  mutating func add(
    _ id: Int?, created: Int? = nil, tags: [String] = [], note: String? = nil,
    from written: @autoclosure () -> String, at place: @autoclosure () -> String
  ) {
    guard let id, Item.validIds.contains(id) else {
      return skip(
        at: place(), written().isEmpty ? "it has no id" : "'\(written().prefix(60))' is not an item id")
    }
    bookmarks.append(
      Bookmark(id: id, created: created ?? now, tags: Bookmark.tags(from: tags), note: note?.nonEmpty))
  }

  mutating func addLink(_ link: String, created: Int?, tags: [String], note: String?, at place: String) {
    if let id = Item.linkedId(in: link) {
      return add(id, created: created, tags: tags, note: note, from: link, at: place)
    }
    let bookmark = Bookmark(
      id: 0, created: created ?? now, tags: Bookmark.tags(from: tags), note: note?.nonEmpty)
    skipped.append(
      Skipped(
        place: place, reason: "it is not a link to a Hacker News item",
        link: WebAddress(link).map { SavedLink(page: $0, bookmark: bookmark) }))
  }

  /// The pages of the entries that were skipped as links to other sites.
  package var linkedPages: [WebAddress] { skipped.compactMap(\.link?.page) }

  /// Turns those entries into bookmarks of the stories given, one for each of `linkedPages`.
  package mutating func bookmarkLinkedPages(as stories: [Int?]) {
    var stories = stories[...]
    let entries = skipped
    skipped = entries.compactMap { entry in
      guard var bookmark = entry.link?.bookmark else { return entry }
      guard let id = stories.popFirst() ?? nil else {
        return Skipped(place: entry.place, reason: "no story in the archive links to that page")
      }
      bookmark.id = id
      bookmarks.append(bookmark)
      return nil
    }
  }

  mutating func noteUndated(at place: String, _ reason: String) {
    undated.append(Skipped(place: place, reason: reason))
  }

  mutating func skip(at place: String, _ reason: String) {
    skipped.append(Skipped(place: place, reason: reason))
  }
}

struct NumberedLine {
  let number: Int
  let text: String
  let trimmed: String

  init(number: Int, text: String) {
    self.number = number
    self.text = text
    trimmed = text.trimmed
  }

  /// Blank lines are left out.
  static func all(in text: String) -> [NumberedLine] {
    zip(1..., text.lines).map(NumberedLine.init).filter { !$0.trimmed.isEmpty }
  }

  var place: String { "line \(number)" }
  var isLink: Bool { !trimmed.utf8.contains(32) && WebAddress(trimmed) != nil }
}

extension Item {
  /// The items that a text links to, in order.
  static func linkedIds(inText text: String) -> [Int] {
    let isBoundary = { (byte: UInt8) in byte.isSpace || byte >= 0x80 || "\"'<>()[]{}|,;*`".utf8.contains(byte)
    }
    // JSON may escape slashes, and HTML escapes the "&" between parameters.
    let words = Entities.decoded(text).utf8.filter { $0 != "\\" }.split(whereSeparator: isBoundary)
    return words.compactMap { word in
      guard word.count > 28, word.contains(where: { $0 == "?" }) else { return nil }
      let start = word.indices.first { WebAddress.schemeLength(in: word[$0...]) != nil } ?? word.startIndex
      let end = word.lastIndex(where: \.isAlphanumeric) ?? word.endIndex - 1
      return start < end ? linkedId(in: String(bytes: word[start...end])) : nil
    }
  }
}
