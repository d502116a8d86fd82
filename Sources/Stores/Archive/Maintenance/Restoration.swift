import Basics
import Platform
import Storage

/// Puts a backup in place. Nothing is touched until every file has been copied and found sound.
package struct Restoration {
  private let backup: ArchiveLocation
  private let location: ArchiveLocation
  package var includesArchive = true
  package var includesState = true
  /// Whether files that are there may be replaced.
  package var isForced = false
  /// Called between steps; it can throw to stop the copy.
  package var checkForStop: () throws -> Void = {}
  package var onProgress: WorkProgress.Listener = { _ in }

  package init(of backup: ArchiveLocation, to location: ArchiveLocation) {
    self.backup = backup
    self.location = location
  }

  /// Returns where the state file that was there has been kept.
  package func run() throws -> ArchiveLocation? {
    try checkFiles()
    let lock = includesArchive ? try location.lock() : nil
    guard lock != nil || !includesArchive else {
      throw Failure("a sync or import is writing to \(location.path); nothing was restored", kind: .tryLater)
    }
    defer { withExtendedLifetime(lock) {} }
    try Files.createFolder(Files.folder(of: location.path))
    try requireUnused()
    let state = includesState ? try copy(backup.statePath, .state, to: location.statePath) : nil
    let archive = includesArchive ? try copy(backup.path, .archive, to: location.path) : nil
    try requireUnused()

    var oldState: ArchiveLocation?
    try state?.file.putInPlace {
      if location.hasState {
        oldState = try ArchiveLocation.setAside(state: location.statePath, as: "before-restore")
      }
      try SideFiles(of: location.statePath).removeWithDatabase()
    }
    try archive?.file.putInPlace(after: SideFiles(of: location.path).removeWithDatabase)
    return oldState
  }

  private var files: [(format: FileFormat, source: String, target: String)] {
    (includesArchive ? [(.archive, backup.path, location.path)] : [])
      + (includesState ? [(.state, backup.statePath, location.statePath)] : [])
  }

  private func checkFiles() throws {
    guard !location.owns(backup.path), !location.owns(backup.statePath) else {
      throw Failure.usage("\(backup.path) is part of the archive itself; name a backup")
    }
    if backup.path.hasSuffix(".state"), !backup.hasState {
      throw Failure.usage(
        "name the backup without its '.state' ending; --state-only restores that file alone")
    }
    for (format, source, target) in files {
      guard FileFormat.hasContent(source) else {
        throw Failure("there is no \(format.name) at \(source)\(adviceOnHalfABackup)")
      }
      try format.checkHeader(at: source)
      do {
        try format.checkHeader(at: target)
      } catch let unusable as UnusableFile where unusable.reason == .unrecognised && location.hasBeenOurs {
        // A file that is damaged beyond recognition is what a backup is for.
      }
    }
    let occupied = files.map(\.target).filter(FileFormat.hasContent)
    guard occupied.isEmpty || isForced else {
      let replacesState = occupied.contains(location.statePath)
      let effect = replacesState ? ", and keeps the old state file aside" : ""
      let alternative =
        replacesState && includesArchive ? "; --archive-only leaves your own data as it is" : ""
      throw Failure(
        "\(occupied.joined(separator: " and ")) \(occupied.count == 1 ? "is" : "are") already there. "
          + "--force replaces \(occupied.count == 1 ? "it" : "them")\(effect)\(alternative)")
    }
  }

  private var adviceOnHalfABackup: String {
    if backup.hasState { return "; --state-only restores \(backup.statePath)" }
    return backup.hasArchive ? "; --archive-only restores \(backup.path)" : ""
  }

  /// A program that has a file open would go on using the old one.
  private func requireUnused() throws {
    for target in files.map(\.target) where Files.isLockedElsewhere(target) {
      throw Failure("\(target) is open in another program; close that, and try again", kind: .tryLater)
    }
  }

  private func copy(_ source: String, _ format: FileFormat, to target: String) throws -> CheckedCopy {
    try CheckedCopy(
      of: source, format: format, replacing: target, checkForStop: checkForStop, onProgress: onProgress)
  }
}
