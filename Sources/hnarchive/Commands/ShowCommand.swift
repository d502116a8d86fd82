import Basics
import HackerNews
import Interchange
import Presentation
import Services

extension Command {
  static let show = Command(
    name: "show", summary: "Print a story with its comments, or a comment in its place", forms: ["ID"],
    details: "ID is a number or a link to the item. On a terminal, what is printed is marked as read.",
    options: [
      Option("--depth", value: "N", "Only replies down to this depth; 0 is the story alone"),
      Option("--new", "Only unread comments, with their ancestors"),
      Option("--dead", "Include dead comments"), .removed,
      Option("--mark", "Mark what is printed as read"), Option("--no-mark", "Do not mark anything as read"),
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
      try print(page, of: discussion, context: context)
      guard marksRead else { return }
      // Nothing is marked unless it was written.
      try context.flushResults()
      try context.services.mark(page.rows.filter { !$0.isPlaceholder }.map(\.entry.item.id), read: true)
    }
  }
}

private func print(_ page: Page<Discussion.Row>, of discussion: Discussion, context: Context) throws {
  try context.beginDocument(
    titled: discussion.rows.first?.entry.item.name(in: nil) ?? "", extraColumn: "depth")
  guard !context.wantsJSON else { return try context.present(page, printRow: context.print(json:)) }
  if let document = context.document {
    return try context.present(page) { try document.add($0, submitter: discussion.story?.by) }
  }
  let console = context.console
  let related = try discussion.story.flatMap { story in
    try context.services.relatedCounts(of: story).map {
      console.theme.lines(of: $0, hint: "hnarchive related \(story.id)")
    }
  }
  try context.startPager()
  if context.arguments.has("--plain") {
    var lines = PlainLayout(theme: console.theme).lines(page.rows)
    if let related { lines.insert(contentsOf: related, at: min(1, lines.count)) }
    try console.print(lines)
    return context.tell(about: page)
  }
  var layout = ThreadLayout(discussion, theme: console.theme)
  layout.remarks = related ?? []
  var previous: Item?
  try context.present(page) { row in
    let continuesOptions = previous?.type == "pollopt" && row.entry.item.type == "pollopt"
    if previous != nil, !continuesOptions { try console.print(layout.gap(before: row)) }
    try console.print(layout.lines(row))
    previous = row.entry.item
  }
}
