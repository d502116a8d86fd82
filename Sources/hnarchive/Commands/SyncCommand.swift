import Archive
import Basics
import HackerNews
import Platform
import Services
import Sync

extension Command {
  static let sync = Command(
    name: "sync", summary: "Fetch what is new, or a thread, a user, past days or articles",
    forms: [
      "", "ID...", "--day DATE | --since DATE [--until DATE] | --all", "--user NAME", "--articles [ID...]",
      "--active | --front DATE | --favorites NAME", "--upvoted",
    ],
    details: """
      A plain sync stores the six feeds and every item since the last sync (the first time: the last three \
      days), and once the notable stories of all time. It is made for cron. Any sync can be stopped at any \
      moment and run again. A date stands for every UTC day that it touches in your time zone. Exit code 75 means that work is left for the next run.
      """,
    options: [
      Option("--day", value: "DATE", "Store every item of these days"),
      Option("--since", value: "DATE", "Store every item from this day on"),
      Option("--until", value: "DATE", "Store every item up to this day"),
      Option("--all", "Store the whole site, newest first"),
      Option("--stories-only", "With days: leave out comments"),
      Option("--min-points", value: "N", "With days or --articles: only stories with N points or more"),
      Option("--refresh", "With days, --user or --upvoted: read everything again, though it is covered"),
      Option("--user", value: "NAME", "Store a profile and that user's items"),
      Option(
        "--articles",
        "Save the linked pages of bookmarks and of the last three days' unread stories, or of the ids"),
      Option("--active", "Read the Active feed from the website"),
      Option("--front", value: "DATE", "Read a past UTC day's front page from the website"),
      Option("--favorites", value: "NAME", "Bookmark a user's favourite stories and comments"),
      Option("--upvoted", "Bookmark what you have upvoted, with the tag 'upvoted'; needs 'login'"),
      Option("--limit", value: "N", "With --articles or the website's lists: stop after N pages or items"),
      Option("--no-history", "Skip the notable stories of all time"),
      Option("--max-time", value: "DURATION", "Stop cleanly after 90s, 10m or 2h"),
      Option(
        "--jitter", value: "DURATION",
        "First wait for part of this time: always the same part for one archive"),
    ],
    examples: [
      "sync", "sync 8863", "sync --since 2025-09-01 --until 2025-09-30",
      "sync --quiet --jitter 15m --max-time 14m",
      "sync --articles --max-time 2m",
    ],
    activity: "Syncing"
  ) { context in
    if context.arguments.has("--articles") { return try syncArticles(context) }
    var favorites = (found: 0, added: 0)
    let siteWork = try siteWork(context) { found, added in
      favorites.found += found
      favorites.added += added
    }
    let (access, work) = try siteWork.map { (.longSync, $0) } ?? syncWork(context)
    let wasSynced = context.services.hasHadPlainSync
    let report = try context.runSync(as: access, work)
    // Whoever asks for one thread is waiting for it, and not for a backlog of titles.
    let secondsLeft = min(
      (try context.arguments.seconds("--max-time") ?? .infinity) - report.seconds,
      access == .longSync ? .infinity : 2)
    context.keepUpWithMeaning(until: monotonicSeconds() + secondsLeft)
    var summary = "\(report.added.counting("new item")), \(report.updated.grouped) updated"
    if report.pending > 0 { summary += ", \(report.pending.grouped) pending" }
    summary +=
      " (\(report.requests.counting("request")), \(report.seconds < 1 ? "under a second" : Int(report.seconds).asDuration))"
    let listNoun =
      context.arguments.has("--upvoted")
      ? "new upvote" : context.arguments.has("--favorites") ? "favourite" : nil
    if let listNoun {
      summary =
        "\(favorites.found.counting(listNoun)), \(favorites.added.grouped) newly bookmarked; " + summary
    }
    if report.wasCutShort { summary += "; stopped early, and the next run goes on from here" }
    try context.report(
      summary,
      json: [
        "added": report.added, "updated": report.updated, "pending": report.pending,
        "requests": report.requests,
        "stopped_early": report.wasCutShort, "failures": report.failures,
        "bookmarked": listNoun == nil ? nil : favorites.added,
      ])
    if let failure = report.failure { throw failure }
    if !wasSynced, context.console.isTerminal, !context.wantsJSON, context.services.hasHadPlainSync {
      context.hint("To keep the archive current, add this line with 'crontab -e':")
      context.hint(
        "\(CronLine(settings: context.settings, skipsHistory: context.arguments.has("--no-history")))")
    }
  }
}

/// The one kind of sync that the arguments ask for.
private func syncWork(_ context: Context) throws -> (access: WriteAccess, run: (SyncSession) throws -> Void) {
  let arguments = context.arguments
  try arguments.forbid(["--limit"], with: "a sync of anything but the website's lists")
  let kinds =
    (arguments.words.isEmpty ? [] : ["item ids"]) + ["--day", "--all", "--user"].filter(arguments.has)
    + ["--since", "--until"].filter(arguments.has).prefix(1)
  guard kinds.count <= 1 else { throw Failure.usage("sync takes \(kinds[0]) or \(kinds[1]), not both") }

  if let days = try askedDays(arguments, in: context.calendar) {
    let scope = Backfill.Scope(
      storiesOnly: arguments.has("--stories-only"), minPoints: try arguments.number("--min-points"))
    if context.calendar.siteDays?.intersection(days) == nil {
      context.hint("The site has no such days: it runs from \(Day.launch) to today.")
    }
    return (.longSync, { try Backfill(session: $0, scope: scope).run(days: days) })
  }
  if let name = ["--stories-only", "--min-points"].first(where: arguments.has) {
    throw Failure.usage("\(name) needs --day, --since or --all")
  }
  if let name = arguments["--user"] { return (.shortFetch, FetchRequest.member(name).run) }
  if !arguments.words.isEmpty { return (.shortFetch, FetchRequest.threads(around: try arguments.ids()).run) }
  if arguments.has("--refresh") { throw Failure.usage("--refresh needs --day, --since, --all or --user") }
  func run(session: SyncSession) throws {
    let bookmarks = try context.services.bookmarkedIds()
    try PlainSync(session: session).run(bookmarks: bookmarks, includesHistory: !arguments.has("--no-history"))
  }
  return (.longSync, run)
}

/// The UTC days that the user's own days touch. A range without an end goes as far as the site has come, whatever the local clock says.
private func askedDays(_ arguments: Arguments, in calendar: Calendar) throws -> ClosedRange<Day>? {
  if arguments.has("--all") { return Day.all }
  guard let localDays = try arguments["--day"].map(calendar.days) ?? arguments.period(in: calendar) else {
    return nil
  }
  let days = ClosedRange<Day>(touching: calendar.times(of: localDays))
  let isOpenEnded = arguments["--day"]?.hasSuffix("..") ?? !arguments.has("--until")
  return isOpenEnded ? days.lowerBound...Day.all.upperBound : days
}
