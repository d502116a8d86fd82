import Archive
import JSON
import Platform
import Storage

package struct RestoreRequest: ServiceRequest {
  private static let stateOnly = Parameter.flag(
    "state_only", "Restore only your bookmarks, read marks and mutes")
  private static let archiveOnly = Parameter.flag(
    "archive_only", "Restore only the archive, and leave your own data as it is")

  package static let fields: [Field<Self>] = [
    Field(\.path, .text("file", as: "FILE").asWord("a backup").required), Field(\.isStateOnly, stateOnly),
    Field(\.isArchiveOnly, archiveOnly), Field(\.isForced, .flag("force", "Replace files that are there")),
  ]

  var path = ""
  var isStateOnly = false
  var isArchiveOnly = false
  var isForced = false

  package init() {}

  package static func check(_ arguments: Arguments) throws {
    try arguments.forbid([archiveOnly.signature], with: stateOnly)
  }
}

package struct RestoreOutcome: Sendable {
  package let path: String?
  package let statePath: String?
  /// Where the state that was replaced is kept. `archivePath` names it to a command.
  package let oldState: (archivePath: String, path: String, isDamaged: Bool)?

  package var json: JSONObject { ["path": path, "state_path": statePath, "old_state_path": oldState?.path] }
}

extension Services {
  package func restore(_ request: RestoreRequest) throws -> RestoreOutcome {
    var restoration = Restoration(of: ArchiveLocation(path: request.path), to: location)
    restoration.includesArchive = !request.isStateOnly
    restoration.includesState = !request.isArchiveOnly
    restoration.isForced = request.isForced
    restoration.checkForStop = CurrentProcess.checkForStop
    restoration.onProgress = options.onProgress
    CurrentProcess.catchStopSignals()
    let oldState = try restoration.run().map { old in
      let isSound = (try? FileFormat.state.damage(at: old.statePath) == nil) ?? false
      return (old.path, old.statePath, !isSound)
    }
    return RestoreOutcome(
      path: request.isStateOnly ? nil : location.path,
      statePath: request.isArchiveOnly ? nil : location.statePath, oldState: oldState)
  }
}
