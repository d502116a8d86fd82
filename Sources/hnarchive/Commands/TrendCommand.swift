import Basics
import HackerNews
import Interchange
import Platform
import Presentation
import Services

extension Command {
  static let trend = Command(
    name: "trend", summary: "Chart how often queries match over time", forms: ["QUERY..."],
    details: """
      Each argument is one query, in the language of 'search'. A share is the matches over all of the period's live \
      stories or comments in the archive. Periods that the archive may not hold whole are marked. Mutes do not apply.
      """,
    options: [
      Option(
        "--by", choices: PeriodLength.names, "The periods (default: by the span, years, months or days)"),
      .countedScope, Option("--since", value: "DATE", "From this day on (default: the first archived one)"),
      Option("--until", value: "DATE", "Up to this day (default: the last archived one)"),
      Option(
        "--format", choices: TrendFormat.names, "Print a table or a picture (default: by --output's ending)"),
      Option("--output", value: "FILE", "Write to a file, which is replaced only once the new one is whole"),
      .limit,
    ],
    examples: [
      "trend rust golang",
      "trend '\"remote work\"' --in comments --by month --since 2019 --output remote.svg",
    ],
    takesQuery: true,
    activity: "Counting"
  ) { context in
    let arguments = context.arguments
    guard !arguments.words.isEmpty else { throw arguments.missing("a query") }
    guard !arguments.words.contains("OR") else {
      throw Failure.usage(
        "each argument is one query, so one with OR needs quotes: trend 'rust OR zig' python")
    }
    let path = arguments["--output"].flatMap { $0 == "-" ? nil : $0 }
    let format = try arguments.choice("--format") ?? path.map(TrendFormat.init(path:))
    if path == nil, format != nil { try arguments.forbid(["--json"], with: "--format") }
    if format != nil || !context.wantsJSON {
      try arguments.forbid(["--limit"], with: "a chart or a table, only with --json")
    }
    var request = try TrendRequest(queries: arguments.words, arguments, calendar: context.calendar)
    request.namesPeaks = format == nil && !context.wantsJSON
    let trend = try context.services.trend(request)
    context.tell(trend.notices)
    guard let format else { return try print(trend, context) }
    let write = { (output: Output) in
      for line in format.lines(of: trend) { try output.line(line) }
    }
    guard let path else { return try write(context.console.output) }
    try context.write(to: path, fill: write)
    try context.report("Wrote \(path).", json: ["path": path])
  }
}

private func print(_ trend: Trend, _ context: Context) throws {
  guard !context.wantsJSON else {
    for row in try context.limited(trend.rows) { try context.console.print(json: row.json) }
    return
  }
  try context.startPager()
  try context.console.print(TrendLayout(trend, theme: context.console.theme).lines)
}

extension TrendFormat {
  init(path: String) throws {
    guard let format = path.split(separator: ".").last.flatMap({ Self(rawValue: $0.lowercased()) }) else {
      throw Failure.usage("the ending of \(path) names no format; add --format csv or --format svg")
    }
    self = format
  }
}
