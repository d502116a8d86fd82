import Basics
import HackerNews
import Platform
import Services
import Wording

extension Command {
  static let sync = Command(
    name: "sync", summary: "Fetch what is new, or a thread, a user, past days or articles",
    forms: [
      "", "ID...", "--day DATE | --since DATE [--until DATE] | --all", "--user NAME", "--articles [ID...]",
      "--active | --front DATE | --favorites NAME", "--upvoted",
    ],
    details: """
      A plain sync stores the six feeds and every item since the last sync (the first time: the last three \
      days). It is made for cron. The first one also stores every older story with 100 points or more. --all, --since and --day take whole \
      months from a public dump, and the rest from the APIs. Any sync can be stopped at any \
      moment and run again. A date stands for every UTC day that it touches in your time zone. \
      - stands for the ids on standard input. Exit code 75 means that a service failed, or another sync was running: try again later.
      """,
    examples: [
      "sync", "sync --all", "sync 8863", "sync --since 2025-09-01 --until 2025-09-30",
      "sync --quiet --jitter 15m --max-time 14m", "sync --articles --max-time 2m",
    ], readsIds: true, activity: "Syncing"
  ) {
    Variant(SyncRequest.self, and: [Signature](jitter)) { request, context in
      if let most = try context.arguments[jitter] {
        context.wait(seconds: most * (try context.services.jitterShare()))
      }
      try request.wantsArticles ? syncArticles(request, context) : syncItems(request, context)
    }
  }
}

private let jitter = Parameter.duration(
  "jitter", "First wait for part of this time: always the same part for one archive")

private func syncItems(_ request: SyncRequest, _ context: Context) throws {
  let outcome = try context.services.sync(request)
  let report = outcome.report
  let listed = outcome.listed.map {
    "\($0.found.counting(request.wantsUpvoted ? "new upvote" : "favourite")), \($0.bookmarked.grouped) newly bookmarked"
  }
  let pending = report.pending > 0 ? ", \(report.pending.grouped) pending" : ""
  let cost =
    "\(report.requests.counting("request")), \(report.seconds < 1 ? "under a second" : Int(report.seconds).asDuration)"
  let counts = "\(report.added.counting("new item")), \(report.updated.grouped) updated\(pending) (\(cost))"
  let stop = report.wasCutShort ? "stopped early, and the same command goes on from here" : nil
  try context.report([listed, counts, stop].compactMap(\.self).joined(separator: "; "), json: outcome.json)
  if let trouble = outcome.trouble { throw trouble }
  if outcome.isFirst, !context.wantsJSON, !context.isQuiet { try welcome(request, context) }
}

/// Tells a newcomer what they have, and what to do next.
private func welcome(_ request: SyncRequest, _ context: Context) throws {
  if context.console.isTerminal {
    try RegularSync(settings: context.settings, skipsHistory: request.skipsHistory).instructions().forEach(
      context.hint)
  }
  let status = try context.services.status()
  guard let wayToRest = status.wayToRest else { return }
  context.hint("Comments in the archive: \(status.commentsHeld).")
  context.hint("The rest of the site: \(wayToRest).")
}

private func syncArticles(_ request: SyncRequest, _ context: Context) throws {
  let outcome = try context.services.syncArticles(request)
  for case (let id, _, let reason?) in outcome.outcomes { context.hint("No text for \(id): \(reason).") }
  let counts = Article.Status.allCases.filter { outcome.count(of: $0) > 0 || $0 == .saved }.map { status in
    "\(outcome.count(of: status).grouped) \([.pdf: "PDF", .paywall: "paywalled"][status] ?? status.rawValue)"
  }
  try context.report(
    "Articles: \(counts.joined(separator: ", "))\(outcome.report.wasCutShort ? "; stopped early" : ""). "
      + "\(outcome.readyCount.grouped) of \(outcome.storyCount.counting("story is", "stories are")) ready to read offline.",
    json: outcome.json)
  if let trouble = outcome.trouble { throw trouble }
}

extension Context {
  fileprivate func wait(seconds: Double) {
    let end = monotonicSeconds() + seconds
    while case let left = end - monotonicSeconds(), left > 0 {
      if !isQuiet { console.statusLine.show(text: "Starting in \(Int(left.rounded(.up)).asDuration)") }
      pause(seconds: min(left, 1))
    }
  }
}
