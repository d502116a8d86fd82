import Basics
import Documents
import Services
import TerminalText

extension Command {
  static let trend = Command(
    name: "trend", summary: "Chart how often queries match over time", forms: ["QUERY..."],
    details: """
      Each argument is one query, in the language of 'search'. A share is the matches over all of the period's live \
      stories or comments in the archive. Periods that the archive may not hold whole are marked. Mutes do not apply.
      """,
    examples: [
      "trend rust golang",
      "trend '\"remote work\"' --in comments --by month --since 2019 --output remote.svg",
    ], activity: "Counting"
  ) {
    Variant(TrendRequest.self, and: [Signature](.limit), formats: Trend.formats) { asked, context in
      guard !asked.queries.contains("OR") else {
        throw Failure.usage(
          "each argument is one query, so one with OR needs quotes: trend 'rust OR zig' python")
      }
      if context.arguments.has(.limit), !context.wantsJSON {
        throw Mistake.needs(Parameter.limit.signature, oneOf: [Signature](.json))
      }
      var request = asked
      request.namesPeaks = context.format == nil
      let trend = try context.services.trend(request)
      context.tell(trend.notices)
      try context.printResults(isPublic: true) { try print(trend, context) }
    }
  }
}

private func print(_ trend: Trend, _ context: Context) throws {
  let console = context.console
  try context.startPager()
  switch context.format {
  case nil: try console.print(TrendLayout(trend, theme: console.theme).lines)
  case .json: for row in try context.limited(trend.rows) { try console.print(json: row.json) }
  case let format?: for line in trend.lines(as: format) { try console.output.line(line) }
  }
}
