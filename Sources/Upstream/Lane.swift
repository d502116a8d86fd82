import Basics

/// A request on its way through the network thread.
struct Job: Sendable {
  let token: Int
  let service: Service
  let url: String
  let isUrgent: Bool
  let timeout: Double
  let decode: @Sendable (Reply) throws -> any Sendable
  var attempts = 0
}

/// The queue for one service: what to send when, and when to give the service up.
final class Lane {
  /// So many failures in a row mean an outage. At 60% random errors the odds of that are one in a billion.
  private static let outageFailures = 40
  /// Seconds of failures without one success that mean an outage, however few requests there were.
  private static let outageSeconds = 90.0
  /// A longer wait than this is left to the next run.
  private static let longestPause = 60
  private static let throttleLimit = 3

  let service: Service
  private(set) var active = 0
  /// Set once the service is given up.
  private(set) var outage: RequestFailure?
  private var urgent: ArraySlice<Job> = []
  private var waiting: ArraySlice<Job> = []
  private var retries: [(job: Job, at: Double)] = []
  private var nextStart = 0.0
  private var pausedUntil = 0.0
  private var failuresInARow = 0
  private var failingSince: Double?
  private var throttlesInARow = 0

  init(_ service: Service) { self.service = service }

  func add(_ job: Job) {
    if job.isUrgent { urgent.append(job) } else { waiting.append(job) }
  }

  /// When a job can next be started; nil if there is none, or no room for one.
  var nextStartTime: Double? {
    guard active < service.concurrency else { return nil }
    return (urgent.isEmpty && waiting.isEmpty ? retries.map(\.at).min() : 0).map {
      max($0, nextStart, pausedUntil)
    }
  }

  func startNext(at now: Double) -> Job? {
    guard let start = nextStartTime, start <= now else { return nil }
    let retry = retries.firstIndex { $0.at <= now }.map { retries.remove(at: $0).job }
    guard var job = retry ?? urgent.popFirst() ?? waiting.popFirst() else { return nil }
    job.attempts += 1
    active += 1
    nextStart = now + service.spacing
    return job
  }

  func noteSuccess() {
    active -= 1
    (failuresInARow, throttlesInARow, failingSince) = (0, 0, nil)
  }

  /// Returns true if the job will be tried again.
  func noteFailure(_ failure: RequestFailure, of job: Job, retryAfter: Int?, at now: Double) -> Bool {
    active -= 1
    guard failure.kind != .refused, service.attempts > 1 else { return false }
    var job = job
    if failure.kind == .throttled || retryAfter != nil {
      // Requests that were already out when the pause began are one refusal, not many.
      if now >= pausedUntil { throttlesInARow += 1 }
      let pause = retryAfter.map(Double.init) ?? max(service.spacing, 1) * Double(1 << throttlesInARow)
      pausedUntil = max(pausedUntil, now + pause)
      if throttlesInARow > Self.throttleLimit || retryAfter ?? 0 > Self.longestPause {
        giveUp("\(service.name) asks us to slow down (\(failure))", retryAfter: retryAfter)
      }
      job.attempts -= 1
    } else {
      failuresInARow += 1
      let since = failingSince ?? now
      failingSince = since
      if failuresInARow >= Self.outageFailures || (now - since > Self.outageSeconds && failuresInARow >= 8) {
        giveUp("\(service.name) is not answering (\(failure))")
      }
    }
    guard job.attempts < service.attempts else { return false }
    retries.append((job, now + 0.1 * Double(1 << (2 * job.attempts)) * .random(in: 0.25...0.5)))
    return true
  }

  func giveUp(_ reason: String, retryAfter: Int? = nil) {
    outage = outage ?? RequestFailure(.serviceDown(retryAfter: retryAfter), reason)
  }

  /// Empties the queues.
  func takeAll() -> [Job] {
    defer { (urgent, waiting, retries) = ([], [], []) }
    return Array(urgent + waiting) + retries.map(\.job)
  }
}
