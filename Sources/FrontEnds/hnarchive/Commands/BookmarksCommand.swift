import Basics
import Documents
import SearchText
import Services
import TerminalText

extension Command {
  static let bookmarks = Command(
    name: "bookmarks", summary: "List, add, remove, export and import bookmarks",
    forms: [
      "[list] [QUERY]", "tags [QUERY]", "add ID... [--tag T]... [--note TEXT]", "remove ID...",
      "export [QUERY] [--format F] [--output FILE | --output-dir DIR]", "import FILE [--match-links]",
    ],
    details: """
      A query also looks in notes and tags. Adding a bookmark again edits it. An id that is not archived is \
      kept, and the next sync gets its thread. - stands for the ids on standard input. \
      Import reads each of the exports, browsers' bookmark files, the \
      files of Pocket, Pinboard, Instapaper, Raindrop, wallabag, Harmonic, Materialistic and circumflex, lists of \
      ids, and any text with links to items.
      """,
    examples: [
      "bookmarks add 8863 --tag startups --note 'The famous comment'", "bookmarks tag:startups",
      "bookmarks export --format markdown", "bookmarks import favorites.toml",
    ],
    advice: [
      "tag": "write: bookmarks add VALUE --tag TAG", "note": "write: bookmarks add VALUE --note TEXT",
      "untag": "write: bookmarks add VALUE --untag TAG", "--format": "write: bookmarks export --format VALUE",
    ], readsIds: true, activity: "Working"
  ) {
    Variant(
      action: "list", BookmarksRequest.self,
      and: [Signature](.plain.explained("With --json, add plain_text")), run: list)
    Variant(action: "tags", BookmarksRequest.self, without: [Signature](.removed), run: listTags)
    Variant(action: "add", BookmarkEdit.self, run: add)
    Variant(action: "remove", taking: [Signature](.ids), run: remove)
    Variant(
      action: "export", BookmarksRequest.self,
      and: [Signature](.bookmarkFormat, .exportFile, .exportFolder, .withComments)
        + ChapterRequest.signatures, run: exportBookmarks)
    Variant(action: "import", BookmarkImportRequest.self, run: importBookmarks)
  }
}

private func add(_ asked: BookmarkEdit, _ context: Context) throws {
  var edit = asked
  edit.ids = asked.ids.uniqued
  try context.present(try context.services.edit(edit)) { edited in
    let saved = edited.saved
    let verb =
      switch edited.outcome {
      case .added: "Bookmarked"
      case .changed, .keptNewerNote: "Updated"
      case .unchanged: "Already bookmarked"
      }
    let what = saved.isArchived ? ": \(saved.title)" : "; the next sync gets its thread"
    try context.report("\(verb) \(saved.bookmark.id)\(what)", json: saved.json(calendar: context.calendar))
  }
}

private func remove(_ context: Context) throws {
  let ids = try context.arguments.value(of: .ids).uniqued
  for (id, wasThere) in zip(ids, try context.services.removeBookmarks(ids, isConfirmed: true)) {
    try context.report(
      wasThere ? "Removed bookmark \(id)" : "\(id) was not bookmarked", json: ["id": id, "removed": wasThere])
  }
}

private func list(_ request: BookmarksRequest, _ context: Context) throws {
  if context.isPlain, !context.wantsJSON {
    throw Mistake.needs(Parameter.plain.signature, oneOf: [Signature](.json))
  }
  let page = try context.services.bookmarks(request)
  guard !context.wantsJSON else { return try context.present(page, printRow: context.print(json:)) }
  guard let highestId = page.rows.map(\.bookmark.id).max() else {
    context.tell(about: page)
    return context.hint(
      request.query.clauses.isEmpty
        ? "No bookmarks yet; 'hnarchive bookmarks add ID' makes one."
        : "No bookmark matches '\(request.query.source)'; 'hnarchive help bookmarks' lists the actions.")
  }
  let console = context.console
  try context.startPager()
  console.theme.highlighter = Highlighter(request.query)
  let layout = ListLayout(theme: console.theme, highestId: highestId, showsDates: true)
  try console.print(layout.header)
  try context.present(page) { saved in
    var entry = saved.entry
    if !saved.isArchived { entry.item.title = "(not archived yet)" }
    let excerpt = entry.item.isComment ? console.theme.highlighter.snippet(of: entry.item).nonEmpty : nil
    try console.print(layout.rows(entry, story: saved.story, excerpt: excerpt))
    if let remarks = console.theme.remarks(on: saved.bookmark) { try console.print(layout.details(remarks)) }
  }
}

private func listTags(_ request: BookmarksRequest, _ context: Context) throws {
  let tags = try context.limited(try context.services.tags(ofBookmarksMatching: request.query))
  for (tag, count) in tags {
    try context.answer(count.grouped.rightAligned(in: 6) + "  " + tag, json: ["tag": tag, "count": count])
  }
  if tags.isEmpty, !context.wantsJSON {
    context.hint("No tags; 'hnarchive bookmarks add ID --tag TAG' adds one.")
  }
}
