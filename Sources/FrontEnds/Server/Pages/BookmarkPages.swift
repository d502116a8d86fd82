import Basics
import Documents
import HTTP
import HackerNews
import SearchText
import Services

extension Visit {
  private static let bookmarksPerPage = 100
  private static let mostTags = 40

  func bookmarksPage() throws -> View {
    var asked = try read(BookmarksRequest.self, and: [Signature](.offset))
    let query = asked.query
    let offset = min(try arguments[.offset] ?? 0, Int(Int32.max))
    let limit = try pageLength(default: Self.bookmarksPerPage)
    (asked.place, asked.limit) = (try bookmarkPlace(), offset + limit + 1)
    let page = try services.bookmarks(asked)
    let rest = page.rows.dropFirst(offset)
    let listed = Array(rest.prefix(limit))
    let isWhole = rest.count <= limit && !arguments.has(.after)
    let count = isWhole ? page.rows.count : try services.bookmarkCount(matching: query)
    let rows = RowWriter(self, highlighter: Highlighter(query)).knowing(listed.map(\.entry))
    let feed = Address("/bookmarks.atom").with(.query, arguments.text(of: .query))
    let empty =
      query.clauses.isEmpty
      ? "No bookmarks yet. The star beside a story or a comment keeps it here." : "No bookmark matches."
    let last = rest.count > limit ? listed.last?.bookmark : nil
    let more = last.map { address.without(.offset).with(.after, "\($0.created).\($0.id)") }
    let tags = try tagTabs()
    let list = rows.list(try render(listed) { row(of: $0, rows: rows) })
    let content: HTML = """
      <div class="bar"><h1>Bookmarks <span>\(count.grouped)</span></h1><form class="line" action="/bookmarks"><input type="search" name="q" value="\(arguments.text(of: .query) ?? "")" \
      placeholder="Titles, notes and tags" aria-label="Look in the bookmarks" data-key="/"><button class="wide-only">Find</button></form>\
      <div class="along">\(if: count > 0, Self.keepButton)\(exportMenu(feed: feed, listing: listed))</div></div>\(tags)\(notices(of: page))\(if: count == 0, .emptyState(empty))
      <div id="list">\(list)\
      \(more.map { HTML.more("Older bookmarks", at: $0) })</div>
      """
    return View(title: "Bookmarks", section: .bookmarks, feed: feed, content: content)
  }

  func bookmarkEditor() throws -> View {
    let id = try arguments.value(of: .id)
    let saved = try services.savedEntry(id)
    let name = try saved?.title ?? services.name(of: try services.item(id))
    let tags = saved?.bookmark.tags.joined(separator: ", ") ?? ""
    let note = saved?.bookmark.note ?? ""
    let back = backAddress ?? Address("/bookmarks")
    let remove: HTML =
      #"<button formaction="/bookmarks/remove" name="sure" value="1">Remove the bookmark</button>"#
    let fields: HTML = """
      \(HTML.hidden("id", String(id)))\(HTML.hidden("old_tags", tags))\(HTML.hidden("old_note", note))\
      <label>Tags, with commas between them<input name="tags" value="\(tags)" autocapitalize="none" autofocus></label>\
      <label>Note<textarea name="note" rows="5">\(note)</textarea></label>\
      <div class="bar"><button class="primary">Save</button>\(if: saved != nil, remove)\
      <a href="\(back)" data-returns>Go back</a></div>
      """
    let content: HTML = """
      <h1>Bookmark</h1><p class="lead">\(HTML.link(name, to: .item(id)))</p>\
      \(form(to: "/bookmarks/edit", style: "stack", back: back, fields))\(if: !mayWrite, .readOnlyHint)
      """
    return View(title: "Bookmark: \(name)", section: .bookmarks, content: content)
  }

  func bookmarkExport() throws -> Response {
    let format = try arguments[.bookmarkFormat] ?? .json
    let entries = try services.bookmarks(try read(BookmarksRequest.self)).rows
    let export = BookmarkExport(
      services: services, chapters: arguments.has(.withComments) ? ChapterRequest() : nil)
    return try .download(named: "bookmarks." + format.fileEnding) {
      try export.write(entries, as: format, to: $0)
    }
  }

  private func bookmarkPlace() throws -> Bookmark.Place {
    guard let text = arguments.text(of: .after) else { return .top }
    guard let (time, number) = text.cut(at: "."), let created = Int(time), let id = number.wholeNumber else {
      throw Refusal(.badRequest, "after needs a bookmark's time and id, as in 1714521600.9, not '\(text)'")
    }
    return Bookmark.Place(created: created, id: id)
  }

  private func row(of saved: SavedEntry, rows: RowWriter) -> HTML {
    let bookmark = saved.bookmark
    let item = saved.entry.item
    let tags = bookmark.tags.map { tag -> HTML in
      #"<a class="tag" href="\#(Self.address(ofTag: tag))">\#(tag)</a>"#
    }
    let editor = Address("/bookmarks/edit").with(.id, String(bookmark.id)).with(.back, address.description)
    let note = bookmark.note.map { note -> HTML in #"<p class="note">\#(rows.prose.marked(note))</p>"# }
    let below: HTML = """
      \(note)<p class="facts">\(tags)<span>saved \(calendar.day(of: bookmark.created).inWords)</span>\
      \(if: !saved.isArchived, "<span>not archived yet</span>")\(if: mayWrite, .link("edit", to: editor))</p>
      """
    let snippet = item.isComment ? rows.prose.highlighter?.snippet(of: item) : nil
    let excerpt = rows.excerpt(snippet ?? "", of: item)
    return rows.row(saved.entry, story: saved.story, excerpt: excerpt, below: below)
  }

  private func tagTabs() throws -> HTML? {
    let tags = try services.tags(ofBookmarksMatching: Query()).prefix(Self.mostTags).map { tag, count in
      let address = Self.address(ofTag: tag)
      return ("\(tag) \(count.grouped)", address, address.fields.first?.value == arguments.text(of: .query))
    }
    return tags.isEmpty ? nil : .tabs("Tags", [("All", Address("/bookmarks"), !arguments.has(.query))] + tags)
  }

  private func exportMenu(feed: Address, listing listed: [SavedEntry]) -> HTML {
    let export = feed.at("/bookmarks/export")
    let links: [(String, BookmarkFormat)] = [
      ("JSON", .json), ("CSV", .csv), ("Markdown", .markdown), ("For a browser", .html),
    ]
    let withComments = export.with(.bookmarkFormat, "markdown").with(.withComments)
    return """
      <details class="menu"><summary>Download</summary><div>\
      \(if: !listed.isEmpty, downloadLinks(listed.map(\.bookmark.id), titled: "Hacker News bookmarks, \(calendar.today)"))\
      <p>Export with tags and notes</p>\
      \(links.map { HTML.link($0, to: export.with(.bookmarkFormat, $1.rawValue)) })\
      \(HTML.link("Markdown with threads", to: withComments))\
      \(HTML.link("EPUB with threads", to: withComments.with(.bookmarkFormat, "epub")))\(feedLink(feed))</div></details>
      """
  }

  private static func address(ofTag tag: String) -> Address {
    Address("/bookmarks").with(.query, tag.contains(where: \.isWhitespace) ? "tag:\"\(tag)\"" : "tag:\(tag)")
  }
}

extension HTML {
  static let readOnlyHint: HTML =
    #"<p class="aside">This server is read-only, so nothing can be changed here.</p>"#
}
