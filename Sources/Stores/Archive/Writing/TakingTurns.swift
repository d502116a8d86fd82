import Basics
import Platform
import Storage

/// A sync from the dump writes without a break, so SQLite would never let another writer in. It holds the archive
/// alone, and stands aside between two transactions for as long as any other sync wants it.
extension ArchiveWriter {
  /// `pause` is called again and again during a wait, and can throw to end it.
  package func inBulkTakingTurns(pause: @escaping () throws -> Void, _ body: (BulkLoad) throws -> Void) throws
  {
    let loading = try takeLoadingTurn(pause: pause)
    let wasLongSync = locks.longSync.take() != nil
    do {
      defer {
        pauseForOthers = nil
        _ = try? locks.archive.change(to: .shared)
      }
      try takeArchive(pause: pause)
      pauseForOthers = pause
      try inBulk(body)
    }
    while wasLongSync, locks.longSync == nil {
      locks.longSync = try location.takeTurn(at: .longSync)
      if locks.longSync == nil { try pause() }
    }
    withExtendedLifetime(loading) {}
  }

  /// Every transaction begins with this. A writer that has none to make for a while calls it itself.
  package func giveWayIfAsked() throws {
    guard let pause = pauseForOthers, try location.isTaken(.waitingForLoad) else { return }
    checkpointsInBackground = false
    _ = try locks.archive.change(to: .shared)
    onProgress(WorkProgress("Waiting for another sync"))
    try takeArchive(pause: pause)
    checkpointsInBackground = true
  }

  /// Others take this lock for a moment, to see whether it is free.
  private func takeLoadingTurn(pause: () throws -> Void) throws -> FileLock {
    for _ in 1...20 {
      if let turn = try location.takeTurn(at: .loading) { return turn }
      try pause()
    }
    throw Failure("another sync is storing the dump in \(location.path)", kind: .tryLater)
  }

  private func takeArchive(pause: () throws -> Void) throws {
    while try location.isTaken(.waitingForLoad) || !locks.archive.change(to: .exclusive) {
      _ = try locks.archive.change(to: .shared)
      try pause()
    }
  }
}

extension ArchiveLocation {
  /// Longer than any transaction of a load.
  private static let secondsToWaitForLoad = 120.0

  /// Whether a sync is storing the dump's months. The long upkeep of the indexes is then left to that one.
  package var isBeingLoaded: Bool {
    get throws { try isTaken(.loading) }
  }

  func lockAlone() throws -> FileLock? { try isBeingLoaded ? nil : lock(.exclusive) }

  func lockBesideOthers() throws -> FileLock? {
    let end = monotonicSeconds() + Self.secondsToWaitForLoad
    var waiting: FileLock?
    defer { withExtendedLifetime(waiting) {} }
    while true {
      let wasBeingLoaded = try isBeingLoaded
      if let lock = try lock(.shared) { return lock }
      guard wasBeingLoaded, monotonicSeconds() < end, CurrentProcess.stopSignal == nil else { return nil }
      waiting = try waiting ?? takeTurn(at: .waitingForLoad, mode: .shared)
      pause(seconds: 0.02)
    }
  }
}
