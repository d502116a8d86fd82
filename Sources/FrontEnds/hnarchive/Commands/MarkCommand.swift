import Basics
import Services

extension Command {
  static let mark = Command(
    name: "mark", summary: "Mark items as read or unread",
    forms: ["read|unread ID...", "read|unread --day DATE"],
    details:
      "With --day, only the stories that 'day' would list now are marked, so a late riser still shows as unread. "
      + "- stands for the ids on standard input.",
    examples: ["mark read 8863 121003", "mark read --day yesterday"], readsIds: true, activity: "Marking"
  ) {
    Variant(MarkRequest.self) { request, context in
      let marked = try context.services.mark(request)
      context.noteMuted(marked.mutedCount)
      let count = marked.rows.count
      try context.report(
        "Marked \(count.counting("item")) as \(request.mark.rawValue).",
        json: ["marked": count, "read": request.mark == .read])
    }
  }
}
