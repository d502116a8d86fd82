import Archive
import Basics
import HackerNews
import JSON
import Presentation
import Settings

extension Command {
  static let status = Command(
    name: "status", summary: "Say what the archive holds, in all or day by day", forms: ["[DATE]"],
    details: """
      A UTC day's coverage is none, partial, notable (every story from history_min_points up), stories or \
      complete. Missing ids are those up to the highest known that are neither stored nor recorded as absent; \
      pending ones are those that a sync has undertaken to fetch.
      """,
    options: [.limit], examples: ["status", "status 2024-05"]
  ) { context in
    try context.arguments.allowWords(1)
    let limit = try context.arguments.limit()
    guard let days = try context.arguments.words.first.map(Calendar(now: context.calendar.now).days) else {
      return try printSummary(context)
    }
    let rows = try context.library().coverage(of: days).reversed().prefix(limit)
    try context.page()
    if !context.wantsJSON { try context.console.print(Line("day         stories  comments  coverage", .dim)) }
    for row in rows {
      let level = row.level(notablePoints: context.settings.number(.historyMinPoints)).rawValue
      try context.report(
        "\(row.day)\(row.stories.grouped.rightAligned(in: 9))\(row.comments.grouped.rightAligned(in: 10))  \(level)",
        json: [
          "day": row.day.description, "stories": row.stories, "comments": row.comments, "coverage": level,
        ])
    }
  }
}

private func printSummary(_ context: Context) throws {
  let library = try context.library()
  let status = try library.status()
  let notablePoints = context.settings.number(.historyMinPoints)
  let present = max(context.calendar.now, try library.siteTime ?? 0)
  let coverage = try library.coverage(of: Day.launch...max(.launch, Day(utc: present)))
  let days = Dictionary(grouping: coverage) { $0.level(notablePoints: notablePoints) }.mapValues {
    $0.map(\.day)
  }
  guard !context.wantsJSON else {
    var levels = JSONObject()
    for level in DayCoverage.Level.allCases { levels.add(level.rawValue, days[level]?.count ?? 0) }
    return try context.console.print(
      json: [
        "items": status.items, "stories": status.stories, "comments": status.comments,
        "bookmarks": status.bookmarks,
        "last_sync": (status.lastSync as (any JSONWritable)?) ?? JSONNull(), "pending": status.pending,
        "absent": status.absent, "missing": status.missing, "path": context.location.path,
        "bytes": context.location.size,
        "days": levels,
      ] as JSONObject)
  }
  let lastSync = status.lastSync.map {
    "\(context.calendar.dateAndTime($0)), \((context.calendar.now - $0).asAge)"
  }
  var rows = [
    ("Archive", "\(context.location.path) (\(context.location.size.asSize))"),
    (
      "Items",
      "\(status.items.grouped): \(status.stories.counting("story", "stories")), \(status.comments.counting("comment"))"
    ),
    ("Bookmarks", status.bookmarks.grouped), ("Last sync", lastSync ?? "never"),
    (
      "Missing",
      status.missing.counting("id")
        + (status.absent > 0 ? ", besides \(status.absent.grouped) that the site never gave" : "")
    ),
    ("Pending", status.pending.counting("id")),
  ]
  let labels: [(DayCoverage.Level, String)] = [
    (.complete, "Complete"), (.stories, "All stories"), (.notable, "\(notablePoints)+ points"),
    (.partial, "Partial"), (.none, "Nothing"),
  ]
  for (level, label) in labels {
    guard let days = days[level] else { continue }
    let runs = days.runs.reversed().map(\.spelled)
    let more = runs.count > 2 ? ", and \((runs.count - 2).counting("more stretch", "more stretches"))" : ""
    rows.append((label, "\(days.count.counting("day")): \(runs.prefix(2).joined(separator: ", "))\(more)"))
  }
  for (label, value) in rows { try context.console.print(Line(label, .bold).padded(to: 13) + Line(value)) }
}
