import Basics

/// The queue for one service: what to send when, and when to give the service up.
///
/// Many requests fail together when a connection drops, so no number of failures is an outage. After a few in
/// a row, the lane holds its jobs and checks the service, ever less often. An outage is the time that takes.
final class Lane {
  private static let failuresBeforeCheck = 8
  private static let longestCheckGap = 5.0
  /// Seconds of failures after which a service that has not answered once in this run is given up.
  private static let patienceAtStart = 6.0
  /// A longer wait than this is left to the next run.
  private static let longestPause = 60

  let service: Service
  /// Set once the service is given up.
  private(set) var outage: RequestFailure?
  private let checkToken: Int
  private var active = 0
  private var urgent: ArraySlice<Job> = []
  private var waiting: ArraySlice<Job> = []
  private var retries: [(job: Job, at: Double)] = []
  private var nextStart: Double
  private var patience = 0.0
  private var hasAnswered = false

  private var pausedUntil = 0.0
  private var throttlesInARow = 0
  private var throttledSince = 0.0

  /// Both count from the last job that succeeded.
  private var failuresInARow = 0
  private var failingSince: Double?
  /// When to check the service; while this is set, jobs are held.
  private var nextCheck: Double?
  private var checkGap = 0.0
  private var isChecking = false
  private var hasFailedCheck = false

  init(_ service: Service, checkToken: Int, now: Double) {
    self.service = service
    self.checkToken = checkToken
    nextStart = now + service.firstDelay
  }

  func add(_ job: Job) {
    patience = job.patience
    if job.isUrgent { urgent.append(job) } else { waiting.append(job) }
  }

  /// When a job can next be started; nil if there is none, or no room for one.
  var nextStartTime: Double? {
    guard active < service.concurrency, outage == nil else { return nil }
    let earliest = max(nextStart, pausedUntil)
    if let nextCheck { return isChecking ? nil : max(nextCheck, earliest) }
    guard urgent.isEmpty, waiting.isEmpty else { return earliest }
    return retries.map(\.at).min().map { max($0, earliest) }
  }

  func startNext(at now: Double) -> Job? {
    guard let start = nextStartTime, start <= now,
      var job = nextCheck == nil ? takeJob(at: now) : startCheck()
    else {
      return nil
    }
    job.tries += 1
    active += 1
    nextStart = now + service.spacing
    return job
  }

  func noteSuccess(of job: Job, value: any Sendable, at now: Double) -> [Event] {
    active -= 1
    hasAnswered = true
    resumeJobs()
    if isCheck(job) {
      isChecking = false
      // A service that was really down has its full patience again. One that fails only our jobs does not.
      if hasFailedCheck { forgetFailures() }
      return []
    }
    forgetFailures()
    let success = Event.ended(token: job.transfer.token, .success(value))
    // A reply to a request that was out before the refusal says nothing.
    guard throttlesInARow > 0, now >= pausedUntil, outage == nil else { return [success] }
    throttlesInARow = 0
    return [success, .standing(.welcomeBack, of: service)]
  }

  func noteFailure(_ failure: RequestFailure, of job: Job, retryAfter: Int?, at now: Double) -> [Event] {
    active -= 1
    if isCheck(job) { isChecking = false }
    if failure.isServiceDown { outage = outage ?? failure }
    let end = Event.ended(token: job.transfer.token, .failure(outage ?? failure))
    guard outage == nil, service.attempts > 1, failure.kind != .refused || isCheck(job) else { return [end] }
    if failure.kind == .throttled || retryAfter != nil {
      return noteThrottle(failure, of: job, retryAfter: retryAfter, at: now)
    }

    failuresInARow += 1
    let failingFor = now - (failingSince ?? now)
    failingSince = failingSince ?? now
    let isWidespread = isCheck(job) || failuresInARow >= Self.failuresBeforeCheck
    if isWidespread, failingFor >= (hasAnswered ? patience : Self.patienceAtStart) {
      giveUp("\(service.name) is not answering (\(failure))")
    }
    var job = job
    let isOutOfTries = job.tries >= service.attempts
    // A job is given up only when the service has been seen to work since it last failed.
    let deservesCheck = isOutOfTries && !job.wasHeld && failuresInARow > 1 && service.checkURL != nil
    if isWidespread || deservesCheck { scheduleCheck(afterFailed: job, at: now) }
    guard !isCheck(job) else { return [] }
    guard !isOutOfTries || deservesCheck else { return [end] }
    job.wasHeld = isOutOfTries
    let gap = isOutOfTries ? 0 : 0.1 * Double(1 << (2 * job.tries)) * scatter(of: job)
    retries.append((job, now + gap))
    return []
  }

  func giveUp(_ reason: String) { outage = outage ?? RequestFailure(.serviceDown, reason) }

  /// Empties the queues.
  func takeAll() -> [Job] {
    let jobs = Array(urgent + waiting) + retries.map(\.job)
    urgent = []
    waiting = []
    retries = []
    return jobs
  }

  private func takeJob(at now: Double) -> Job? {
    let retry = retries.firstIndex { $0.at <= now }.map { retries.remove(at: $0).job }
    return retry ?? urgent.popFirst() ?? waiting.popFirst()
  }

  /// From 0.25 to 0.5, and different for neighbours, so that jobs which failed together do not return together.
  private func scatter(of job: Job) -> Double { 0.25 + Double(job.transfer.token * 37 % 100) / 400 }

  private func noteThrottle(_ failure: RequestFailure, of job: Job, retryAfter: Int?, at now: Double)
    -> [Event]
  {
    // Requests that were already out when the pause began are one refusal, not many.
    let isNewRefusal = now >= pausedUntil
    if isNewRefusal {
      if throttlesInARow == 0 { throttledSince = now }
      throttlesInARow += 1
    }
    let ownPause = max(service.spacing, 1) * Double(1 << min(throttlesInARow, 5))
    pausedUntil = max(pausedUntil, now + max(Double(retryAfter ?? 0), ownPause))
    // A service that says when to come back is having an outage, which a long run waits out like any other.
    let isWorthWaiting =
      retryAfter != nil && service.throttleLimit > 0 && pausedUntil - throttledSince <= patience
    let isTooLongToWait = retryAfter.map { $0 > Self.longestPause } ?? false
    let hasRefusedTooOften = throttlesInARow > service.throttleLimit && !isWorthWaiting
    if isTooLongToWait || hasRefusedTooOften {
      giveUp("\(service.name) asks us to slow down (\(failure))")
    }
    if !isCheck(job) {
      var job = job
      job.tries -= 1
      retries.append((job, now))
    }
    return isNewRefusal || outage != nil ? [.standing(.turnedAway(retryAfter: retryAfter), of: service)] : []
  }

  private func isCheck(_ job: Job) -> Bool { job.transfer.token == checkToken }

  private func scheduleCheck(afterFailed job: Job, at now: Double) {
    if isCheck(job) {
      // A job may have succeeded while the check was out.
      guard nextCheck != nil else { return }
      hasFailedCheck = true
    } else if nextCheck != nil || service.checkURL == nil {
      return
    }
    nextCheck = now + checkGap
    checkGap = (2 * checkGap).clamped(to: 0.1...Self.longestCheckGap)
  }

  private func startCheck() -> Job? {
    guard let url = service.checkURL else { return nil }
    isChecking = true
    let transfer = Transfer(token: checkToken, service: service, url: url, timeout: service.timeout)
    return Job(transfer: transfer, isUrgent: true, patience: patience) {
      try $0.json(with: "an answer").kind != .null
    }
  }

  /// Lets held jobs go. Tries that an outage took are not held against them.
  private func resumeJobs() {
    nextCheck = nil
    guard hasFailedCheck else { return }
    for position in retries.indices {
      retries[position].job.tries = 0
      retries[position].job.wasHeld = false
    }
  }

  private func forgetFailures() {
    failuresInARow = 0
    failingSince = nil
    checkGap = 0
    hasFailedCheck = false
  }
}
