import Basics
import HackerNews
import Services

extension Command {
  static let related = Command(
    name: "related", summary: "List a story's other submissions, mentions and similar stories", forms: ["ID"],
    details:
      "A mention is a comment that links to the thread or to its page. A comment's ID stands for its story.",
    options: [
      Option("--limit", value: "N", "List at most N in all (default: 30 of each kind); 0 lists all"), .format,
      .plain,
    ],
    examples: ["related 8863"],
    activity: "Searching"
  ) { context in
    let arguments = context.arguments
    let story = try context.services.story(
      of: try context.services.item(try Item.id(from: try arguments.onlyWord("an item id"))))
    let limit = try arguments.limit()
    var page = try context.services.related(to: story.id, limitForEach: try arguments.limit(default: 30))
    page.cut(at: limit)
    try context.beginDocument(titled: "Related to: " + story.name(in: nil), extraColumn: "relation")
    let printer = HitPrinter(context, highestId: page.rows.map(\.entry.item.id).max() ?? 0)
    try context.present(page) { related in
      guard !context.wantsJSON else { return try context.print(json: related) }
      try printer.print(related.hit, under: related.relation.heading, extra: related.relation.rawValue)
    }
  }
}
