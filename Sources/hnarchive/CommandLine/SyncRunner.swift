import Archive
import Basics
import HackerNews
import Platform
import Services
import Sync

extension Context {
  /// Runs a sync, with its progress and its warnings on standard error.
  func runSync(as access: WriteAccess, _ work: (SyncSession) throws -> Void) throws -> SyncReport {
    let maxSeconds = try arguments.seconds("--max-time")
    if let jitter = try arguments.seconds("--jitter") { wait(seconds: jitter * (try services.jitterShare())) }
    let session = try SyncSession(
      writer: try services.writer(for: access, waits: false), settings: settings, maxSeconds: maxSeconds)
    session.upgradesIndex = access == .longSync
    session.isRefreshing = arguments.has("--refresh")
    if !isQuiet {
      session.onProgress = { [console] progress, seconds in
        console.statusLine.show(
          text: progress.text(rate: seconds > 0.5 ? Double(progress.done) / seconds : nil))
      }
      session.onNotice = { [console] in console.hint($0) }
    }
    let report = try catchingStopSignals { try session.run { try work(session) } }
    for warning in report.warnings.uniqued { warn(warning) }
    return report
  }

  /// With `--fetch`, runs a sync before a command reads. If that fails, the command shows what there is, and
  /// then exits with 75.
  func fetchIfAsked(_ request: FetchRequest, then read: () throws -> Void) throws {
    guard arguments.has("--fetch") else { return try read() }
    var failure: Failure?
    do {
      failure = try runSync(as: .shortFetch, request.run).failure
    } catch {
      let typed = ServiceError(error, at: location)
      guard typed.kind == .tryLater else { throw typed }
      failure = Failure(typed)
    }
    CurrentProcess.endIfSignalled()
    do {
      try read()
    } catch let error as ServiceError where error.kind == .notFound && failure != nil {
      // That nothing could be read follows from the failed fetch, which is the cause to name.
    }
    if let failure { throw failure }
  }

  private func wait(seconds: Double) {
    let end = monotonicSeconds() + seconds
    while case let left = end - monotonicSeconds(), left > 0 {
      if !isQuiet { console.statusLine.show(text: "Starting in \(Int(left.rounded(.up)).asDuration)") }
      pause(seconds: min(left, 1))
    }
  }
}

extension SyncReport {
  var failure: Failure? {
    guard !failures.isEmpty else { return nil }
    let reasons = failures.uniqued.joined(separator: "; ")
    return Failure(
      "\(reasons)\(reasons.hasSuffix("?") ? "" : ".") Nothing is lost: run it again later.", kind: .tryLater)
  }
}
