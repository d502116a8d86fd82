import Basics
import Platform
import SQLite
import Storage
import UserData

/// Copies an archive's files while they are in use. An earlier backup is replaced only by a sound copy that
/// has lost none of its data, and no other file ever is.
package struct Backup {
  private let source: ArchiveLocation
  private let destination: ArchiveLocation
  /// Whether a backup may be replaced by one that has lost data.
  package var isForced = false
  /// Called between steps; it can throw to stop the copy.
  package var checkForStop: () throws -> Void = {}

  package init(of source: ArchiveLocation, to destination: ArchiveLocation) throws {
    guard !source.owns(destination.path), !source.owns(destination.statePath) else {
      throw Failure.usage("\(destination.path) is part of the archive itself; back up to another file")
    }
    if !source.hasState { try source.requireArchive() }
    try destination.checkHeaders()
    for target in [destination.path, destination.statePath] where SideFiles(of: target).logSize > 0 {
      throw Failure(
        "\(target) is in use, or was not closed cleanly; "
          + "close it, run 'hnarchive --db \(destination.path) verify' and try again")
    }
    self.source = source
    self.destination = destination
  }

  /// Returns where a damaged earlier backup was set aside, if there was one.
  @discardableResult package func copyState() throws -> ArchiveLocation? {
    let copy = try CheckedCopy(
      of: source.statePath, format: .state, replacing: destination.statePath, checkForStop: checkForStop)
    var damaged: ArchiveLocation?
    try copy.file.putInPlace {
      guard destination.hasState else { return }
      if try FileFormat.state.damage(at: destination.statePath) != nil {
        damaged = try ArchiveLocation.setAside(state: destination.statePath, as: "damaged")
        return
      }
      let lost = isForced ? [] : try UserState.lostChanges(in: try copy.openBesideTarget())
      guard lost.isEmpty else {
        throw Failure(
          "\(destination.statePath) has \(lost.joined(separator: " and ")) that \(source.statePath) has lost, "
            + "so it was not replaced. To get them back: hnarchive --db \(destination.path) state export | "
            + "hnarchive state import -. To give them up, add --force")
      }
    }
    return damaged
  }

  package func copyArchive() throws {
    let copy = try CheckedCopy(
      of: source.path, format: .archive, replacing: destination.path, checkForStop: checkForStop)
    let lost = destination.hasArchive && !isForced ? try lostItemCount(copy) : 0
    guard lost == 0 else {
      throw Failure(
        "\(destination.path) has \(lost.counting("item")) that \(source.path) has lost, so it was not "
          + "replaced. To get them back: hnarchive --db \(destination.path) export | hnarchive import -. "
          + "To give them up, add --force")
    }
    try copy.file.putInPlace()
  }

  /// The earlier backup's items that the copy lacks, though they were not pruned.
  private func lostItemCount(_ copy: CheckedCopy) throws -> Int {
    do {
      return try copy.openBesideTarget().integer(
        """
        SELECT count(*) FROM old.item AS was
        WHERE NOT EXISTS (SELECT 1 FROM main.item WHERE id = was.id)
          AND was.id > coalesce((SELECT last_id FROM main.pruned WHERE first_id <= was.id ORDER BY first_id DESC LIMIT 1), 0)
        """) ?? 0
    } catch let error as DatabaseError where error.isDamage {
      // The copy is sound, so it is the earlier backup that is damaged.
      return 0
    }
  }
}
