import Basics
import HackerNews
import Services

private enum Mark: String, CaseIterable {
  case read, unread
}

extension Command {
  static let mark = Command(
    name: "mark", summary: "Mark items as read or unread",
    forms: ["read|unread ID...", "read|unread --day DATE"],
    details:
      "With --day, only the stories that 'day' would list now are marked, so a late riser still shows as unread.",
    keywords: Mark.names,
    options: [
      Option("--day", value: "DATE", "Mark the stories of these days"),
      Option("--min-points", value: "N", "With --day: only stories with N points or more"),
    ],
    examples: ["mark read 8863 121003", "mark read --day yesterday"],
    activity: "Marking"
  ) { context in
    let arguments = context.arguments
    guard let word = arguments.words.first else { throw arguments.missing("'read' or 'unread'") }
    let mark = try Mark.named(word, what: "mark")
    let ids: [Int]
    if let days = try arguments["--day"].map(context.calendar.days) {
      try arguments.allowWords(1)
      let marked = try context.services.mark(listedBy: DayRequest(.days(days)), read: mark == .read)
      context.noteMuted(marked.mutedCount)
      ids = marked.rows
    } else {
      ids = try arguments.ids(skipping: 1)
      try context.services.mark(ids, read: mark == .read)
    }
    try context.report(
      "Marked \(ids.count.counting("item")) as \(mark.rawValue).",
      json: ["marked": ids.count, "read": mark == .read])
  }
}
