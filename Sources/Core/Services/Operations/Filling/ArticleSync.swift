import Basics
import HackerNews
import JSON
import Sync
import Website

package struct ArticleSyncOutcome: Sendable {
  package let outcomes: [(id: Int, status: Article.Status, reason: String?)]
  package let storyCount: Int
  /// How many of the stories need no network to be read.
  package let readyCount: Int
  package let report: SyncReport
  package let trouble: ServiceError?

  package func count(of status: Article.Status) -> Int { outcomes.count { $0.status == status } }

  package var json: JSONObject {
    var object: JSONObject = [
      "stories": storyCount, "ready": readyCount, "stopped_early": report.wasCutShort,
      "failures": report.failures,
    ]
    for status in Article.Status.allCases { object.add(status.rawValue, count(of: status)) }
    return object
  }
}

extension Services {
  package func syncArticles(_ request: SyncRequest) throws -> ArticleSyncOutcome {
    let named = request.ids?.uniqued
    if named == nil { try location.requireArchive() }
    var stories: [Item] = []
    var fetcher: ArticleFetcher?
    let report = try runSession(as: .longSync, maxSeconds: request.maxSeconds) { session in
      session.isRecorded = false
      if let named { try session.fetchMissing(named) }
      stories = try storiesToSave(for: request)
      fetcher = ArticleFetcher(session: session)
      try fetcher?.fetch(stories, refreshing: named != nil, limit: request.limit)
    }
    let missing = report.wasCutShort ? nil : try unarchived(among: named ?? []).first
    return ArticleSyncOutcome(
      outcomes: fetcher?.outcomes ?? [], storyCount: stories.count,
      readyCount: try countReadyOffline(among: stories),
      report: report, trouble: report.trouble ?? missing.map { .failed("the site has no item \($0)") })
  }

  /// The stories whose articles are worth saving: those of the named items; else those of the bookmarks, then
  /// those of all that a catch-up lists, by points.
  private func storiesToSave(for request: SyncRequest) throws(ServiceError) -> [Item] {
    var wanted = try withoutMutes.read { reader in
      try (request.ids ?? reader.bookmarks().map(\.id)).compactMap { try reader.item($0)?.root }
    }
    if request.ids == nil {
      var listing = CatchupRequest(minPoints: request.minPoints)
      listing.since = request.period.since
      let listed = try catchup(listing).whole().rows.flatMap(\.entries).map(\.item)
      wanted += listed.sorted { ($0.points, $0.id) > ($1.points, $1.id) }.compactMap(\.root)
    }
    return try withoutMutes.read { try wanted.uniqued.compactMap($0.item) }.filter { !$0.deleted }
  }

  private func countReadyOffline(among stories: [Item]) throws(ServiceError) -> Int {
    try withoutMutes.read { reader in
      try stories.count { try $0.articleAddress == nil || reader.article($0.id)?.status == .saved }
    }
  }
}
