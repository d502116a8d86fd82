import Basics
import HackerNews
import Import
import JSON
import Platform
import Services

package enum BookmarkFormat: String, CaseIterable, Sendable {
  case json, jsonl, csv, markdown, html, epub, ids

  /// The format that a file's ending stands for.
  package init?(path: String) {
    let ending = path.split(separator: ".").dropFirst().last?.lowercased() ?? ""
    self.init(rawValue: ["md": "markdown", "ndjson": "jsonl", "htm": "html", "txt": "ids"][ending] ?? ending)
  }

  package var fileEnding: String { [.markdown: "md", .ids: "txt"][self] ?? rawValue }
}

extension Parameter<BookmarkFormat> {
  package static let bookmarkFormat = choice(
    "format", "The export's format (default: by --output's ending, else json)")
}

/// Writes bookmarks for other programs. Titles and notes stay text in every format.
package struct BookmarkExport {
  private enum TextFormat: String {
    case json, jsonl, csv, markdown, html, ids
  }

  private static let csvHeader =
    "id,type,title,url,hn_url,by,time,score,comments,bookmarked_at,tags,note,text"

  private let services: Services
  private let calendar: LocalCalendar
  private let chapters: ChapterRequest?
  private var hasContents: Bool { chapters != nil }

  /// With `chapters`, each bookmark's thread and saved article are written too. Only an EPUB shortens them.
  package init(services: Services, chapters: ChapterRequest?) {
    self.services = services.withoutMutes
    self.chapters = chapters
    calendar = services.calendar
  }

  package func write(_ entries: [SavedEntry], as format: BookmarkFormat, to output: Output) throws {
    guard let format = TextFormat(rawValue: format.rawValue) else {
      return try writeBook(entries, to: output)
    }
    try write(entries, asText: format) { try output.write($0.utf8) }
  }

  private func writeBook(_ entries: [SavedEntry], to output: Output) throws {
    let document = Document(
      .epub, title: "Hacker News bookmarks, \(calendar.today)",
      enclosing: chapters.map { Enclosures($0, services: services) }, calendar: calendar
    ) { output }
    for saved in entries {
      var row = DocumentRow(saved.entry.item, story: saved.story)
      row.isArchived = saved.isArchived
      row.remark = saved.bookmark.tags.map { "#" + $0 }.joined(separator: " ").nonEmpty
      let note = saved.bookmark.note?.lines.map(Block.plain) ?? []
      row.quote = note + (row.item.isComment ? Markup.blocks(row.item.text ?? "") : [])
      try document?.add(row)
    }
    try document?.finish()
  }

  private func write(_ entries: [SavedEntry], asText format: TextFormat, to output: (String) throws -> Void)
    throws
  {
    let (opening, closing) = frame(of: format, isEmpty: entries.isEmpty)
    try output(opening)
    for (position, saved) in entries.enumerated() {
      let contents = try hasContents ? services.contents(ofBookmark: saved.bookmark.id) : BookmarkContents()
      let text =
        switch format {
        case .json: (position == 0 ? "\n" : ",\n") + json(saved, contents).jsonText
        case .jsonl: json(saved, contents).jsonText + "\n"
        case .csv: csv(saved, contents)
        case .markdown: markdown(saved, contents).map { $0 + "\n" }.joined()
        case .html: html(saved, contents).text
        case .ids:
          ([saved.bookmark.id] + contents.thread.map(\.entry.item.id)).uniqued.map { "\($0)\n" }.joined()
        }
      try output(text)
    }
    try output(closing)
  }

  private func frame(of format: TextFormat, isEmpty: Bool) -> (opening: String, closing: String) {
    switch format {
    case .json: ("[", isEmpty ? "]\n" : "\n]\n")
    case .jsonl, .ids: ("", "")
    case .csv:
      (Self.csvHeader + (hasContents ? ",in_thread_of,parent,depth,article" : "") + "\r\n", "")
    case .markdown: (BookmarkFile.markdownHeading + "\n\n", "")
    case .html:
      (
        """
        <!DOCTYPE NETSCAPE-Bookmark-file-1>
        <META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
        <TITLE>Hacker News bookmarks</TITLE>
        <H1>Hacker News bookmarks</H1>
        <DL><p>

        """, "</DL><p>\n"
      )
    }
  }

  private func json(_ saved: SavedEntry, _ contents: BookmarkContents) -> JSONObject {
    var object = saved.json(calendar: calendar)
    if hasContents { object.add("comments", contents.thread.map { $0.json(calendar: calendar) }) }
    object.add("article", contents.article?.json)
    return object
  }

  /// A thread's comments follow their bookmark as rows of their own, without a `bookmarked_at`.
  private func csv(_ saved: SavedEntry, _ contents: BookmarkContents) -> String {
    func row(_ item: Item, title: String?, bookmark: Bookmark?, more: [String?]) -> String {
      let own = [
        bookmark.map { Timestamp.iso($0.created) }, CSVText.field(bookmark?.tags.joined(separator: ",")),
        CSVText.field(bookmark?.note), CSVText.field(item.plainText),
      ]
      return CSVText.row(CSVText.fields(of: item, title: title) + own + (hasContents ? more : [])) + "\n"
    }
    let replies = contents.thread.map { reply in
      let place = [saved.bookmark.id, reply.entry.item.container, reply.depth].map { $0.map(String.init) }
      return row(reply.entry.item, title: nil, bookmark: nil, more: place + [nil])
    }
    let article = CSVText.field(contents.article?.plainText)
    return row(
      saved.entry.item, title: saved.title, bookmark: saved.bookmark, more: [nil, nil, nil, article])
      + replies.joined()
  }

  private func markdown(_ saved: SavedEntry, _ contents: BookmarkContents) -> [String] {
    let item = saved.entry.item
    var below = item.isComment ? MarkdownText.quoted(MarkdownText.lines(html: item.text ?? "")) : []
    if !saved.bookmark.tags.isEmpty {
      below.append("- Tags: " + MarkdownText.escaped(saved.bookmark.tags.joined(separator: ", ")))
    }
    if let note = saved.bookmark.note { below.append("- Note: " + MarkdownText.escaped(note)) }
    if hasContents, !item.isComment, let text = item.text {
      below += [""] + MarkdownText.quoted(MarkdownText.lines(html: text))
    }
    if let article = contents.article {
      below += [""] + MarkdownText.quoted(["**Article**", ""] + MarkdownText.lines(of: article.blocks))
    }
    for row in contents.thread {
      let text = MarkdownText.lines(html: row.entry.item.text ?? "")
      below +=
        [""]
        + MarkdownText.quoted(
          ["**\(MarkdownText.escaped(row.byline(calendar: calendar)))**", ""] + text, depth: row.depth)
    }
    let date = item.time.map { ", \(calendar.day(of: $0))" } ?? ""
    return ["- " + MarkdownText.summary(of: item, title: saved.title) + date]
      + below.map { $0.isEmpty ? "" : "  " + $0 }
  }

  /// The link is the item's page on the site, from which the id can be read back.
  private func html(_ saved: SavedEntry, _ contents: BookmarkContents) -> HTML {
    let item = saved.entry.item
    let bookmark = saved.bookmark
    let tags: HTML = bookmark.tags.isEmpty ? "" : #" TAGS="\#(bookmark.tags.joined(separator: ","))""#
    var text: HTML =
      #"<DT><A HREF="\#(item.discussionURL)" ADD_DATE="\#(bookmark.created)"\#(tags)>\#(saved.title)</A>\#n"#
    var quotes: [(depth: Int, blocks: [Block])] = contents.thread.map { row in
      (
        row.depth,
        [.heading([Run(row.byline(calendar: calendar))], level: 3)] + Markup.blocks(row.entry.item.text ?? "")
      )
    }
    if let article = contents.article { quotes.insert((0, article.blocks), at: 0) }
    if hasContents, !item.isComment, let own = item.text {
      quotes.insert((0, Markup.blocks(own)), at: 0)
    }
    if bookmark.note != nil || !quotes.isEmpty { text += "<DD>\(bookmark.note ?? "")\n" }
    for (depth, blocks) in quotes {
      text +=
        "<blockquote style=\"margin-left:\(min(depth, 12) * 2)em\">\(ProseWriter(for: .bookmarks).html(of: blocks))</blockquote>\n"
    }
    return text
  }
}
