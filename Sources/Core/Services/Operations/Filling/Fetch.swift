import Archive
import Basics
import HackerNews
import Platform
import Sync
import Website

/// What can be fetched just before it is read, even while a long sync is running.
package enum FetchRequest: Sendable {
  case threads(around: [Int])
  case member(String)
  case stories(DayRequest)
  case frontPages(ClosedRange<Day>)
}

extension Services {
  /// For a front end that stays in use meanwhile.
  package func fetch(_ request: FetchRequest) throws(ServiceError) {
    let report = try typingErrors {
      let session = try SyncSession(writer: try writer(for: .shortFetch, waits: false), settings: settings)
      return try session.run { try fetch(request, in: session) }
    }
    if let reason = report.failures.first { throw .passingTrouble(reason) }
  }

  /// For a command, whose user waits for it and can stop it. Returns what is left for a later try, if anything.
  package func fetchFirst(_ request: FetchRequest) throws -> ServiceError? {
    if case .frontPages(let days) = request { _ = try frontPageDays(among: days) }
    do {
      return try runSession(as: .shortFetch) { try fetch(request, in: $0) }.trouble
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
