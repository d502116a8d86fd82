import Archive
import Basics
import HackerNews
import Import
import Platform
import Settings
import Storage
import Support
import Sync
import UserData

/// This checkout's code, called as the commands call it.
struct InProcess: Subject {
  /// A kill undoes the open transaction and nothing else. It carries the files as they were on disk then.
  private struct Killed: Error {
    var files: [(path: String, bytes: [UInt8])] = []
  }

  let location: ArchiveLocation
  let services: ModelServices

  func perform(_ action: Action) throws -> Bool {
    do {
      return try attempt(action)
    } catch let killed as Killed {
      // Closing the archive has tidied its log away, which a killed process does not do.
      for (path, bytes) in killed.files {
        try Files.remove(path)
        try Files.write(path) { try $0.write(bytes) }
      }
      return false
    } catch is Failure, is MissingArchive {
      return false
    }
  }

  func claims(for days: ClosedRange<Day>) throws -> [Day: DayCoverage.Level] {
    Dictionary(
      uniqueKeysWithValues: try ArchiveReader(location).coverage(of: days).map {
        ($0.day, $0.level(notablePoints: 100))
      })
  }

  func problems() throws -> [String] { try location.verify().map(\.description) }

  private func attempt(_ action: Action) throws -> Bool {
    switch action {
    case .sync:
      let bookmarks = try UserState(readingFile: location.statePath).bookmarks().map(\.id)
      return try sync { try PlainSync(session: $0).run(bookmarks: bookmarks, includesHistory: true) }
    case .syncDays(let days, let scope, let refresh, let dump):
      return try sync { session in
        session.isRefreshing = refresh
        if dump != nil { session.writer.bulkThresholds = .tiny }
        try Backfill(session: session, scope: scope, dump: dump).run(days: days)
      }
    case .syncThread(let id): return try sync { try $0.fetchThreads(around: [id]) }
    case .syncUser(let name): return try sync { try $0.fetchUser(name) }
    case .importFile(let path):
      _ = try Importer(paths: [path], options: DumpOptions()).store(with: try writer()) { _, _ in }
    case .prune(let rule):
      try location.requireArchive()
      let writer = try writer()
      let bookmarks = try UserState(readingFile: location.statePath).bookmarks().map(\.id)
      _ = try writer.prune(rule) { bookmarks }
      try writer.compact()
    case .bookmark(let id, let note): try state().save(Bookmark(id: id, created: 1, note: note))
    case .removeBookmark(let id): try state().removeBookmark(id)
    case .markRead(let id): try state().mark([id], read: true)
    case .backup(let path, let stateOnly):
      var backup = try Backup(of: location, to: ArchiveLocation(path: path))
      backup.checkForStop = fuse { Killed() }
      try backup.copyState()
      if !stateOnly, location.hasArchive { try backup.copyArchive() }
    case .restore(let path, let archive, let state):
      var restoration = Restoration(of: ArchiveLocation(path: path), to: location)
      restoration.includesArchive = archive
      restoration.includesState = state
      restoration.isForced = true
      restoration.checkForStop = fuse { Killed() }
      _ = try restoration.run()
    }
    return true
  }

  private func sync(_ work: (SyncSession) throws -> Void) throws -> Bool {
    let origin = ModelTransport.origin
    let settings = try Settings(
      flags: [.firebaseURL: origin + "/v0", .algoliaURL: origin + "/api/v1", .algoliaRate: "100000"],
      environment: ["HNARCHIVE_NOW": String(services.localTime)], readsFile: false)
    let session = try SyncSession(
      writer: try writer(), settings: settings, maxSeconds: services.weather.maxSeconds,
      transport: ModelTransport(services))
    let report = try session.run { try work(session) }
    return report.failures.isEmpty && !report.wasCutShort
  }

  private func writer() throws -> ArchiveWriter {
    guard let writer = try ArchiveWriter.open(location, for: .alone) else {
      throw Violation("an earlier step still holds the lock")
    }
    writer.willCommit = fuse { [path = location.path] in
      Killed(files: try [path, path + "-wal"].filter(Files.exists).map { ($0, try bytes(of: $0)) })
    }
    return writer
  }

  private func state() throws -> UserState {
    try UserState(location) { [services] in services.localTime * 1000 }
  }

  /// A check that throws from the call on which the weather has the process die.
  private func fuse(_ death: @escaping () throws -> Killed) -> () throws -> Void {
    var callsLeft = services.weather.kill ?? .max
    return {
      callsLeft -= 1
      if callsLeft <= 0 { throw try death() }
    }
  }
}

extension BulkLoad.Thresholds {
  fileprivate static var tiny: Self {
    var thresholds = Self()
    (thresholds.largeLoad, thresholds.tellingArchive, thresholds.threadSpan) = (1, 20, 5)
    return thresholds
  }
}
