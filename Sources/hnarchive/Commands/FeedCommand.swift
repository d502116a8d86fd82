import Basics
import HackerNews
import Services

extension Command {
  static let feed = Command(
    name: "feed", summary: "List a feed as it was at the last sync",
    forms: [Feed.names.joined(separator: "|")],
    keywords: Feed.names, options: [.limit, .plain, .format], examples: ["feed top --limit 30"]
  ) { context in
    try context.arguments.allowWords(1)
    let feed = try Feed.named(context.arguments.words.first ?? "top", what: "feed")
    try context.beginDocument(titled: "Hacker News", extraColumn: "rank")
    let page = try context.services.feed(feed, filter: try RankingFilter(context.arguments))
    try context.present(page, printRow: context.print)
  }
}
