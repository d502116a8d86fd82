import Basics
import HackerNews
import Interchange
import Presentation
import SearchText
import Services

private enum Action: String, CaseIterable {
  case list, tags, add, remove, export, `import`

  var options: [String] {
    switch self {
    case .list: ["--limit", "--removed", "--plain"]
    case .tags: ["--limit"]
    case .add: ["--tag", "--untag", "--note"]
    case .remove: []
    case .import: ["--match-links", "--date-order"]
    case .export: ["--format", "--output", "--output-dir", "--with-comments", "--limit", "--removed"]
    }
  }
}

extension Command {
  static let bookmarks = Command(
    name: "bookmarks", summary: "List, add, remove, export and import bookmarks",
    forms: [
      "[list] [QUERY]", "tags [QUERY]", "add ID... [--tag T]... [--note TEXT]", "remove ID...",
      "export [QUERY] [--format F] [--output FILE | --output-dir DIR]", "import FILE [--match-links]",
    ],
    details: """
      A query also looks in notes and tags. Adding a bookmark again edits it. An id that is not archived is \
      kept, and the next sync gets its thread. Import reads each of the exports, browsers' bookmark files, the \
      files of Pocket, Pinboard, Instapaper, Raindrop, wallabag, Harmonic, Materialistic and circumflex, lists of \
      ids, and any text with links to items.
      """,
    keywords: Action.names,
    options: [
      Option("--tag", value: "TAG", "Add a tag; can be repeated"),
      Option("--untag", value: "TAG", "Take a tag off"),
      Option("--note", value: "TEXT", "Set the note; an empty one removes it"),
      Option(
        "--format", choices: BookmarkFormat.names,
        "The export's format (default: by --output's ending, else json)"),
      Option("--output", value: "FILE", "Export to a file, which is replaced only once the new one is whole"),
      Option("--output-dir", value: "DIR", "Export a Markdown file for each bookmark, named by its id"),
      Option("--plain", "With --json, add plain_text"),
      .dateOrder, Option("--with-comments", "Export each thread and saved article too"),
      Option("--match-links", "Import a link to another site as the archive's best submission of it"), .limit,
      .removed,
    ],
    examples: [
      "bookmarks add 8863 --tag startups --note 'The famous comment'", "bookmarks tag:startups",
      "bookmarks export --format markdown", "bookmarks import favorites.toml",
    ],
    takesQuery: true,
    activity: "Working"
  ) { context in
    let arguments = context.arguments
    let named = arguments.words.first.flatMap(Action.init)
    // "bookmarks ad 123" is a slip, not a search.
    if named == nil, arguments.words.count > 1, (try? arguments.ids(skipping: 1)) != nil,
      let nearest = Spelling.nearest(to: arguments.words[0], among: Action.names)
    {
      throw Failure.usage("unknown action '\(arguments.words[0])'; did you mean '\(nearest)'?")
    }
    let action = named ?? .list
    let foreign = Action.allCases.flatMap(\.options).filter { !action.options.contains($0) }
    if let tag = arguments["--tag"], action == .list || action == .export {
      throw Failure.usage("--tag is for 'bookmarks add'; to choose by a tag, write tag:\(tag)")
    }
    try arguments.forbid(foreign, with: "'bookmarks \(action.rawValue)'")
    let words = Array(arguments.words.dropFirst(named == nil ? 0 : 1))
    switch action {
    case .add: try add(try arguments.ids(skipping: 1), context)
    case .remove: try remove(try arguments.ids(skipping: 1), context)
    case .list: try list(words, context)
    case .tags: try listTags(words, context)
    case .export: try exportBookmarks(words, context)
    case .import: try importBookmarks(words, context)
    }
  }
}

private func add(_ ids: [Int], _ context: Context) throws {
  var edit = BookmarkEdit(ids: ids)
  edit.addedTags = context.arguments.all("--tag")
  edit.removedTags = context.arguments.all("--untag")
  edit.note = context.arguments["--note"]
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

private func remove(_ ids: [Int], _ context: Context) throws {
  for (id, wasThere) in zip(ids, try context.services.removeBookmarks(ids)) {
    try context.report(
      wasThere ? "Removed bookmark \(id)" : "\(id) was not bookmarked", json: ["id": id, "removed": wasThere])
  }
}

private func list(_ words: [String], _ context: Context) throws {
  let query = try Query(parsing: words.joined(separator: " "), calendar: context.calendar)
  let page = try context.services.bookmarks(matching: query, limit: try context.arguments.limit())
  guard !context.wantsJSON else { return try context.present(page, printRow: context.print(json:)) }
  guard let highestId = page.rows.map(\.bookmark.id).max() else {
    context.tell(about: page)
    return context.hint(
      words.isEmpty ? "No bookmarks yet; 'hnarchive bookmarks add ID' makes one." : "No bookmark matches.")
  }
  let console = context.console
  try context.startPager()
  console.theme.highlighter = Highlighter(query)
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

private func listTags(_ words: [String], _ context: Context) throws {
  let query = try Query(parsing: words.joined(separator: " "), calendar: context.calendar)
  let tags = try context.limited(try context.services.tags(ofBookmarksMatching: query))
  for (tag, count) in tags {
    try context.answer(count.grouped.rightAligned(in: 6) + "  " + tag, json: ["tag": tag, "count": count])
  }
  if tags.isEmpty, !context.wantsJSON {
    context.hint("No tags; 'hnarchive bookmarks add ID --tag TAG' adds one.")
  }
}
