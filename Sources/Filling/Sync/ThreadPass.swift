import Archive
import Basics
import HackerNews

/// Fetches the threads of some days' stories that have enough points, each from its root down.
struct ThreadPass {
  /// Bounds the memory that is spent on noticing loops.
  private static let threadsAtATime = 200

  let session: SyncSession
  let minPoints: Int
  private var writer: ArchiveWriter { session.writer }

  /// Whether a thread is unfetched or may have grown, or a stopped run has left parts of one owed.
  func hasWork(on days: ClosedRange<Day>) throws -> Bool {
    try !writer.owed.due(at: session.now, priority: .thread, below: .max, limit: 1).isEmpty
      || !unfetched(on: days, siteTime: .max).isEmpty
  }

  func run(on days: ClosedRange<Day>, top: SiteTop, onDoneFrom: (Day) throws -> Void = { _ in }) throws {
    let stories = try unfetched(on: days, siteTime: top.time)
    var done = 0
    session.beginPhase("Threads", unit: "stories") { (done, stories.count) }
    try session.crawler.requestDue(.thread, through: top.highestId)
    for chunk in stories.chunks(of: Self.threadsAtATime) {
      try session.crawler.owe(chunk.map { Debt($0.id, .thread, duties: [.descend, .restore]) })
      try session.finishFetching()
      session.crawler.forgetThreads()
      done += chunk.count
      if let next = stories[safe: done] { try onDoneFrom(Day(utc: next.time).advanced(by: 1)) }
    }
  }

  /// Newest first.
  private func unfetched(on days: ClosedRange<Day>, siteTime: Int) throws -> [Landmark] {
    try writer.stories(on: days, minPoints: minPoints).filter { story in
      guard !session.isRefreshing, let fetch = try writer.threadFetch(story.id) else { return true }
      return fetch.asOf < min(siteTime, story.time + Schedule.threadLife)
    }
  }
}
