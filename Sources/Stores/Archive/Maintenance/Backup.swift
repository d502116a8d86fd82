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
  private let isForced: Bool
  /// Called between steps; it can throw to stop the copy.
  package var checkForStop: () throws -> Void = {}
  package var onProgress: WorkProgress.Listener = { _ in }

  /// With `isForced`, a backup is replaced even if data would be lost, or it is damaged beyond recognition.
  package init(of source: ArchiveLocation, to destination: ArchiveLocation, isForced: Bool = false) throws {
    guard !source.owns(destination.path), !source.owns(destination.statePath) else {
      throw Failure.usage("\(destination.path) is part of the archive itself; back up to another file")
    }
    try source.requireStateFolder()
    if !source.hasState { try source.requireArchive() }
    do {
      try destination.checkHeaders()
    } catch let unusable as UnusableFile where unusable.reason == .unrecognised && destination.hasBeenOurs {
      guard isForced else { throw Failure("\(unusable). If it is a backup, --force replaces it") }
    }
    for target in [destination.path, destination.statePath] where SideFiles(of: target).logSize > 0 {
      throw Failure(
        "\(target) is in use, or was not closed cleanly; "
          + "close it, run 'hnarchive --db \(destination.path) verify' and try again")
    }
    self.source = source
    self.destination = destination
    self.isForced = isForced
  }

  /// Returns where a damaged earlier backup was set aside, if there was one.
  @discardableResult package func copyState() throws -> ArchiveLocation? {
    let copy = try CheckedCopy(
      of: source.statePath, format: .state, replacing: destination.statePath, checkForStop: checkForStop,
      onProgress: onProgress)
    var damaged: ArchiveLocation?
    try copy.file.putInPlace {
      guard destination.hasState else { return }
      if try FileFormat.state.damage(at: destination.statePath) != nil {
        damaged = try ArchiveLocation.setAside(state: destination.statePath, as: "damaged")
        return
      }
      let lost = isForced ? [] : try UserState.lostChanges(in: try copy.openUpgradedBesideTarget(as: .state))
      guard lost.isEmpty else {
        throw Failure(
          "\(destination.statePath) has \(lost.joined(separator: " and ")) that \(source.statePath) has lost, "
            + "so it was not replaced. To get them back: hnarchive --db \(destination.path) state export | "
            + "hnarchive --db \(source.path) state import -. To give them up, add --force")
      }
    }
    return damaged
  }

  package func copyArchive() throws {
    let copy = try CheckedCopy(
      of: source.path, format: .archive, replacing: destination.path, checkForStop: checkForStop,
      onProgress: onProgress)
    let lost = destination.hasArchive && !isForced ? try lostRows(copy) : []
    guard lost.isEmpty else {
      throw Failure(
        "\(destination.path) has \(lost.joined(separator: " and ")) that \(source.path) has lost, so it was not "
          + "replaced. To go back to it: hnarchive --db \(source.path) restore \(destination.path) --archive-only --force. "
          + "To give them up, add --force")
    }
    try copy.file.putInPlace()
  }

  /// What the earlier backup has and the copy lacks, though it was not pruned, as in "3 items".
  private func lostRows(_ copy: CheckedCopy) throws -> [String] {
    let kinds = [("item", "1", "item"), ("article", "was.status = 'saved'", "saved article")]
    do {
      let connection = try copy.openBesideTarget()
      return try kinds.compactMap { table, condition, noun in
        let count =
          try connection.integer(
            """
            SELECT count(*) FROM old.\(table) AS was
            WHERE \(condition) AND NOT EXISTS (SELECT 1 FROM main.\(table) WHERE id = was.id)
              AND was.id > coalesce((SELECT last_id FROM main.pruned WHERE first_id <= was.id ORDER BY first_id DESC LIMIT 1), 0)
            """) ?? 0
        return count > 0 ? count.counting(noun) : nil
      }
    } catch let error as DatabaseError where error.isDamage {
      // The copy is sound, so it is the earlier backup that is damaged.
      return []
    }
  }
}
