import Basics
import Interchange
import Presentation
import Services

extension Command {
  static let top = Command(
    name: "top", summary: "List the commonest sites, authors or links among a query's matches",
    forms: ["\(TopRequest.Subject.names.joined(separator: "|")) [QUERY...]"],
    details: """
      Without a query, everything counts. A comment has its story's site, and no points. The links are a story's own \
      and those in its text, or those that a comment cites; all spellings of one page count together.
      """,
    keywords: TopRequest.Subject.names,
    options: [
      .countedScope, Option("--sort", choices: TopRequest.Order.names, "The order (default: count)"),
      Option("--min-points", value: "N", "Only stories with N points or more, or their comments"),
      Option("--since", value: "DATE", "Only from this day on"),
      Option("--until", value: "DATE", "Only up to this day"),
      Option("--format", choices: ["csv"], "Print a table"),
      Option("--limit", value: "N", "List at most N (default: 30); 0 lists all"),
    ],
    examples: ["top authors sqlite", "top links book --in comments", "top sites date:2024 --sort points"],
    takesQuery: true,
    activity: "Counting"
  ) { context in
    let arguments = context.arguments
    guard let word = arguments.words.first else { throw arguments.missing("'sites', 'authors' or 'links'") }
    var form = SearchForm(text: arguments.words.dropFirst().joined(separator: " "))
    form.scope = try arguments.choice("--in")
    form.minPoints = try arguments.number("--min-points") ?? 0
    form.times = try arguments.period(in: context.calendar).map(context.calendar.times)
    var request = TopRequest(
      try .named(word, what: "list"), among: try form.request(calendar: context.calendar))
    request.order = try arguments.choice("--sort") ?? .count
    request.limit = try arguments.limit(default: 30)
    let format: DocumentFormat? = try arguments.choice("--format")
    guard format ?? .csv == .csv else { throw Failure.usage("top has only --format csv") }
    if format != nil { try arguments.forbid(["--json"], with: "--format") }
    let page = try context.services.top(request)
    if format != nil {
      for line in page.rows.csvLines { try context.console.output.line(line) }
      return context.tell(about: page)
    }
    guard !context.wantsJSON else {
      return try context.present(page) { try context.console.print(json: $0.json) }
    }
    try context.startPager()
    try context.console.print(
      context.console.theme.lines(of: page.rows, showsPoints: request.search.scope != .comments))
    context.tell(about: page)
  }
}
