import Archive
import Basics
import HackerNews
import Platform
import Sync

extension Context {
  /// Runs a sync, with its progress and its warnings on standard error.
  func runSync(maxSeconds: Double? = nil, _ work: (SyncSession) throws -> Void) throws -> SyncReport {
    let session = try SyncSession(
      writer: try writer(waits: false), settings: settings, maxSeconds: maxSeconds)
    CurrentProcess.catchStopSignals()
    defer {
      console.clearProgress()
      CurrentProcess.releaseStopSignals()
    }
    if !isQuiet {
      session.onProgress = { [console] progress in console.progress(Self.describe(progress)) }
      session.onNotice = { [console] in console.hint($0) }
    }
    let report = try session.run { try work(session) }
    for warning in report.warnings.uniqued { hint("hnarchive: warning: \(warning)") }
    return report
  }

  /// With `--fetch`, runs a sync before a command reads. If that fails, the command shows what there is, and
  /// then exits with 75.
  func fetchIfAsked(_ work: (SyncSession) throws -> Void, then read: () throws -> Void) throws {
    guard arguments.has("--fetch") else { return try read() }
    var failure: Failure?
    do {
      failure = try runSync(work).failure
    } catch let busy as Failure where busy.kind == .tryLater {
      failure = busy
    }
    CurrentProcess.endIfSignalled()
    do {
      try read()
    } catch is Failure where failure != nil {
      // That nothing could be read follows from the failed fetch, which is the cause to name.
    }
    if let failure { throw failure }
  }

  /// "New items: 1,200 of 40,000 items, 950 a second, 41 seconds left".
  static func describe(_ progress: SyncProgress) -> String {
    var text = "\(progress.phase): \(progress.done.grouped)"
    if let total = progress.total, total >= progress.done { text += " of \(total.grouped)" }
    text += " \(progress.unit)"
    guard progress.seconds > 0.5, progress.done > 0 else { return text }
    let rate = Double(progress.done) / progress.seconds
    text += rate >= 1 ? ", \(Int(rate).grouped) a second" : ", \(Int(rate * 60)) a minute"
    guard let total = progress.total, total > progress.done else { return text }
    return text + ", \(Int(Double(total - progress.done) / rate).asDuration) left"
  }
}

extension SyncReport {
  var failure: Failure? {
    guard !failures.isEmpty else { return nil }
    return Failure(
      failures.uniqued.joined(separator: "; ") + ". Nothing is lost: run it again later.", kind: .tryLater)
  }
}
