import Basics
import HackerNews
import Services
import TerminalText

extension Command {
  static let user = Command(
    name: "user", summary: "Print a member's profile, stories and comments", forms: ["NAME"],
    details: "With --json, an archived profile is the first row, with the type \"user\".",
    examples: ["user pg --limit 20"], activity: "Searching"
  ) {
    Variant(MemberRequest.self, and: [Signature](.fetch), formats: .documents) { request, context in
      try context.fetchIfAsked(.member(request.name)) {
        let (profile, items) = try context.services.member(request)
        try context.printResults(titled: request.name + " on Hacker News") {
          try context.startPager()
          if let profile { try print(profile, context) }
          try context.present(items)
        }
      }
    }
  }
}

private func print(_ profile: Profile, _ context: Context) throws {
  guard !context.wantsJSON else { return try context.console.print(json: profile.json) }
  guard let document = context.document else {
    return try context.console.print(context.console.theme.lines(profile) + [Line()])
  }
  let facts = [
    profile.karma.map { "\($0.grouped) karma" },
    profile.created.map { "since \(context.calendar.day(of: $0))" },
  ]
  let summary = Block.paragraph([Run(facts.compactMap(\.self).joined(separator: ", "))], quoteDepth: 0)
  try document.text([summary] + Markup.blocks(profile.about ?? ""))
}
