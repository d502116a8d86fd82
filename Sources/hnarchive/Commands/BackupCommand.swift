import Archive
import Basics
import Platform
import Storage

extension Command {
  static let backup = Command(
    name: "backup", summary: "Copy the archive and your own data, even during a sync",
    forms: ["FILE [--state-only] [--force]"],
    details: """
      Writes FILE.state, then FILE, and checks each copy before it replaces an earlier one. A backup that has \
      data which your files have lost is not replaced. 'hnarchive restore' puts a backup back.
      """,
    options: [
      Option("--state-only", "Copy only your bookmarks, read marks and mutes, to FILE.state"),
      Option("--force", "Replace a backup even if it has data that your files have lost"),
    ],
    examples: ["backup /mnt/backup/hn.db", "backup ~/Documents/hn.db --state-only"],
    activity: "Copying"
  ) { context in
    let arguments = context.arguments
    let destination = ArchiveLocation(path: try arguments.onlyWord("a file to write"))
    var backup = try Backup(of: context.location, to: destination, isForced: arguments.has("--force"))
    backup.checkForStop = CurrentProcess.checkForStop
    backup.onProgress = context.onProgress
    CurrentProcess.catchStopSignals()

    if let damaged = try backup.copyState() {
      context.warn("the earlier \(destination.statePath) was damaged, and is kept as \(damaged.statePath)")
    }
    guard !arguments.has("--state-only"), context.location.hasArchive else {
      if !arguments.has("--state-only") {
        context.warn("there is no archive at \(context.location.path), so only your own data was copied")
      }
      return try context.report(
        "Wrote \(destination.statePath).",
        json: ["state_path": destination.statePath, "bytes": Files.size(of: destination.statePath)])
    }
    do {
      try backup.copyArchive()
    } catch {
      context.console.hint("Wrote \(destination.statePath), but not \(destination.path).")
      throw error
    }
    try context.report(
      "Wrote \(destination.path) (\(destination.size.asSize)) and \(destination.statePath).",
      json: ["path": destination.path, "state_path": destination.statePath, "bytes": destination.size])
  }
}
