import Archive
import Basics
import HackerNews
import Presentation
import SearchText
import Sync

extension Command {
  static let user = Command(
    name: "user", summary: "Print a member's profile, stories and comments", forms: ["NAME"],
    details: "With --json, an archived profile is the first row, with the type \"user\".",
    options: [
      Option("--in", choices: SearchRequest.Scope.names, "What to list (default: all)"), .limit, .fetch,
    ],
    examples: ["user pg --limit 20"]
  ) { context in
    let name = try context.arguments.onlyWord("a name")
    var query = Query()
    query.require(.author(name))
    var request = SearchRequest(query, scope: try context.arguments.choice("--in") ?? .all, order: .recent)
    request.limit = try context.arguments.limit()
    try context.fetchIfAsked {
      try $0.fetchUser(name)
    } then: {
      let searcher = try context.searcher()
      let ids = try searcher.search(request).ids
      try context.page()
      guard let profile = try searcher.library.profile(name) else {
        try context.printHits(ids, of: request, library: searcher.library)
        let held =
          ids.isEmpty && searcher.library.mutes.isEmpty
          ? "Nothing by \(name) is archived" : "The profile is not archived, and items may be missing"
        return context.hint("\(held); 'hnarchive sync --user \(name)' gets everything.")
      }
      if context.wantsJSON {
        try context.console.print(json: profile.json)
      } else {
        try context.console.print(context.console.theme.lines(profile) + [Line()])
      }
      try context.printHits(ids, of: request, library: searcher.library)
    }
  }
}
