import Archive
import Basics
import HackerNews
import Interchange
import Platform
import Presentation
import SearchText
import UserData

private enum Action: String, CaseIterable {
  case list, add, remove, export, `import`

  var options: [String] {
    switch self {
    case .list: ["--limit", "--removed"]
    case .add: ["--tag", "--untag", "--note"]
    case .remove, .import: []
    case .export: ["--format", "--output", "--with-comments", "--limit", "--removed"]
    }
  }
}

extension Command {
  static let bookmarks = Command(
    name: "bookmarks", summary: "List, add, remove, export and import bookmarks",
    forms: [
      "[list] [QUERY]", "add ID... [--tag T]... [--note TEXT]", "remove ID...",
      "export [QUERY] [--format F] [--output FILE]", "import FILE",
    ],
    details: """
      A query also looks in notes and tags. Adding a bookmark again edits it. An id that is not archived is \
      kept, and the next sync gets its thread. Import reads each of the exports, browsers' bookmark files, the \
      files of Hacki, Harmonic, Materialistic, circumflex, Ember and Hackers, and any text with links to items.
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
      Option("--with-comments", "Export each thread and saved article too"), .limit, .removed,
    ],
    examples: [
      "bookmarks add 8863 --tag startups --note 'The famous comment'", "bookmarks tag:startups",
      "bookmarks export --format markdown", "bookmarks import favorites.toml",
    ],
    takesQuery: true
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
    case .export: try exportBookmarks(words, context)
    case .import: try importBookmarks(words, context)
    }
  }
}

private func add(_ ids: [Int], _ context: Context) throws {
  let arguments = context.arguments
  let (added, removed) = (
    Bookmark.tags(from: arguments.all("--tag")), Bookmark.tags(from: arguments.all("--untag"))
  )
  let state = try context.state()
  let saved = try state.transaction {
    try ids.map { id in
      let old = try state.bookmark(id)
      var bookmark = old ?? Bookmark(id: id, created: context.calendar.now)
      bookmark.tags = (bookmark.tags + added).uniqued.filter { !removed.contains($0) }
      if let note = arguments["--note"] { bookmark.note = note.nonEmpty }
      if bookmark != old { try state.save(bookmark) }
      return (
        bookmark: bookmark,
        verb: old == nil ? "Bookmarked" : bookmark == old ? "Already bookmarked" : "Updated"
      )
    }
  }
  let entries = try context.readBookmarks { library in
    try saved.map { try library.savedEntry(for: $0.bookmark) }
  }
  for ((bookmark, verb), entry) in zip(saved, entries) {
    let what = entry.isArchived ? ": \(entry.title)" : "; the next sync gets its thread"
    try context.report("\(verb) \(bookmark.id)\(what)", json: entry.json(calendar: context.calendar))
  }
}

private func remove(_ ids: [Int], _ context: Context) throws {
  let state = try context.state()
  for (id, wasThere) in zip(ids, try state.transaction { try ids.map(state.removeBookmark) }) {
    try context.report(
      wasThere ? "Removed bookmark \(id)" : "\(id) was not bookmarked", json: ["id": id, "removed": wasThere])
  }
}

private func list(_ words: [String], _ context: Context) throws {
  let query = try Query(parsing: words.joined(separator: " "), calendar: context.calendar)
  let limit = try context.arguments.limit()
  let entries = try context.readBookmarks { try $0.savedEntries(matching: query) }.prefix(limit)
  let console = context.console
  guard !context.wantsJSON else {
    for entry in entries { try console.print(json: entry.json(calendar: context.calendar)) }
    return
  }
  guard let highestId = entries.map(\.bookmark.id).max() else {
    return context.hint(
      words.isEmpty ? "No bookmarks yet; 'hnarchive bookmarks add ID' makes one." : "No bookmark matches.")
  }
  try context.page()
  console.theme.highlighter = Highlighter(query)
  let layout = ListLayout(theme: console.theme, highestId: highestId, showsDates: true)
  try console.print(layout.header)
  for saved in entries {
    var entry = saved.entry
    if !saved.isArchived { entry.item.title = "(not archived yet)" }
    let excerpt = entry.item.isComment ? console.theme.highlighter.snippet(of: entry.item).nonEmpty : nil
    try console.print(layout.rows(entry, story: saved.story, excerpt: excerpt))
    if let remarks = console.theme.remarks(on: saved.bookmark) { try console.print(layout.details(remarks)) }
  }
}
