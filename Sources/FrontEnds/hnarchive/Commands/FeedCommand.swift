import Basics
import HackerNews
import Services

extension Command {
  static let feed = Command(
    name: "feed", summary: "List a feed as it was at the last sync",
    forms: [Feed.names.joined(separator: "|")], examples: ["feed top --limit 30"]
  ) {
    Variant(FeedRequest.self, formats: .documents) { request, context in
      let page = try context.services.feed(request)
      try context.printResults(titled: "Hacker News", extraColumn: "rank", hasComments: false) {
        try context.present(page, printRow: context.print)
      }
    }
  }
}
