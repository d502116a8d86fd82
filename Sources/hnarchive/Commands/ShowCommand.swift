import Archive
import Basics
import HackerNews
import Presentation
import Sync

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
    let id = try Item.id(from: try arguments.onlyWord("an item id"))
    let (depth, limit) = (try arguments.number("--depth") ?? .max, try arguments.limit())
    if arguments.has("--mark") { try arguments.forbid(["--no-mark"], with: "--mark") }
    try context.fetchIfAsked {
      try $0.fetchThreads(around: [id])
    } then: {
      guard let discussion = try context.library().discussion(around: id, showsDead: arguments.has("--dead"))
      else {
        throw context.notArchived(id)
      }
      let rows = Array(
        select(from: discussion.rows, focus: id, depth: depth, onlyNew: arguments.has("--new")).prefix(limit))
      try print(rows, of: discussion, context: context)
      if arguments.has("--mark") || (context.console.isTerminal && !arguments.has("--no-mark")) {
        try context.console.output.flush()
        try context.state().mark(rows.filter { !$0.isPlaceholder }.map(\.entry.item.id), read: true)
      }
      if discussion.lacksItems {
        context.hint("Some comments are not archived; 'hnarchive sync \(id)' gets the whole thread.")
      } else if discussion.hasGuessedOrder {
        context.hint(
          "Replies are oldest first where the site's order is not known; 'hnarchive sync \(id)' gets it.")
      }
      if arguments.has("--new"), !rows.contains(where: { $0.entry.item.isComment && !$0.entry.isRead }) {
        context.hint("No unread comments.")
      }
    }
  }
}

/// The rows down to `depth` below the focus, and with `onlyNew` just those that lead to an unread comment.
private func select(from all: [Discussion.Row], focus id: Int, depth: Int, onlyNew: Bool) -> [Discussion.Row]
{
  let focusDepth = all.first { $0.entry.item.id == id }?.depth ?? 0
  var nextDepth = 0
  return all.reversed().filter { row in
    guard row.depth - focusDepth <= depth || !row.entry.item.isComment else { return false }
    let isWanted = !onlyNew || !row.entry.item.isComment || (!row.entry.isRead && !row.isPlaceholder)
    guard isWanted || row.depth <= focusDepth || nextDepth > row.depth else { return false }
    nextDepth = row.depth
    return true
  }.reversed()
}

private func print(_ rows: [Discussion.Row], of discussion: Discussion, context: Context) throws {
  let console = context.console
  if context.wantsJSON {
    for row in rows { try console.print(json: row.json(calendar: context.calendar)) }
    return
  }
  try context.page()
  if context.arguments.has("--plain") {
    return try console.print(PlainLayout(theme: console.theme).lines(rows))
  }
  let layout = ThreadLayout(discussion, theme: console.theme)
  for (position, row) in rows.enumerated() {
    let followsOption =
      row.entry.item.type == "pollopt" && rows[safe: position - 1]?.entry.item.type == "pollopt"
    if position > 0, !followsOption { try console.print(layout.gap(before: row)) }
    try console.print(layout.lines(row))
  }
}
