import Archive
import Basics
import HackerNews
import JSON
import Sync

package struct SyncRequest: ServiceRequest {
  package static let day = Parameter<ClosedRange<Day>>("day", as: "DATE", "Store every item of these days") {
    text, calendar in
    let days = try calendar.days(text)
    return text.hasSuffix("..") ? days.lowerBound...Day.all.upperBound : days
  }
  private static let all = Parameter.flag("all", "Store the whole site, newest first")
  private static let storiesOnly = Parameter.flag("stories_only", "With days: leave out comments")
  private static let noDump = Parameter.flag(
    "no_dump", "With days: use the APIs alone, and not the public dump")
  private static let refresh = Parameter.flag(
    "refresh", "With days, --user or --upvoted: read everything again, though it is covered")
  private static let user = Parameter.text("user", as: "NAME", "Store a profile and that user's items")
  private static let articles = Parameter.flag(
    "articles", "Save the linked pages of bookmarks and of what 'catchup' lists, or of the ids"
  )
  private static let active = Parameter.flag("active", "Read the Active feed from the website")
  private static let front = Parameter.days(
    "front", "Read a past UTC day's front page from the website", inUTC: true)
  private static let favorites = Parameter.text(
    "favorites", as: "NAME", "Bookmark a user's favourite stories and comments")
  private static let upvoted = Parameter.flag(
    "upvoted", "Bookmark what you have upvoted, with the tag 'upvoted'; needs 'login'")
  private static let noHistory = Parameter.flag(
    "no_history", "Skip the older stories with 100 points or more")

  package static let fields: [Field<Self>] = [
    Field(\.ids, .ids), Field(\.days, day),
    Field(
      \.period.since, .since.explained("Store every item from this day on; with --articles, as for catchup")),
    Field(\.period.until, .until.explained("Store every item up to this day")), Field(\.wantsAll, all),
    Field(\.isStoriesOnly, storiesOnly),
    Field(\.minPoints, .minPoints.explained("With days or --articles: only stories with N points or more")),
    Field(\.skipsDump, noDump), Field(\.isRefreshing, refresh), Field(\.member, user),
    Field(\.wantsArticles, articles),
    Field(\.wantsActive, active),
    Field(\.frontPageDays, front), Field(\.favoritesOf, favorites), Field(\.wantsUpvoted, upvoted),
    Field(\.limit, .limit.explained("With --articles or the website's lists: stop after N pages or items")),
    Field(.noMute.explained("With --articles: save those of muted stories too")),
    Field(\.skipsHistory, noHistory), Field(\.maxSeconds, .maxTime),
  ]

  var ids: [Int]?
  var days: ClosedRange<Day>?
  var period = Period()
  var wantsAll = false
  var isStoriesOnly = false
  var minPoints: Int?
  var skipsDump = false
  var isRefreshing = false
  var member: String?
  package var wantsArticles = false
  var wantsActive = false
  var frontPageDays: ClosedRange<Day>?
  var favoritesOf: String?
  package var wantsUpvoted = false
  var limit = Int.max
  package var skipsHistory = false
  var maxSeconds: Double?

  package init() {}

  package static func check(_ arguments: Arguments) throws {
    try arguments.forbid([Signature](.since), with: .ids)
    let forDays = [Signature](storiesOnly, .minPoints, noDump, refresh)
    _ = try arguments.choose(among: [
      Usage(takes: [Signature](noHistory)),
      Usage(chosenBy: [Signature](articles), takes: [Signature](.ids, .since, .minPoints, .limit, .noMute)),
      Usage(chosenBy: [Signature](upvoted), takes: [Signature](refresh, .limit)),
      Usage(chosenBy: [Signature](active, front, favorites), takes: [Signature](.limit)),
      Usage(chosenBy: [Signature](day), takes: forDays),
      Usage(chosenBy: [Signature](.since, .until), takes: forDays),
      Usage(chosenBy: [Signature](all), takes: forDays),
      Usage(chosenBy: [Signature](user), takes: [Signature](refresh)), Usage(chosenBy: [Signature](.ids)),
    ])
  }

  /// The UTC days that the user's own days touch. A range without an end goes as far as the site has come, whatever
  /// the local clock says.
  fileprivate func utcDays(in calendar: LocalCalendar) throws -> ClosedRange<Day>? {
    if wantsAll { return Day.all }
    guard let local = try days ?? period.days(in: calendar) else { return nil }
    let touched = ClosedRange<Day>(touching: calendar.times(of: local))
    let isOpenEnded = days == nil ? period.until == nil : local.upperBound == Day.all.upperBound
    return isOpenEnded ? touched.lowerBound...Day.all.upperBound : touched
  }
}

package struct SyncOutcome: Sendable {
  package let report: SyncReport
  /// Of the favourites or the upvotes, if those were asked for.
  package let listed: (found: Int, bookmarked: Int)?
  /// Whether this was the first plain sync to reach the site.
  package let isFirst: Bool

  /// Why work is left for the next run.
  package var trouble: ServiceError? { report.trouble }

  package var json: JSONObject {
    [
      "added": report.added, "updated": report.updated, "pending": report.pending,
      "requests": report.requests, "dump_months": report.dumpedMonths,
      "stopped_early": report.wasCutShort, "failures": report.failures,
      "warnings": (report.toldWarnings + report.warnings).uniqued, "bookmarked": listed?.bookmarked,
    ]
  }
}

extension Services {
  /// Whoever asks for one thread is waiting for it, and not for a backlog of titles.
  private static let secondsForMeaningAfterFetch = 2.0

  /// Any kind but that of articles.
  package func sync(_ request: SyncRequest) throws -> SyncOutcome {
    let listed = ListedBookmarks(services: self)
    let (access, work) = try plan(request, into: listed)
    let wasSynced = hasHadPlainSync
    let report = try runSession(as: access, maxSeconds: request.maxSeconds) { session in
      session.isRefreshing = request.isRefreshing
      try work(session)
    }
    let secondsLeft = (request.maxSeconds ?? .infinity) - report.seconds
    keepUpWithMeaning(
      for: access == .longSync ? secondsLeft : min(secondsLeft, Self.secondsForMeaningAfterFetch))
    let hasList = request.wantsUpvoted || request.favoritesOf != nil
    return SyncOutcome(
      report: report, listed: hasList ? listed.counts : nil, isFirst: !wasSynced && hasHadPlainSync)
  }

  /// A share that is random, but the same for an archive each time, so that its syncs stay evenly apart.
  package func jitterShare() throws(ServiceError) -> Double {
    let seed = location.hasArchive ? try withoutMutes.read { try $0.value(of: .jitterSeed) } : nil
    return seed.map { Double($0 % 1000) / 1000 } ?? .random(in: 0..<1)
  }

  /// An archive that cannot be read has had none.
  private var hasHadPlainSync: Bool { (try? withoutMutes.read { try $0.value(of: .firstSync) }) != nil }

  private func plan(_ request: SyncRequest, into listed: ListedBookmarks) throws -> (
    WriteAccess, (SyncSession) throws -> Void
  ) {
    if let work = try websiteWork(for: request, into: listed) { return (.longSync, work) }
    if let days = try request.utcDays(in: calendar) {
      if calendar.siteDays?.intersection(days) == nil {
        hint("The site has no such days: it runs from \(Day.launch) to today.")
      }
      let scope = Backfill.Scope(storiesOnly: request.isStoriesOnly, minPoints: request.minPoints)
      // It would be let in like a plain sync, and keep the other one waiting for hours.
      if try location.isBeingLoaded { throw ServiceError.busy(path: location.path) }
      let dump = PublishedDump(settings: settings, folder: location.dumpFolder)
      let work = { (session: SyncSession) in
        try Backfill(session: session, scope: scope, dump: request.skipsDump ? nil : dump).run(days: days)
        // An earlier run may have left files of months that the APIs have brought since.
        if days.contains(.launch), !request.isStoriesOnly, request.minPoints == nil {
          dump?.discardAll(except: [])
        }
      }
      return (.longSync, work)
    }
    if let name = request.member { return (.shortFetch, { try fetch(.member(name), in: $0) }) }
    if let ids = request.ids { return (.shortFetch, { try fetch(.threads(around: ids.uniqued), in: $0) }) }
    let includesHistory = !request.skipsHistory
    return (
      .longSync,
      { try PlainSync(session: $0).run(bookmarks: try bookmarkedIds(), includesHistory: includesHistory) }
    )
  }
}
