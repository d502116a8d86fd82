import Archive
import HackerNews
import Sync
import Website

/// What can be fetched just before it is read, even while a long sync is running.
package enum FetchRequest: Sendable {
  case threads(around: [Int])
  case member(String)
  case stories(DayRequest)
  case frontPages(ClosedRange<Day>)

  package func run(in session: SyncSession) throws {
    session.isAwaited = true
    switch self {
    case .threads(let ids): try session.fetchThreads(around: ids)
    case .member(let name): try session.fetchUser(name)
    case .frontPages(let days): try SiteLists(session: session, limit: .max).fetchFrontPages(of: days)
    case .stories(let request):
      let calendar = session.settings.calendar
      let localDays = request.namedDays ?? calendar.lastDays(DayRequest.newestDayCount)
      guard let days = calendar.siteDays(touching: localDays) else { return }
      let minPoints = request.filter(settings: session.settings).minPoints
      let scope = Backfill.Scope(storiesOnly: true, minPoints: minPoints > 0 ? minPoints : nil)
      try Backfill(session: session, scope: scope).run(days: days)
    }
  }
}

extension Services {
  /// Fetches without a word of progress, for a front end that stays in use meanwhile.
  package func fetch(_ request: FetchRequest) throws(ServiceError) {
    let report = try typingErrors {
      let session = try SyncSession(writer: try writer(for: .shortFetch, waits: false), settings: settings)
      return try session.run { try request.run(in: session) }
    }
    if let reason = report.failures.first { throw .passingTrouble(reason) }
  }

  /// Whether a plain sync has ever reached the site. An archive that cannot be read has had none.
  package var hasHadPlainSync: Bool { (try? withoutMutes.read { try $0.value(of: .firstSync) }) != nil }

  /// A share that is random, but the same for an archive each time, so that its syncs stay evenly apart.
  package func jitterShare() throws(ServiceError) -> Double {
    let seed = location.hasArchive ? try withoutMutes.read { try $0.value(of: .jitterSeed) } : nil
    return seed.map { Double($0 % 1000) / 1000 } ?? .random(in: 0..<1)
  }
}
