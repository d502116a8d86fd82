import Archive
import Basics
import JSON
import Platform
import Storage

package struct BackupRequest: ServiceRequest {
  package static let fields: [Field<Self>] = [
    Field(\.path, .text("file", as: "FILE").asWord("a file to write").required),
    Field(
      \.isStateOnly, .flag("state_only", "Copy only your bookmarks, read marks and mutes, to FILE.state")),
    Field(\.isForced, .flag("force", "Replace a backup even if it has data that your files have lost")),
  ]

  var path = ""
  var isStateOnly = false
  var isForced = false

  package init() {}
}

package struct BackupOutcome: Sendable {
  /// Nil if the archive was not copied.
  package let path: String?
  package let statePath: String
  package let bytes: Int?

  package var json: JSONObject { ["path": path, "state_path": statePath, "bytes": bytes] }
}

extension Services {
  package func backUp(_ request: BackupRequest) throws -> BackupOutcome {
    let copy = ArchiveLocation(path: request.path)
    var backup = try Backup(of: location, to: copy, isForced: request.isForced)
    backup.checkForStop = CurrentProcess.checkForStop
    backup.onProgress = options.onProgress
    CurrentProcess.catchStopSignals()
    if let damaged = try backup.copyState() {
      warn("the earlier \(copy.statePath) was damaged, and is kept as \(damaged.statePath)")
    }
    guard !request.isStateOnly, location.hasArchive else {
      if !request.isStateOnly {
        warn("there is no archive at \(location.path), so only your own data was copied")
      }
      return BackupOutcome(path: nil, statePath: copy.statePath, bytes: Files.size(of: copy.statePath))
    }
    do {
      try backup.copyArchive()
    } catch {
      hint("Wrote \(copy.statePath), but not \(copy.path).")
      throw error
    }
    return BackupOutcome(path: copy.path, statePath: copy.statePath, bytes: copy.size)
  }
}
