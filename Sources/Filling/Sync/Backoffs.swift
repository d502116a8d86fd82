import Archive
import Basics
import Upstream

/// Keeps away from a service that has turned us away, across runs.
package final class Backoffs {
  /// Without a `Retry-After`, the pause starts at this and doubles with each refusal in a row.
  private static let firstPause = 15 * Schedule.minute
  private static let longestPause = 4 * Schedule.hour
  private static let longestRetryAfter = Schedule.day

  private let writer: ArchiveWriter
  /// What was on record before this run's first refusal, for each service that has refused.
  private var earlier: [String: Backoff?] = [:]

  init(writer: ArchiveWriter) { self.writer = writer }

  /// Why the service is not to be asked yet; nil if it may be.
  package func objection(to service: Service, now: Int) throws -> String? {
    guard earlier[service.name] == nil, let backoff = try writer.backoff(from: service.name),
      !Schedule.hasPassed(backoff.until - backoff.since, since: backoff.since, now: now)
    else { return nil }
    return
      "\(service.name) has asked us to slow down, and is left alone for another \((backoff.until - now).asDuration)"
  }

  /// A refusal is written down at once, as the run may end before its pause does.
  package func note(_ standing: Standing, of service: Service, now: Int) throws {
    let previous = try earlier[service.name] ?? writer.backoff(from: service.name)
    earlier[service.name] = .some(previous)
    guard case .turnedAway(let retryAfter) = standing else {
      return try writer.setBackoff(nil, from: service.name)
    }
    let isInARow = previous.map { ($0.since...($0.until + Schedule.hour)).contains(now) } ?? false
    let earlierStrikes = isInARow ? previous?.strikes ?? 0 : 0
    let ownPause = min(Self.firstPause << min(earlierStrikes, 8), Self.longestPause)
    let pause = retryAfter.map { min($0, Self.longestRetryAfter) } ?? ownPause
    try writer.setBackoff(
      Backoff(since: now, until: now + pause, strikes: earlierStrikes + 1), from: service.name)
  }
}
