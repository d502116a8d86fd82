import Archive
import Platform
import Storage

/// Who may write to the archive, and who waits.
extension Services {
  /// If another process is in the way, this waits for it, up to a monotonic `deadline`, or fails as `busy`.
  func writer(
    for access: WriteAccess, waits: Bool, until deadline: Double = .infinity, defersIndex: Bool = false
  ) throws -> ArchiveWriter {
    guard options.mayWrite else { throw ServiceError.readOnly }
    try location.checkHeaders()
    var hasSaidSo = false
    while true {
      let writer = try ArchiveWriter.open(
        location, for: access, defersIndex: defersIndex, onProgress: options.onProgress
      ) { chore in
        options.onDelay?(chore == .upgrade ? .upgradingArchive : .rebuildingIndex)
      }
      if let writer {
        // Scripts count on there being two files. Without room for it, the archive can still be pruned.
        if !location.hasState { _ = try? FileFormat.state.openForWriting(location.statePath) }
        return writer
      }
      guard waits, monotonicSeconds() < deadline, CurrentProcess.stopSignal == nil else {
        throw ServiceError.busy(path: location.path)
      }
      if !hasSaidSo { options.onDelay?(.waitingForWriter) }
      hasSaidSo = true
      pause(seconds: 0.1)
    }
  }

  func openReader() throws -> ArchiveReader {
    try ArchiveReader(location) { options.onDelay?(.upgradingArchive) }
  }

  /// Makes sure that there is an archive, a state file and a search index, so that no later request waits.
  package func prepareForBrowsing() throws(ServiceError) {
    try typingErrors { try location.requireArchive() }
    try withState { _ in }
    try prepareForSearching()
  }

  /// Opens the archive, and builds its index if need be, so that the first search does not have to.
  package func prepareForSearching() throws(ServiceError) { try withSearcher { _ in } }

  /// Opening a writer does it. If another process was at it meanwhile, there is nothing left to do.
  func buildIndex() throws {
    guard options.mayWrite else { throw ServiceError.noIndex }
    _ = try writer(for: .shortFetch, waits: options.onDelay != nil)
  }
}
