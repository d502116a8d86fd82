import Archive
import Basics
import HackerNews
import Platform
import Settings
import Upstream

package struct SyncReport: Sendable {
  package var added = 0
  package var updated = 0
  package var requests = 0
  package var pending = 0
  package var dumpedMonths = 0
  package var seconds = 0.0
  /// Whether the time limit or a signal left work undone.
  package var wasCutShort = false
  /// Why work is left for the next run. Empty unless requests failed.
  package var failures: [String] = []
  /// Trouble that was worked around.
  package var warnings: [String] = []
  /// Those that the user was given at once.
  package var toldWarnings: [String] = []
}

/// Thrown out of any wait when a run has to end early.
enum Interruption: Error {
  case outOfTime
  case unavailable(String)
}

/// One run of `sync`: the loop that delivers replies and commits them, for the tasks that wait on it.
package final class SyncSession {
  /// Up to so many items, refreshing the vocabulary takes no more than about a second.
  private static let quickVocabularyItems = 200_000
  private static let secondsForAwaitedUpkeep = 2.0
  /// Fetching leaves this share of a time limit to the indexes, which would else never get any during a long backfill.
  private static let upkeepShare = 0.05

  package let writer: ArchiveWriter
  package let settings: Settings
  package let client: Client
  package var onProgress: WorkProgress.Listener = { _ in }
  /// Receives what the user should know before long work starts.
  package var onNotice: ((String) -> Void)?
  /// Receives trouble that makes the run much longer, which cannot wait for the report.
  package var onWarning: ((String) -> Void)?

  /// Whether the run counts as the last sync, by which readers tell the age of the data.
  package var isRecorded = true

  /// Whether someone is waiting to read what is fetched, so that long upkeep is left to the next sync.
  package var isAwaited = false

  /// Whether time that is left goes to an outdated search index.
  package var upgradesIndex = false

  /// Whether what the archive already covers is read again.
  package var isRefreshing = false
  package let backoffs: Backoffs

  let firebase: Firebase
  let algolia: Algolia
  private(set) lazy var crawler = Crawler(session: self)
  private(set) lazy var probe = Probe(session: self)
  var report = SyncReport()
  /// Both are set once they have been asked for.
  var siteTop: SiteTop?
  var algoliaIndex: AlgoliaIndex?
  /// Why Algolia is not asked any more in this run.
  var algoliaOutage: String?
  var algoliaTakesPoints = true
  /// Whether another archive answers in Firebase's place. Its items are no newer than its search index.
  var isServedByArchive = false
  var daysThatServerLacks: Set<Day> = []
  /// The highest id that one of the services has had an item for. Every lower one has been given out.
  private(set) var highestExistingId: Int

  private let startTime: Double
  private let deadline: Double
  private let fetchingDeadline: Double
  private var phase: (name: String, unit: String, measure: () -> (done: Int, total: Int?))?

  /// Without a `transport`, requests go to the network.
  package init(
    writer: ArchiveWriter, settings: Settings, maxSeconds: Double? = nil, transport: (any Transport)? = nil
  ) throws {
    self.writer = writer
    self.settings = settings
    let concurrency = settings.number(.concurrency)
    let timeout = settings.seconds(.timeout)
    client =
      try transport.map { Client(transport: $0, concurrency: concurrency) }
      ?? Client(concurrency: concurrency)
    startTime = client.now
    deadline = startTime + (maxSeconds ?? .infinity)
    fetchingDeadline = startTime + (maxSeconds ?? .infinity) * (1 - Self.upkeepShare)
    firebase = Firebase(url: settings.url(.firebaseURL), concurrency: concurrency, timeout: timeout)
    algolia = Algolia(
      url: settings.url(.algoliaURL), requestsAnHour: settings.number(.algoliaRate), concurrency: concurrency,
      timeout: timeout)
    highestExistingId = try writer.value(of: .newestId) ?? 0
    backoffs = Backoffs(writer: writer)
    algoliaOutage = try backoffs.objection(to: algolia.service, now: now)
    client.onStanding = { [backoffs] standing, service in
      try backoffs.note(standing, of: service, now: settings.now)
    }
    try writer.owed.correctForClock(now: now)
  }

  /// The local clock. It paces requests, and decides nothing about what is covered.
  package var now: Int { settings.now }

  /// The latest time that the site is known to have reached.
  var siteTime: Int {
    get throws { try siteTop?.time ?? writer.siteTime ?? 0 }
  }

  func noteExisting(id: Int) { highestExistingId = max(highestExistingId, id) }

  /// Ends the run if the service has asked to be left alone.
  func requireWelcome(at service: Service) throws {
    if let objection = try backoffs.objection(to: service, now: now) {
      throw Interruption.unavailable(objection)
    }
  }

  /// Runs `work`, and commits whatever has arrived however it ends.
  package func run(_ work: () throws -> Void) throws -> SyncReport {
    defer {
      client.abandon()
      crawler.abandon()
      phase = nil
    }
    var wasAnswered = true
    do {
      try work()
      try finishFetching()
      try writer.judgeDumpedPoints()
    } catch Interruption.outOfTime {
      report.wasCutShort = true
    } catch Interruption.unavailable(let reason) {
      report.failures.append(reason)
      wasAnswered = false
    } catch let failure as Failure {
      try crawler.commit()
      throw failure
    }
    try crawler.commit()
    if wasAnswered, isRecorded, client.requestCount > 0 { try writer.set(.lastSync, to: now) }
    if let failure = crawler.lastFailure, wasAnswered {
      report.failures.append("\(crawler.failedCount.counting("item")) could not be fetched (\(failure))")
    }
    if let first = daysThatServerLacks.min(), let last = daysThatServerLacks.max() {
      let count = daysThatServerLacks.count.counting("day")
      report.failures.append("the server's archive is not whole for \(count): \((first...last).spelled)")
    }
    try keepUpIndexes()
    report.requests = client.requestCount
    report.pending = try writer.owed.pendingCount
    report.seconds = client.now - startTime
    return report
  }

  private func keepUpIndexes() throws {
    guard try !writer.location.isBeingLoaded else { return }
    let end = isAwaited ? min(deadline, client.now + Self.secondsForAwaitedUpkeep) : deadline
    let isOver = { [client] in CurrentProcess.stopSignal != nil || client.now >= end }
    // Topics need a rough vocabulary, but should not wait for a fresh one that may not fit in the time left.
    if try 2 * (writer.value(of: .vocabularyItems) ?? 0) > writer.itemCount {
      try writer.countTopics(withBacklog: false, shouldStop: isOver)
    }
    if try !isAwaited || writer.itemCount < Self.quickVocabularyItems {
      try writer.refreshVocabularyIfStale(shouldStop: isOver)
    }
    try writer.countTopics(withBacklog: false, shouldStop: isOver)
    if upgradesIndex { try writer.completeIndexes(shouldStop: isOver) }
  }

  /// Names the work in hand, and says how to tell how far it is.
  package func beginPhase(_ name: String, unit: String, measure: @escaping () -> (done: Int, total: Int?)) {
    phase = (name, unit, measure)
  }

  /// Keeps all requests and commits going until `isDone`.
  package func wait(until isDone: () throws -> Bool) throws {
    while true {
      guard !isOver else { throw Interruption.outOfTime }
      if let outage = crawler.outage { throw Interruption.unavailable(outage.description) }
      if try isDone() { return }
      try client.deliver(waiting: crawler.isCommitDue ? 0 : 0.05)
      if crawler.isCommitDue { try crawler.commit() }
      if let phase {
        let (done, total) = phase.measure()
        onProgress(WorkProgress(phase.name, done: done, of: total, unit: phase.unit))
      }
    }
  }

  package func fetch<Value>(_ requests: [RemoteRequest<Value>]) throws -> [Result<Value, RequestFailure>] {
    var results: [Int: Result<Value, RequestFailure>] = [:]
    for (position, request) in requests.enumerated() {
      client.send(request.urgent) { results[position] = $0 }
    }
    try wait { results.count == requests.count }
    return requests.indices.compactMap { results[$0] }
  }

  /// The value of a request without which the run cannot go on.
  package func require<Value>(_ request: RemoteRequest<Value>) throws -> Value {
    try requireWelcome(at: request.service)
    do {
      return try fetch([request])[0].get()
    } catch let failure as RequestFailure {
      throw Interruption.unavailable(
        failure.isServiceDown
          ? "\(failure)"
          : "\(failure.kind == .refused ? "cannot read" : "cannot reach") \(request.service.name) (\(failure))"
      )
    }
  }

  /// Waits until every id that was asked for is answered and committed.
  package func finishFetching() throws {
    try wait { crawler.isIdle }
  }

  /// Makes the run end with "try again later".
  package func noteFailure(_ reason: String) { report.failures.append(reason) }

  func warn(_ text: String) {
    guard let onWarning else { return report.warnings.append(text) }
    onWarning(text)
    report.toldWarnings.append(text)
  }

  /// A moment of a wait for another process.
  func pause() throws {
    guard !isOver else { throw Interruption.outOfTime }
    Platform.pause(seconds: 0.05)
  }

  var isOver: Bool { CurrentProcess.stopSignal != nil || client.now >= fetchingDeadline }
}
