import Basics
import HackerNews

/// The bookmark files that are read line by line. Each reader returns its format's name, or nil.
extension BookmarkFile {
  /// circumflex: a `[[favorites]]` table for each story.
  mutating func readTOML(_ lines: [NumberedLine]) -> String? {
    func opensTable(_ line: NumberedLine) -> Bool {
      line.trimmed.filter { $0 != " " }.lowercased().hasPrefix("[[favorites]]")
    }
    guard lines.contains(where: { $0.trimmed.hasPrefix("[[") && opensTable($0) }) else { return nil }
    var tables: [(start: NumberedLine, id: String?)] = []
    var isInLongString = false
    for line in lines {
      if !isInLongString, line.trimmed.hasPrefix("[["), opensTable(line) {
        tables.append((line, nil))
      } else if !isInLongString, let table = tables.last, table.id == nil,
        let (key, value) = line.trimmed.cut(at: "="), key.trimmed.lowercased() == "id"
      {
        tables[tables.count - 1].id = value.prefix { $0 != "#" }.filter { !"\"'_".contains($0) }.trimmed
      }
      if let (_, rest) = line.text.cut(at: "\"\"\""), rest.cut(at: "\"\"\"") == nil {
        isInLongString.toggle()
      }
    }
    for (start, id) in tables { add(id?.wholeNumber, from: id ?? "", at: start.place) }
    return "circumflex"
  }

  /// The text that our own Markdown stands for, but for its line breaks.
  private static func unescaped(_ markdown: String) -> String {
    var isEscaped = false
    return String(
      String.UnicodeScalarView(
        markdown.unicodeScalars.filter { scalar in
          isEscaped = scalar == "\\" && !isEscaped
          return !isEscaped
        }))
  }

  /// Our own Markdown, in which only the outermost list's items are bookmarks.
  mutating func readMarkdown(_ lines: [NumberedLine]) -> String? {
    guard lines[0].trimmed == Self.markdownHeading else { return nil }
    var entries: [(line: NumberedLine, tags: String?, note: String?)] = []
    for line in lines.dropFirst() {
      if line.text.first?.isWhitespace == false {
        entries.append((line, nil, nil))
      } else if !entries.isEmpty, let tags = line.trimmed.removingPrefix("- Tags: ") {
        entries[entries.count - 1].tags = Self.unescaped(tags)
      } else if !entries.isEmpty, let note = line.trimmed.removingPrefix("- Note: ") {
        entries[entries.count - 1].note = Self.unescaped(note)
      }
    }
    for (line, tags, note) in entries {
      // A story can link to another item; its own page comes last.
      add(
        Item.linkedIds(inText: line.text).last, tags: [tags ?? ""], note: note, from: line.trimmed,
        at: line.place)
    }
    return "Markdown"
  }

  /// Harmonic: `8863q1714564800000-121003q1714564900000`.
  mutating func readHarmonic(_ lines: [NumberedLine]) -> String? {
    guard lines[0].trimmed.utf8.first?.isDigit == true || lines[0].trimmed.prefix(40).contains("q") else {
      return nil
    }
    let entries = lines.flatMap { $0.trimmed.split(separator: "-") }.map { text in
      (
        text: text,
        parts: text.trimmed.split(separator: "q", omittingEmptySubsequences: false).map(\.wholeNumber)
      )
    }
    func isValid(_ parts: [Int?]) -> Bool { parts.count == 2 && !parts.contains(nil) }
    guard !entries.isEmpty, entries.count(where: { isValid($0.parts) }) * 2 >= entries.count else {
      return nil
    }
    for (number, (text, parts)) in zip(1..., entries) {
      let created =
        isValid(parts)
        ? parts[1].map { $0 / 1000 }.flatMap { $0 > 0 && Item.validTimes.contains($0) ? $0 : nil } : nil
      add(isValid(parts) ? parts[0] : nil, created: created, from: String(text), at: "entry \(number)")
    }
    return "Harmonic"
  }

  /// Materialistic: a title, the story's link and its page on the site. The link may be to another item.
  mutating func readMaterialistic(_ lines: [NumberedLine]) -> String? {
    var ids: [Int] = []
    /// The entries whose link is to another item.
    var doubtful: [NumberedLine] = []
    var position = 0
    var entries = 0
    while position < lines.count {
      if position + 2 < lines.count, !lines[position].isLink,
        Item.linkedIds(inText: lines[position].text).isEmpty, lines[position + 1].isLink,
        lines[position + 2].isLink, lines[safe: position + 3]?.isLink != true,
        let id = Item.linkedId(in: lines[position + 2].trimmed)
      {
        ids.append(id)
        if let linked = Item.linkedId(in: lines[position + 1].trimmed), linked != id {
          doubtful.append(lines[position + 1])
        }
        entries += 1
        position += 3
      } else {
        ids += Item.linkedIds(inText: lines[position].text)
        position += 1
      }
    }
    guard entries * 3 * 2 >= lines.count else { return nil }
    for id in ids { add(id, from: "", at: "") }
    // If all are, the file could as well be headings with two links each.
    for line in doubtful where doubtful.count == entries {
      skip(at: line.place, "it was taken for the link of the story on the next line")
    }
    return "Materialistic"
  }

  /// Hacki, and our own `ids`.
  mutating func readIds(_ lines: [NumberedLine]) -> String? {
    let ids = lines.map { $0.trimmed.wholeNumber ?? Item.linkedId(in: $0.trimmed) }
    guard lines.contains(where: { $0.trimmed.wholeNumber != nil }),
      ids.count(where: { $0 != nil }) * 2 >= lines.count,
      !zip(lines, ids).contains(where: { $1 == nil && !Item.linkedIds(inText: $0.text).isEmpty })
    else { return nil }
    for (line, id) in zip(lines, ids) { add(id, from: line.trimmed, at: line.place) }
    return "a list of ids"
  }

  /// Any text with links. On a line that links to an item, other links are taken for that story's.
  mutating func readLinks(_ lines: [NumberedLine]) -> String? {
    let ids = lines.flatMap { Item.linkedIds(inText: $0.text) }.uniqued
    for id in ids { add(id, from: "", at: "") }
    for line in lines where Item.linkedIds(inText: line.text).isEmpty {
      for link in Run(line.text).splitAtBareLinks().compactMap(\.link) {
        addLink(link, created: nil, tags: [], note: nil, at: line.place)
      }
    }
    return ids.isEmpty && skipped.isEmpty ? nil : "text with links"
  }
}
