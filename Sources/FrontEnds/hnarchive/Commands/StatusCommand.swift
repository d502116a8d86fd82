import Basics
import Services
import TerminalText
import Wording

extension Command {
  static let status = Command(
    name: "status", summary: "Say what the archive holds, in all or day by day", forms: ["[DATE]"],
    details: """
      A UTC day's coverage is none, partial, notable (every story from history_min_points up), stories or \
      complete. Missing ids are those up to the highest known that are neither stored nor recorded as absent; \
      pending ones are those that a sync has undertaken to fetch.
      """,
    examples: ["status", "status 2024-05"],
    activity: "Reading"
  ) {
    Variant(StatusRequest.self) { request, context in
      guard let days = request.days else { return try printSummary(context) }
      let page = try context.services.status(of: days, limit: request.limit)
      try context.startPager()
      if !context.wantsJSON {
        try context.console.print(Line("day (UTC)   stories  comments  coverage", .dim))
      }
      try context.present(page) { row in
        let counts = row.stories.grouped.rightAligned(in: 9) + row.comments.grouped.rightAligned(in: 10)
        try context.answer("\(row.day)\(counts)  \(row.level.rawValue)", json: row.json)
      }
    }
  }
}

private func printSummary(_ context: Context) throws {
  let status = try context.services.status()
  guard !context.wantsJSON else { return try context.console.print(json: status.json) }
  let rows =
    [("Archive", "\(status.path) (\(status.bytes.asSize))")] + status.facts(calendar: context.calendar)
    + status.coverageFacts
  let meaning = try context.services.meaningStatus().map {
    [(label: "Meaning", value: "\($0.embedded.grouped) embedded, \($0.waiting.grouped) waiting")]
  }
  for (label, value) in rows + (meaning ?? []) {
    try context.console.print(Line(label, .bold).padded(to: 13) + Line(value))
  }
}
