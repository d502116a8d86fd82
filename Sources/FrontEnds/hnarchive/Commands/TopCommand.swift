import Basics
import Services

extension Command {
  static let top = Command(
    name: "top", summary: "List the commonest sites, authors or links among a query's matches",
    forms: ["\(TopRequest.Subject.names.joined(separator: "|")) [QUERY...]"],
    details: """
      Without a query, everything counts. A comment has its story's site, and no points. The links are a story's own \
      and those in its text, or those that a comment cites; all spellings of one page count together.
      """,
    examples: ["top authors sqlite", "top links book --in comments", "top sites date:2024 --sort points"],
    activity: "Counting"
  ) {
    Variant(TopRequest.self, formats: [.csv]) { request, context in
      let (page, scope) = try context.services.top(request)
      let console = context.console
      try context.printResults(isPublic: true) {
        try context.startPager()
        switch context.format {
        case nil: try console.print(console.theme.lines(of: page.rows, showsPoints: scope != .comments))
        case .json: for row in page.rows { try console.print(json: row.json) }
        default: for line in page.rows.csvLines { try console.output.line(line) }
        }
        context.tell(about: page)
      }
    }
  }
}
