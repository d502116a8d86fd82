import Basics
import Platform
import SQLite
import Storage

/// Brings an archive of an older format up to the current one, for readers and writers alike.
extension ArchiveLocation {
  /// How long a reader waits for another process, which is most likely upgrading the archive too.
  private static let upgradePatience = 30.0
  /// A smaller archive is upgraded before anyone could read of it.
  private static let slowUpgradeBytes = 100 << 20

  var hasOlderFormat: Bool {
    get throws {
      let format = FileFormat.archive
      return try hasArchive && format.version(of: format.openAsItIs(path).connection) < format.currentVersion
    }
  }

  /// Creates or upgrades the archive as needed. An upgrade takes the exclusive lock, which the caller holds.
  func connectForWriting(onSlowUpgrade: () -> Void) throws -> Connection {
    try FileFormat.archive.openForWriting(path) { connection, oldFormat in
      guard oldFormat > 0 else { return try connection.createEmptyIndex(as: .current) }
      if try connection.pagesSize > Self.slowUpgradeBytes { onSlowUpgrade() }
      if oldFormat < 2 { try connection.ledger.rebuild() }
      if oldFormat < 3 { try UnsettledDays(connection).judgeEveryDayBySample() }
      try ArchiveWriter.reserveRoom(toFinish: connection, at: self, leaving: ArchiveWriter.leastRoom)
    }
  }

  func connectForReading(onSlowUpgrade: @escaping () -> Void) throws -> (Connection, ReadAccess) {
    try FileFormat.archive.openForReading(path) { try upgradeAlone(onSlowUpgrade: onSlowUpgrade) }
  }

  /// An older release that is still writing must not have the tables changed under it.
  private func upgradeAlone(onSlowUpgrade: () -> Void) throws {
    let deadline = monotonicSeconds() + Self.upgradePatience
    while try hasOlderFormat {
      if let lock = try lockForUpgrade() {
        return try withExtendedLifetime(lock) { _ = try connectForWriting(onSlowUpgrade: onSlowUpgrade) }
      }
      guard monotonicSeconds() < deadline else {
        throw Failure(
          "\(path) has to be upgraded once, but another hnarchive is writing to it; try again later",
          kind: .tryLater)
      }
      pause(seconds: 0.05)
    }
  }

  private func lockForUpgrade() throws -> FileLock? {
    do { return try lock() } catch { throw FileFormat.archive.cannotUpgrade(path, because: error) }
  }
}
