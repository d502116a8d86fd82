import Basics
import Services

extension Command {
  static let backup = Command(
    name: "backup", summary: "Copy the archive and your own data, even during a sync",
    forms: ["FILE [--state-only] [--force]"],
    details: """
      Writes FILE.state, then FILE, and checks each copy before it replaces an earlier one. A backup that has \
      data which your files have lost is not replaced. 'hnarchive restore' puts a backup back.
      """,
    examples: ["backup /mnt/backup/hn.db", "backup ~/Documents/hn.db --state-only"],
    activity: "Copying"
  ) {
    Variant(BackupRequest.self) { request, context in
      let copy = try context.services.backUp(request)
      let archive = copy.path.map { "\($0) (\((copy.bytes ?? 0).asSize)) and " }
      try context.report("Wrote \(archive ?? "")\(copy.statePath).", json: copy.json)
    }
  }
}
