import Archive
import Basics
import Import
import Platform
import Storage
import UserData

/// The state file cannot be fetched again, so nothing here fails because of what has become of the archive.
extension Services {
  /// Writes the whole state, removals included.
  package func exportState(to output: Output) throws {
    try StateFile.write(to: output) { visit in try readState { $0 }.forEachChange(visit) }
  }

  /// Takes the changes of an export that are later than what is here, and returns how many those were.
  package func importState(from path: String) throws -> Int {
    let changes = try StateFile.read(try ByteSource(path: path))
    return try change(isMerge: true) {
      try $0.merge(changes.forEach)
    } as: {
      "merged \($0.counting("change")) from a state export"
    }
  }

  /// Joins the state files of an archive that is reached through a link.
  package func uniteStateFiles() {
    do {
      for old in try UserState.uniteFiles(of: location) {
        hint(
          "Merged the state file beside the link into \(location.statePath); it is kept as \(old.statePath).")
      }
    } catch {
      warn("the state files beside \(location.path) and its target could not be merged: \(error)")
    }
  }

  /// The very first change makes both files, so that the other requests have an archive.
  func openState() throws -> UserState {
    if location.hasState {
      try refuseNewerArchive()
    } else {
      try location.checkHeaders()
      if !location.hasArchive { try ArchiveWriter.createArchive(at: location) }
    }
    return try UserState(location) { [settings] in settings.nowMilliseconds }
  }

  /// Lends the state, only to be read. With neither file there, the path is more likely a slip than an empty state.
  func readState<Result>(_ body: (UserState) throws -> Result) throws(ServiceError) -> Result {
    try typingErrors {
      try location.requireStateFolder()
      if !location.hasState { try location.requireArchive() }
      return try body(
        try UserState(readingFile: location.statePath) { [settings] in settings.nowMilliseconds })
    }
  }

  /// A newer archive means that this binary is the wrong one, whichever file a request needs.
  private func refuseNewerArchive() throws {
    do {
      try FileFormat.archive.checkHeader(at: location.path)
    } catch {
      if (error as? UnusableFile)?.reason == .newer { throw error }
    }
  }
}
