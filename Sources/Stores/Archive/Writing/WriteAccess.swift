import Basics
import Platform
import Storage

/// Whom a writer lets write beside it. SQLite takes their transactions in turn.
package enum WriteAccess: Sendable {
  /// Nobody: an import, a prune or a repair.
  case alone
  /// Only short fetches: a sync of what is new, or of whole days.
  case longSync
  /// Any sync: a fetch of what the user is about to read.
  case shortFetch
}

/// The lock files that a writer holds.
struct WriteLocks {
  /// Exclusive for whoever writes alone.
  let archive: FileLock
  var longSync: FileLock?
}

extension ArchiveWriter {
  /// Opens the archive for writing; nil while another process is in the way.
  ///
  /// Unless `defersIndex`, an index that cannot answer searches is built first, and a small one is upgraded.
  package static func open(
    _ location: ArchiveLocation, for access: WriteAccess, defersIndex: Bool = false,
    onProgress: @escaping WorkProgress.Listener = { _ in }, onChore: (Chore) -> Void = { _ in }
  ) throws -> ArchiveWriter? {
    guard let lock = try access == .alone ? location.lockAlone() : location.lockBesideOthers() else {
      return nil
    }
    var locks = WriteLocks(archive: lock)
    if access == .longSync {
      locks.longSync = try location.takeTurn(at: .longSync)
      guard locks.longSync != nil else { return nil }
    }
    // Nothing else may write while the file's format is upgraded, or its index built from nothing.
    let isAloneForChores = try access != .alone && hasChores(at: location)
    if isAloneForChores, try !lock.change(to: .exclusive) { return nil }
    let writer = try ArchiveWriter(
      location, holding: locks, defersIndex: defersIndex, onProgress: onProgress, onChore: onChore)
    if isAloneForChores, try !lock.change(to: .shared) { return nil }
    return writer
  }

  private static func hasChores(at location: ArchiveLocation) throws -> Bool {
    guard location.hasArchive else { return false }
    if try location.hasOlderFormat { return true }
    return try !FileFormat.archive.openAsItIs(location.path).connection.indexStates.canAnswer
  }
}
