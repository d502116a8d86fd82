import Basics
import HackerNews
import Interchange
import Presentation
import SearchText
import Services

extension Command {
  static let user = Command(
    name: "user", summary: "Print a member's profile, stories and comments", forms: ["NAME"],
    details: "With --json, an archived profile is the first row, with the type \"user\".",
    options: [
      Option("--in", choices: SearchRequest.Scope.names, "What to list (default: all)"), .limit, .full,
      .format, .plain, .fetch,
    ],
    examples: ["user pg --limit 20"],
    activity: "Searching"
  ) { context in
    let request = try MemberRequest(name: try context.arguments.onlyWord("a name"), context.arguments)
    try context.beginDocument(titled: request.name + " on Hacker News")
    try context.fetchIfAsked(.member(request.name)) {
      let (profile, items) = try context.services.member(request)
      try context.startPager()
      if let profile, context.wantsJSON {
        try context.console.print(json: profile.json)
      } else if let profile, let document = context.document {
        let facts = [
          profile.karma.map { "\($0.grouped) karma" },
          profile.created.map { "since \(context.calendar.day(of: $0))" },
        ]
        let summary = Block.paragraph([Run(facts.compactMap(\.self).joined(separator: ", "))], quoteDepth: 0)
        try document.text([summary] + Markup.blocks(profile.about ?? ""))
      } else if let profile {
        try context.console.print(context.console.theme.lines(profile) + [Line()])
      }
      try context.present(items)
    }
  }
}
