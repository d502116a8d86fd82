import Basics
import HackerNews
import JSON
import Presentation
import Services

extension Command {
  static let status = Command(
    name: "status", summary: "Say what the archive holds, in all or day by day", forms: ["[DATE]"],
    details: """
      A UTC day's coverage is none, partial, notable (every story from history_min_points up), stories or \
      complete. Missing ids are those up to the highest known that are neither stored nor recorded as absent; \
      pending ones are those that a sync has undertaken to fetch.
      """,
    options: [.limit], examples: ["status", "status 2024-05"],
    activity: "Reading"
  ) { context in
    try context.arguments.allowWords(1)
    let limit = try context.arguments.limit()
    guard let days = try context.arguments.words.first.map(context.calendar.inUTC.days) else {
      return try printSummary(context)
    }
    let page = try context.services.status(of: days, limit: limit)
    try context.startPager()
    if !context.wantsJSON { try context.console.print(Line("day         stories  comments  coverage", .dim)) }
    try context.present(page) { row in
      let counts = row.stories.grouped.rightAligned(in: 9) + row.comments.grouped.rightAligned(in: 10)
      try context.report("\(row.day)\(counts)  \(row.level.rawValue)", json: row.json)
    }
  }
}

private func printSummary(_ context: Context) throws {
  let status = try context.services.status()
  guard !context.wantsJSON else { return try context.console.print(json: status.json) }
  let counts = status.counts
  let lastSync = counts.lastSync.map {
    "\(context.calendar.dateAndTime($0)), \((context.calendar.now - $0).asAge)"
  }
  var rows = [
    ("Archive", "\(status.path) (\(status.bytes.asSize))"),
    (
      "Items",
      "\(counts.items.grouped): \(counts.stories.counting("story", "stories")), \(counts.comments.counting("comment"))"
    ),
    ("Bookmarks", counts.bookmarks.grouped), ("Last sync", lastSync ?? "never"),
    (
      "Missing",
      counts.missing.counting("id")
        + (counts.absent > 0 ? ", besides \(counts.absent.grouped) that the site never gave" : "")
    ),
    ("Pending", counts.pending.counting("id")),
  ]
  if !status.isIndexCurrent, counts.items > 0 {
    rows.append(("Search index", "from an older release; syncs upgrade it, or 'hnarchive reindex' at once"))
  }
  let labels: [(CoverageLevel, String)] = [
    (.complete, "Complete"), (.stories, "All stories"), (.notable, "\(status.notablePoints)+ points"),
    (.partial, "Partial"), (.none, "Nothing"),
  ]
  for (level, label) in labels {
    guard let days = status.days[level] else { continue }
    let runs = days.runs.reversed().map(\.spelled)
    let more = runs.count > 2 ? ", and \((runs.count - 2).counting("more stretch", "more stretches"))" : ""
    rows.append((label, "\(days.count.counting("day")): \(runs.prefix(2).joined(separator: ", "))\(more)"))
  }
  for (label, value) in rows { try context.console.print(Line(label, .bold).padded(to: 13) + Line(value)) }
}
