import Account
import Archive
import Basics
import HackerNews
import JSON
import Services
import Sync
import Website

private let apiOptions = ["--day", "--since", "--until", "--all", "--user", "--stories-only", "--refresh"]
private let listOptions = ["--active", "--front", "--favorites", "--upvoted"]

/// The work of reading the website's lists; nil if none is asked for.
func siteWork(_ context: Context, onFavorites: @escaping (_ found: Int, _ added: Int) -> Void) throws -> (
  (SyncSession) throws -> Void
)? {
  let arguments = context.arguments
  guard let asked = listOptions.first(where: arguments.has) else { return nil }
  try arguments.allowWords(0)
  let limit = try arguments.limit()
  if arguments.has("--upvoted") {
    let others = (apiOptions + listOptions + ["--min-points"]).filter {
      $0 != "--upvoted" && $0 != "--refresh"
    }
    try arguments.forbid(others, with: "--upvoted")
    let member = try Member(settings: context.settings)
    return { session in
      session.isRecorded = false
      var sync = try UpvotedSync(
        of: member, session: session, services: context.services, limit: limit, onPage: onFavorites)
      try sync.run()
    }
  }
  try arguments.forbid(apiOptions + ["--min-points"], with: asked)
  let days = try arguments["--front"].map(context.calendar.inUTC.days).map(context.services.frontPageDays)
  return { session in
    session.isRecorded = false
    let lists = try SiteLists(session: session, limit: limit)
    if arguments.has("--active") { try lists.fetchActive() }
    if let days { try lists.fetchFrontPages(of: days) }
    guard let name = arguments["--favorites"] else { return }
    // The site gives no dates. A second apart, the bookmarks keep its order.
    var created = context.calendar.now
    try lists.fetchFavorites(of: name) { ids in
      let bookmarks = ids.enumerated().map { Bookmark(id: $1, created: max(0, created - $0)) }
      created -= ids.count
      onFavorites(ids.count, try context.services.adopt(bookmarks, revivingRemoved: false))
    }
  }
}

func syncArticles(_ context: Context) throws {
  let arguments = context.arguments
  try arguments.forbid(apiOptions + listOptions, with: "--articles")
  let named = arguments.words.isEmpty ? nil : try arguments.ids()
  if named == nil { try context.location.requireArchive() }
  let limit = try arguments.limit()
  var stories: [Item] = []
  var fetcher: ArticleFetcher?
  let report = try context.runSync(as: .longSync) { session in
    session.isRecorded = false
    if let named { try session.fetchMissing(named) }
    stories = try context.services.storiesToSave(named: named)
    fetcher = ArticleFetcher(session: session)
    try fetcher?.fetch(stories, refreshing: named != nil, limit: limit)
  }
  let outcomes = fetcher?.outcomes ?? []
  for (id, _, reason) in outcomes {
    if let reason { context.hint("No text for \(id): \(reason).") }
  }
  let ready = try context.services.countReadyOffline(among: stories)
  var json: JSONObject = [
    "stories": stories.count, "ready": ready, "stopped_early": report.wasCutShort,
    "failures": report.failures,
  ]
  var counts: [String] = []
  for status in Article.Status.allCases {
    let count = outcomes.count { $0.status == status }
    json.add(status.rawValue, count)
    if count > 0 || status == .saved {
      counts.append("\(count.grouped) \([.pdf: "PDF", .paywall: "paywalled"][status] ?? status.rawValue)")
    }
  }
  let verb = stories.count == 1 ? "is" : "are"
  try context.report(
    "Articles: \(counts.joined(separator: ", "))\(report.wasCutShort ? "; stopped early" : ""). "
      + "\(ready.grouped) of \(stories.count.counting("story", "stories")) \(verb) ready to read offline.",
    json: json)
  if let failure = report.failure { throw failure }
  if let missing = try context.services.unarchived(among: named ?? []).first, !report.wasCutShort {
    throw Failure("the site has no item \(missing)")
  }
}
