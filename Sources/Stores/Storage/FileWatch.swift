import Platform

/// How a database could be opened. The raw values are SQLite's URI parameters.
package enum ReadAccess: String {
  /// With the shared memory through which SQLite hears of other processes' writes.
  case shared = ""
  /// The shared memory could not be written, so the log is indexed in private.
  case privateLog = "mode=ro&readonly_shm=1"
  /// There is no log, and none could be made. SQLite takes no locks, and assumes that nothing changes.
  case unlocked = "immutable=1"
}

/// Tells when a connection has to be opened again in order to see what a database holds now.
package struct FileWatch {
  /// Nil if there was no database to open.
  package var access: ReadAccess? = .shared

  private let path: String
  private let logPath: String
  private let stamp: FileStamp?
  private let logStamp: FileStamp?

  /// Make it before the connection, so that no change in between is missed.
  package init(path: String) {
    self.path = path
    logPath = SideFiles(of: path).log
    stamp = FileStamp(path: path)
    logStamp = Self.stamp(ofLog: logPath)
  }

  /// Whether the file was made, removed or replaced, or has had a write that the connection may not see.
  package var isOutdated: Bool {
    let present = FileStamp(path: path)
    guard access == .shared else { return present != stamp || Self.stamp(ofLog: logPath) != logStamp }
    guard let stamp, let present else { return true }
    return !present.isOfSameFile(as: stamp)
  }

  /// Whether pages may have changed under the connection, which makes what it has read worthless.
  package var hasMissedWrite: Bool { access == .unlocked && FileStamp(path: path) != stamp }

  /// Merely trying to open a database can leave an empty log.
  private static func stamp(ofLog path: String) -> FileStamp? {
    FileStamp(path: path).flatMap { $0.size > 0 ? $0 : nil }
  }
}
