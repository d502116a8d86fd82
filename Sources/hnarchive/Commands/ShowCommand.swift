import Basics
import HackerNews
import Interchange
import Presentation
import Services

extension Command {
  static let show = Command(
    name: "show", summary: "Print a story with its comments, or a comment in its place", forms: ["ID"],
    details: """
      ID is a number or a link to the item. On a terminal, what is printed is marked as read; in a pager, only its \
      first screen.
      """,
    options: [
      Option("--depth", value: "N", "Only replies down to this depth; 0 is the story alone"),
      Option("--new", "Only unread comments, with their ancestors"),
      Option("--dead", "Include dead comments"), .removed,
      Option("--mark", "Mark all that is printed as read"),
      Option("--no-mark", "Do not mark anything as read"),
      .limit, .plain, .format, .fetch,
    ],
    examples: ["show 8863", "show 'https://news.ycombinator.com/item?id=8863' --depth 1"]
  ) { context in
    let arguments = context.arguments
    let request = try ThreadRequest(id: try Item.id(from: try arguments.onlyWord("an item id")), arguments)
    if arguments.has("--mark") { try arguments.forbid(["--no-mark"], with: "--mark") }
    let marksRead = arguments.has("--mark") || (context.console.isTerminal && !arguments.has("--no-mark"))
    try context.fetchIfAsked(.threads(around: [request.id])) {
      let (page, discussion) = try context.services.thread(request)
      let seenCount = try print(page, of: discussion, context: context)
      guard marksRead else { return }
      let read = page.rows.prefix(arguments.has("--mark") ? .max : max(1, seenCount))
      if page.rows.dropFirst(read.count).contains(where: { !$0.isPlaceholder && !$0.entry.isRead }) {
        context.hint(
          "Only the first screen is marked as read; 'hnarchive show \(request.id) --mark' marks it all.")
      }
      // Nothing is marked unless it was written.
      try context.flushResults()
      try context.services.mark(read.filter { !$0.isPlaceholder }.map(\.entry.item.id), read: true)
    }
  }
}

/// Returns how many of the rows are sure to be on screen.
private func print(_ page: Page<Discussion.Row>, of discussion: Discussion, context: Context) throws -> Int {
  try context.beginDocument(
    titled: discussion.rows.first?.entry.item.name(in: nil) ?? "", extraColumn: "depth")
  if context.wantsJSON {
    try context.present(page, printRow: context.print(json:))
  } else if let document = context.document {
    try context.present(page) { try document.add($0, submitter: discussion.story?.by) }
  } else {
    let console = context.console
    let rows = try lines(of: page.rows, in: discussion, context: context)
    try context.startPager()
    defer { context.tell(about: page) }
    return try rows.count { lines in
      try console.print(lines)
      return !console.isPastFirstScreen
    }
  }
  return page.rows.count
}

/// Each row's lines.
private func lines(of rows: [Discussion.Row], in discussion: Discussion, context: Context) throws -> [[Line]]
{
  let theme = context.console.theme
  let related = try discussion.story.flatMap { story in
    try context.services.relatedCounts(of: story).map {
      theme.lines(of: $0, hint: "hnarchive related \(story.id)")
    }
  }
  if context.arguments.has("--plain") {
    var lines = PlainLayout(theme: theme).lines(rows)
    if let related, !lines.isEmpty { lines[0].insert(contentsOf: related, at: 1) }
    return lines
  }
  var layout = ThreadLayout(discussion, theme: theme)
  layout.remarks = related ?? []
  return rows.enumerated().map { position, row in
    let previous = rows[safe: position - 1]?.entry.item
    let continuesOptions = previous?.type == "pollopt" && row.entry.item.type == "pollopt"
    return (previous == nil || continuesOptions ? [] : [layout.gap(before: row)]) + layout.lines(row)
  }
}
