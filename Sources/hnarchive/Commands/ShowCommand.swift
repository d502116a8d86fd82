import Basics
import HackerNews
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
      .limit, .plain, .fetch,
    ],
    examples: ["show 8863", "show 'https://news.ycombinator.com/item?id=8863' --depth 1"]
  ) { context in
    let arguments = context.arguments
    var request = ThreadRequest(id: try Item.id(from: try arguments.onlyWord("an item id")))
    request.depth = try arguments.number("--depth") ?? .max
    request.limit = try arguments.limit()
    request.onlyUnread = arguments.has("--new")
    request.showsDead = arguments.has("--dead")
    if arguments.has("--mark") { try arguments.forbid(["--no-mark"], with: "--mark") }
    let marksRead = arguments.has("--mark") || (context.console.isTerminal && !arguments.has("--no-mark"))
    try context.fetchIfAsked(.threads(around: [request.id])) {
      let (page, discussion) = try context.services.thread(request)
      try print(page, of: discussion, context: context)
      guard marksRead else { return }
      // Nothing is marked unless it was written.
      try context.console.output.flush()
      try context.services.mark(page.rows.filter { !$0.isPlaceholder }.map(\.entry.item.id), read: true)
    }
  }
}

private func print(_ page: Page<Discussion.Row>, of discussion: Discussion, context: Context) throws {
  guard !context.wantsJSON else { return try context.present(page, printRow: context.print(json:)) }
  let console = context.console
  try context.startPager()
  if context.arguments.has("--plain") {
    try console.print(PlainLayout(theme: console.theme).lines(page.rows))
    return context.tell(about: page)
  }
  let layout = ThreadLayout(discussion, theme: console.theme)
  var previous: Item?
  try context.present(page) { row in
    let continuesOptions = previous?.type == "pollopt" && row.entry.item.type == "pollopt"
    if previous != nil, !continuesOptions { try console.print(layout.gap(before: row)) }
    try console.print(layout.lines(row))
    previous = row.entry.item
  }
}
