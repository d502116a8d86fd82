import Archive
import Basics
import SQLite
import Storage
import UserData

/// The state file cannot be fetched again, so nothing here fails because of what has become of the archive.
extension Context {
  /// The state, to be changed. The very first command makes both files, so that the others have an archive.
  func state() throws -> UserState {
    if location.hasState {
      try refuseNewerArchive()
    } else {
      try location.checkHeaders()
      if !location.hasArchive { try ArchiveWriter.createArchive(at: location) }
    }
    return try UserState(location) { [settings] in settings.nowMilliseconds }
  }

  /// The state, only to be read. With neither file there, the path is more likely a slip than an empty state.
  func existingState() throws -> UserState {
    try location.requireStateFolder()
    if !location.hasState { try location.requireArchive() }
    return try UserState(readingFile: location.statePath)
  }

  /// Reads bookmarks with their items, or without them if the archive is gone or damaged. No mute applies.
  func readBookmarks<Result>(_ read: (Library) throws -> Result) throws -> Result {
    try location.requireStateFolder()
    var trouble = "there is no archive at \(location.path)"
    do {
      if location.hasArchive || !location.hasState { return try read(try library(appliesMutes: false)) }
    } catch let error as DatabaseError where error.isDamage {
      trouble = "\(location.path) is damaged"
    } catch let error as UnusableFile where error.reason != .newer && location.hasState {
      trouble = "\(location.path) is damaged, or is no archive"
    }
    // Opened alone, a state file that is itself the trouble fails under its own name.
    _ = try existingState().bookmarks()
    let result = try read(try Library(withoutArchive: location))
    warn("\(trouble), so bookmarks have no titles")
    return result
  }

  /// Joins the state files of an archive that is reached through a link.
  func uniteStateFiles() {
    do {
      for old in try UserState.uniteFiles(of: location) {
        hint(
          "Merged the state file beside the link into \(location.statePath); it is kept as \(old.statePath).")
      }
    } catch {
      warn("the state files beside \(location.path) and its target could not be merged: \(error)")
    }
  }

  /// Names the right file, and the way to restore only that one. One connection reads both files, and SQLite
  /// does not say in which of them it met damage.
  func explainingDamage(_ error: any Error) -> any Error {
    guard let failure = error as? DatabaseError, failure.isDamage, location.owns(failure.path) else {
      return error
    }
    let isStateDamaged = location.hasState && (try? FileFormat.state.damage(at: location.statePath)) != nil
    let damaged = isStateDamaged ? failure.naming(location.statePath) : failure
    let part = isStateDamaged ? "--state-only" : "--archive-only"
    return Failure("\(damaged); 'hnarchive restore FILE \(part) --force' puts a backup in its place")
  }

  /// A newer archive means that this binary is the wrong one, whichever file a command needs.
  private func refuseNewerArchive() throws {
    do {
      try FileFormat.archive.checkHeader(at: location.path)
    } catch {
      if (error as? UnusableFile)?.reason == .newer { throw error }
    }
  }
}
