import Archive
import Basics

extension Command {
  static let backup = Command(
    name: "backup", summary: "Copy the archive and your own data, even during a sync", forms: ["FILE"],
    details: "Writes FILE and FILE.state. To restore, use them with --db, or copy both back.",
    options: [.quiet], examples: ["backup /mnt/backup/hn.db"]
  ) { context in
    let destination = ArchiveLocation(path: try context.arguments.onlyWord("a file to write"))
    try context.location.backUp(to: destination)
    try context.report(
      "Wrote \(destination.path) (\(destination.size.asSize)) and \(destination.statePath).",
      json: ["path": destination.path, "state_path": destination.statePath, "bytes": destination.size])
  }
}
