import Services

extension Command {
  static let restore = Command(
    name: "restore", summary: "Put a backup in place",
    forms: ["FILE [--state-only | --archive-only] [--force]"],
    details: """
      Copies FILE and FILE.state, as 'hnarchive backup' wrote them, and checks both before it replaces anything. \
      Replacing files that are there takes --force, and keeps the old state file aside.
      """,
    examples: ["restore /mnt/backup/hn.db", "restore /mnt/backup/hn.db --archive-only --force"],
    activity: "Copying"
  ) {
    Variant(RestoreRequest.self) { request, context in
      let outcome = try context.services.restore(request)
      let paths = [outcome.path, outcome.statePath].compactMap(\.self)
      try context.report("Restored \(paths.joined(separator: " and ")).", json: outcome.json)
      guard let old = outcome.oldState else { return }
      let merging =
        "hnarchive --db \(old.archivePath) state export | hnarchive --db \(context.services.archivePath) state import -"
      context.hint(
        "The old state file is kept as \(old.path)"
          + (old.isDamaged ? ", and is damaged." : ". To add what it has: \(merging)"))
    }
  }
}
