import Archive
import Basics
import HackerNews
import Presentation
import Settings
import Sync
import Website

extension Command {
  static let day = Command(
    name: "day", summary: "List stories by day, most points first", forms: ["[DATE]"],
    details: """
      DATE is 2024-05-01, 2024-05, 2024, today, yesterday, 3d or a range A..B. Without one, the three newest \
      archived days are listed, and without a threshold the top 30 of each.
      """,
    options: [
      Option("--min-points", value: "N", "Only stories with N points or more"),
      Option("--top", value: "N", "Only each day's N highest"),
      Option("--sort", choices: DayFilter.Order.names, "The order within a day"),
      Option("--unread", "Only unread stories"),
      Option("--front", "The day's real front page, which 'sync --front' stores"), .limit, .plain, .fetch,
    ],
    examples: ["day 2024-05-01 --min-points 300", "day 7d --top 10 --unread"]
  ) { context in
    try context.arguments.allowWords(1)
    if context.arguments.has("--front") { return try printFrontPages(context) }
    let listing = try DayListing(context, days: context.arguments.words.first.map(context.calendar.days))
    try context.fetchIfAsked { session in
      let today = context.calendar.today
      guard let days = context.siteDays(touching: listing.days ?? today.advanced(by: -2)...today) else {
        return
      }
      let minPoints = listing.filter.minPoints
      let scope = Backfill.Scope(storiesOnly: true, minPoints: minPoints > 0 ? minPoints : nil)
      try Backfill(session: session, scope: scope).run(days: days)
    } then: {
      try listing.print(from: try context.library())
    }
  }
}

private func printFrontPages(_ context: Context) throws {
  let arguments = context.arguments
  try arguments.forbid(["--sort"], with: "--front")
  guard let date = arguments.words.first else {
    throw Failure.usage("--front needs a date, as in: hnarchive day 2024-05-01 --front")
  }
  let days = try context.frontPageDays(try Calendar(now: context.calendar.now).days(date))
  let top = try arguments.limit("--top")
  var room = try arguments.limit()
  try context.fetchIfAsked {
    try SiteLists(session: $0, limit: .max).fetchFrontPages(of: days)
  } then: {
    let library = try context.library()
    var missing: [Day] = []
    for day in days.reversed() where room > 0 {
      guard let ids = try library.frontPage(of: day) else {
        missing.append(day)
        continue
      }
      let heading = context.console.theme.heading(for: day) + Line(" on the front page", .dim)
      room -= try context.printRanking(ids, under: heading, limit: min(room, top), library: library)
    }
    guard let last = missing.first, let first = missing.last else { return }
    context.hint(
      "No front page is stored for \(missing.count == 1 ? "\(first)" : missing.count.counting("day")); 'hnarchive sync --front \((first...last).spelled)' gets it."
    )
  }
}

private struct DayListing {
  let context: Context
  let days: ClosedRange<Day>?
  let filter: DayFilter
  let order: DayFilter.Order
  let top: Int
  let limit: Int

  init(_ context: Context, days: ClosedRange<Day>?) throws {
    let arguments = context.arguments
    self.context = context
    self.days = days
    filter = DayFilter(minPoints: context.settings.number(.minPoints), unreadOnly: arguments.has("--unread"))
    let hasThreshold = filter.minPoints > 0 || arguments.has("--min-points")
    top = try arguments.limit("--top", default: days == nil && !hasThreshold ? 30 : .max)
    order = try arguments.choice("--sort") ?? .points
    limit = try arguments.limit()
  }

  func print(from library: Library) throws {
    try context.page()
    let printer = try DayPrinter(context, library: library)
    var listed: [Day] = []
    // The fewest points that a story missing from the archive would need to get into the list.
    var bar = Int.max
    var cursor = try days?.upperBound ?? library.lastPossibleDay(in: context.calendar)
    while printer.count < limit, days != nil || listed.count < 3,
      let day = try library.newestDay(through: cursor, calendar: context.calendar),
      days?.contains(day) != false
    {
      var stories = try library.stories(on: day, calendar: context.calendar, filter: filter, top: top)
      bar = min(bar, stories.count == top ? stories.last?.item.score ?? 0 : 0)
      if order == .time { stories.sort { ($0.item.time ?? 0, $0.item.id) > ($1.item.time ?? 0, $1.item.id) } }
      try printer.print(stories.prefix(limit - printer.count), of: day)
      listed.append(day)
      cursor = day.advanced(by: -1)
    }
    if printer.count == 0, !context.wantsJSON {
      let bar = filter.minPoints > 0 ? " with \(filter.minPoints.counting("point")) or more" : ""
      context.hint(
        "No \(filter.unreadOnly ? "unread " : "")stories\(bar) in the archive\(days.map { " for \($0.spelled)" } ?? "")."
      )
    }
    let first = printer.count == limit ? listed.last : days?.lowerBound ?? listed.last
    let asked =
      (first ?? context.calendar.today)...(days?.upperBound ?? listed.first ?? context.calendar.today)
    try context.hintAtMissingStories(
      on: asked, minPoints: max(filter.minPoints, bar == .max ? 0 : bar), library: library)
  }
}

/// Prints stories under day headings.
final class DayPrinter {
  private let context: Context
  private let layout: ListLayout
  private(set) var count = 0

  init(_ context: Context, library: Library) throws {
    self.context = context
    layout = ListLayout(theme: context.console.theme, highestId: try library.highestId())
  }

  func print(_ stories: some Collection<Entry>, of day: Day) throws {
    guard !stories.isEmpty else { return }
    let console = context.console
    defer { count += stories.count }
    if context.wantsJSON {
      for entry in stories { try console.print(json: entry.json(calendar: context.calendar)) }
      return
    }
    if context.arguments.has("--plain") {
      let plain = PlainLayout(theme: console.theme)
      return try console.print(
        (count == 0 ? [] : [Line()]) + [plain.heading(for: day)] + stories.map { plain.row($0) })
    }
    try console.print(
      count == 0 ? [layout.heading(for: day), layout.header] : [Line(), layout.heading(for: day)])
    for entry in stories { try console.print(layout.rows(entry)) }
  }
}
