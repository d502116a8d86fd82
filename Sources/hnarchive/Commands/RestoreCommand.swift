import Archive
import Basics
import Platform
import Storage

extension Command {
  static let restore = Command(
    name: "restore", summary: "Put a backup in place",
    forms: ["FILE [--state-only | --archive-only] [--force]"],
    details: """
      Copies FILE and FILE.state, as 'hnarchive backup' wrote them, and checks both before it replaces anything. \
      Replacing files that are there takes --force, and keeps the old state file aside.
      """,
    options: [
      Option("--state-only", "Restore only your bookmarks, read marks and mutes"),
      Option("--archive-only", "Restore only the archive, and leave your own data as it is"),
      Option("--force", "Replace files that are there"),
    ],
    examples: ["restore /mnt/backup/hn.db", "restore /mnt/backup/hn.db --archive-only --force"],
    activity: "Copying"
  ) { context in
    let arguments = context.arguments
    let location = context.location
    if arguments.has("--state-only") { try arguments.forbid(["--archive-only"], with: "--state-only") }
    var restoration = Restoration(of: ArchiveLocation(path: try arguments.onlyWord("a backup")), to: location)
    restoration.includesArchive = !arguments.has("--state-only")
    restoration.includesState = !arguments.has("--archive-only")
    restoration.isForced = arguments.has("--force")
    restoration.checkForStop = CurrentProcess.checkForStop
    restoration.onProgress = context.onProgress
    CurrentProcess.catchStopSignals()

    let oldState = try restoration.run()
    let archivePath = restoration.includesArchive ? location.path : nil
    let statePath = restoration.includesState ? location.statePath : nil
    try context.report(
      "Restored \([archivePath, statePath].compactMap(\.self).joined(separator: " and ")).",
      json: ["path": archivePath, "state_path": statePath, "old_state_path": oldState?.statePath])
    guard let oldState else { return }
    let isReadable = (try? FileFormat.state.damage(at: oldState.statePath) == nil) ?? false
    let merging =
      "hnarchive --db \(oldState.path) state export | hnarchive --db \(location.path) state import -"
    context.hint(
      "The old state file is kept as \(oldState.statePath)"
        + (isReadable ? ". To add what it has: \(merging)" : ", and is damaged."))
  }
}
