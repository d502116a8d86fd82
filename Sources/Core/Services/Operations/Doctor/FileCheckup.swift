import Archive
import Basics
import Platform
import SQLite
import Storage

/// A quick look at the two files, which neither makes nor upgrades one.
struct FileCheckup {
  private static let staleSeconds = 3 * 3600
  private static let ampleSpace = 1_000_000_000
  private static let restoreAdvice = "See 'A damaged file' in the manual's upkeep.md."

  private(set) var findings: [Finding] = []
  /// Of the site's newest item at the last sync.
  private(set) var newestTime: Int?
  private let location: ArchiveLocation
  private let now: Int

  init(location: ArchiveLocation, now: Int) {
    self.location = location
    self.now = now
    do {
      try checkArchive()
    } catch {
      findings.append(Finding(.fault, "Archive", "\(error)", advice: Self.advice(after: error)))
    }
    do {
      try checkState()
    } catch {
      findings.append(Finding(.fault, "State file", "\(error)", advice: Self.advice(after: error)))
    }
    checkFolder()
  }

  private static func advice(after error: any Error) -> String? {
    guard let unusable = error as? UnusableFile else {
      return (error as? DatabaseError)?.isDamage == true
        ? restoreAdvice : "Check that its disk is mounted, and that you may read it."
    }
    return unusable.reason == .newer
      ? "Upgrade hnarchive." : "Check that the setting db names the right file. " + restoreAdvice
  }

  private mutating func checkArchive() throws {
    do {
      try location.requireArchive()
    } catch is MissingArchive {
      return findings.append(
        Finding(.warning, "Archive", "there is none yet", advice: "'hnarchive sync' makes it."))
    }
    let connection = try FileFormat.archive.openAsItIs(location.path).connection
    let format = try describeFormat(.archive, of: connection)
    findings.append(
      Finding(
        .ok, "Archive", "\(try connection.itemCount.counting("item")), \(location.size.asSize), \(format)"))
    if try !connection.indexStates.canAnswer {
      findings.append(
        Finding(.warning, "Search index", "it is not built", advice: "'hnarchive reindex' builds it."))
    }
    newestTime = try connection.value(of: .newestTime)
    guard let age = try connection.value(of: .lastSync).map({ now - $0 }) else {
      return findings.append(
        Finding(.warning, "Last sync", "never", advice: "'hnarchive sync' gets what is new."))
    }
    let advice = "Run 'hnarchive sync'. If cron or launchd should have, see the manual's troubleshooting.md."
    let isStale = age > Self.staleSeconds
    findings.append(Finding(isStale ? .warning : .ok, "Last sync", age.asAge, advice: isStale ? advice : nil))
  }

  private mutating func checkState() throws {
    try location.requireStateFolder()
    guard location.hasState else { return findings.append(Finding(.ok, "State file", "there is none yet")) }
    let format = try describeFormat(
      .state, of: try FileFormat.state.openAsItIs(location.statePath).connection)
    guard let damage = try FileFormat.state.damage(at: location.statePath) else {
      return findings.append(Finding(.ok, "State file", "sound, " + format))
    }
    findings.append(Finding(.fault, "State file", "it is damaged: " + damage, advice: Self.restoreAdvice))
  }

  private mutating func checkFolder() {
    let folder = Files.folder(of: Files.resolved(location.path))
    guard Files.isFolder(folder), let free = location.freeSpace else { return }
    guard access(folder, W_OK) == 0 else {
      let advice = "Reading works. To sync, make it writable, or name another archive with --db."
      return findings.append(Finding(.warning, "Folder", "it cannot be written to", advice: advice))
    }
    let level: Finding.Level = free < location.spareRoom ? .fault : free < Self.ampleSpace ? .warning : .ok
    let advice = level == .ok ? nil : "Make room; 'hnarchive prune' shrinks the archive."
    findings.append(Finding(level, "Folder", "\(free.asSize) free", advice: advice))
  }

  private func describeFormat(_ format: FileFormat, of connection: Connection) throws -> String {
    let version = try format.version(of: connection)
    return "format \(version)" + (version < format.currentVersion ? ", which the next command upgrades" : "")
  }
}
