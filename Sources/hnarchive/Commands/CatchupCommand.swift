import Archive
import Basics
import HackerNews
import Interchange
import Presentation
import SearchText
import Settings
import Sync

extension Command {
  static let catchup = Command(
    name: "catchup", summary: "List everything unread above your bar, however long you were away",
    details: """
      Lists unread stories by day since the first sync's first day, then bookmarked threads that have grown, then \
      replies to the username setting. A story that crosses the bar late still appears. A digest with nothing to \
      tell is empty, so cron sends no mail.
      """,
    options: [
      Option("--min-points", value: "N", "The bar (default: the min_points setting, else 100)"),
      Option("--since", value: "DATE", "Only from this day on"),
      Option("--mark-read", "Mark what is listed as read"),
      Option("--format", choices: Digest.names, "Print a digest"), .limit,
    ],
    examples: ["catchup", "catchup --min-points 300 --format html --mark-read"]
  ) { context in
    let arguments = context.arguments
    try arguments.allowWords(0)
    let digest: Digest? = try arguments.choice("--format")
    if digest != nil { try arguments.forbid(["--json"], with: "--format") }
    let (since, limit) = (
      try arguments["--since"].map(context.calendar.days)?.lowerBound, try arguments.limit()
    )
    let searcher = try context.searcher()
    var scope = try context.catchupScope(searcher.library)
    (scope.firstDay, scope.limit) = (since ?? scope.firstDay, limit)
    let catchup = try Catchup(scope, searcher: searcher, calendar: context.calendar)
    if let digest {
      try context.console.output.write(digest.text(of: catchup).utf8)
      // Anything on standard error would make cron send a mail of its own.
      if !context.console.isTerminal { _ = searcher.library.mutes.takeHiddenCount() }
    } else {
      try print(catchup, library: searcher.library, context: context)
      if catchup.isEmpty, !context.wantsJSON {
        context.hint("Nothing unread with \(scope.minPoints.counting("point")) or more.")
      }
      if let days = scope.firstDay.flatMap({ ClosedRange(from: $0, through: context.calendar.today) }) {
        try context.hintAtMissingStories(on: days, minPoints: scope.minPoints, library: searcher.library)
      }
    }
    if digest == nil, !context.wantsJSON, catchup.count == limit {
      context.hint("There may be more; --limit 0 lists all.")
    }
    guard arguments.has("--mark-read") else { return }
    // Nothing is marked unless it was written.
    try context.console.output.flush()
    try context.state().markRead(catchup)
  }
}

extension Context {
  func catchupScope(_ library: Library) throws -> Catchup.Scope {
    let firstDay = try library.value(of: .firstSync).map {
      calendar.day(of: Follower.firstDay(ofSyncAt: $0).utcStart)
    }
    let hasBar = settings.number(.minPoints) > 0 || arguments.has("--min-points")
    return Catchup.Scope(
      firstDay: firstDay, minPoints: hasBar ? settings.number(.minPoints) : 100,
      username: settings[.username].nonEmpty)
  }
}

private func print(_ catchup: Catchup, library: Library, context: Context) throws {
  let (console, calendar) = (context.console, context.calendar)
  guard !context.wantsJSON else {
    func print(_ entry: Entry, section: String, newComments: Int? = nil) throws {
      var json = entry.json(calendar: calendar)
      json.add("section", section)
      json.add("new_comments", newComments)
      try console.print(json: json)
    }
    for entry in catchup.days.flatMap(\.stories) { try print(entry, section: "stories") }
    for thread in catchup.grown {
      try print(thread.saved.entry, section: "bookmarks", newComments: thread.newComments.count)
    }
    for reply in catchup.replies { try print(reply.entry, section: "replies") }
    return
  }
  try context.page()
  let printer = try DayPrinter(context, library: library)
  for (day, stories) in catchup.days { try printer.print(stories, of: day) }
  let layout = ListLayout(theme: console.theme, highestId: try library.highestId())
  let grown = catchup.grown.flatMap { thread in
    let news =
      "\(thread.newComments.count.counting("new comment")): hnarchive show \(thread.saved.bookmark.id) --new"
    return layout.rows(thread.saved.entry, story: thread.saved.story) + layout.details(Line(news, .accent))
  }
  let replies = catchup.replies.flatMap {
    layout.rows($0.entry, story: $0.story, excerpt: console.theme.highlighter.snippet(of: $0.entry.item))
  }
  var isFirst = printer.count == 0
  for (heading, rows) in [(Catchup.grownHeading, grown), (Catchup.repliesHeading, replies)]
  where !rows.isEmpty {
    try console.print((isFirst ? [] : [Line()]) + [Line(heading, .bold)] + rows)
    isFirst = false
  }
}
