import Archive
import Basics
import HackerNews
import Platform
import Sync
import Website

/// What can be fetched just before it is read.
package enum FetchRequest: Sendable {
  case threads(around: [Int])
  case member(String)
  case stories(DayRequest)
  case frontPages(ClosedRange<Day>)
  case activeFeed
  case article(of: Int)
  /// All items of some local days.
  case days(ClosedRange<Day>)
  /// A plain sync.
  case news

  /// Most work even while a long sync is running.
  fileprivate var access: WriteAccess {
    switch self {
    case .days, .news: .longSync
    default: .shortFetch
    }
  }
}

extension Services {
  /// For a front end that stays in use meanwhile.
  package func fetch(_ request: FetchRequest) throws(ServiceError) {
    let report = try typingErrors {
      let session = try SyncSession(writer: try writer(for: request.access, waits: false), settings: settings)
      session.onProgress = options.onProgress
      return try session.run { try fetch(request, in: session) }
    }
    if let reason = report.failures.first { throw .passingTrouble(reason) }
  }

  /// For a command, whose user waits for it and can stop it. Returns what is left for a later try, if anything.
  package func fetchFirst(_ request: FetchRequest) throws -> ServiceError? {
    if case .frontPages(let days) = request { _ = try frontPageDays(among: days) }
    do {
      return try runSession(as: request.access) { try fetch(request, in: $0) }.trouble
    } catch  where classify(error).kind == .tryLater {
      return classify(error)
    }
  }

  func fetch(_ request: FetchRequest, in session: SyncSession) throws {
    session.isAwaited = true
    switch request {
    case .threads(let ids): try session.fetchThreads(around: ids)
    case .member(let name): try session.fetchUser(name)
    case .frontPages(let days):
      try SiteLists(session: session, limit: .max).fetchFrontPages(of: try frontPageDays(among: days))
    case .stories(let request):
      let localDays = request.namedDays ?? calendar.lastDays(DayRequest.newestDayCount)
      guard let days = calendar.siteDays(touching: localDays) else { return }
      let minPoints = request.filter(settings: settings).minPoints
      let scope = Backfill.Scope(storiesOnly: true, minPoints: minPoints > 0 ? minPoints : nil)
      try Backfill(session: session, scope: scope).run(days: days)
    case .days(let localDays):
      guard let days = calendar.siteDays(touching: localDays) else { return }
      try Backfill(session: session, scope: Backfill.Scope(storiesOnly: false, minPoints: nil)).run(
        days: days)
    case .activeFeed:
      session.isRecorded = false
      try SiteLists(session: session, limit: .max).fetchActive()
    case .article(let id):
      session.isRecorded = false
      try ArticleFetcher(session: session).fetch([try story(of: item(id))], refreshing: true, limit: 1)
    case .news: try PlainSync(session: session).run(bookmarks: try bookmarkedIds(), includesHistory: true)
    }
  }

  /// Runs a sync that tells how it goes, and winds up on a stop signal.
  func runSession(as access: WriteAccess, maxSeconds: Double? = nil, _ work: (SyncSession) throws -> Void)
    throws -> SyncReport
  {
    let session = try SyncSession(
      writer: try writer(for: access, waits: false), settings: settings, maxSeconds: maxSeconds)
    session.upgradesIndex = access == .longSync
    session.onProgress = options.onProgress
    if options.onRemark != nil { (session.onNotice, session.onWarning) = (hint, warn) }
    let report = try CurrentProcess.catchingStopSignals { try session.run { try work(session) } }
    for warning in report.warnings.uniqued { warn(warning) }
    return report
  }
}

extension SyncReport {
  var trouble: ServiceError? {
    guard !failures.isEmpty else { return nil }
    let reasons = failures.uniqued.joined(separator: "; ")
    return .passingTrouble(
      "\(reasons)\(reasons.hasSuffix("?") ? "" : ".") Nothing is lost: run it again later.")
  }
}
