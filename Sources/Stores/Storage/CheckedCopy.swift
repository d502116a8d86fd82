import Basics
import Platform
import SQLite

/// A copy of one of our files as of one moment, which has been read back and found sound. It waits beside
/// the file that it is to replace.
package struct CheckedCopy {
  package let file: StagedFile
  private let target: String

  /// A source that is not there is copied as an empty one. `checkForStop` is called between steps, and can throw to abandon the copy.
  package init(
    of source: String, format: FileFormat, replacing target: String,
    checkForStop: @escaping () throws -> Void, onProgress: WorkProgress.Listener
  ) throws {
    self.target = target
    file = try StagedFile(replacing: target, isPrivate: format.isPrivate)
    try file.removeAbandoned()
    do {
      let destination = try Connection(path: file.path, mode: .create)
      // A copy that fails is thrown away, so it needs no journal, and it is synced once, at its end.
      try destination.execute(script: "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
      let original =
        try FileFormat.hasContent(source) ? format.openAsItIs(source).connection : format.openEmpty()
      try original.copy(to: destination) { done, total in
        try checkForStop()
        let megabytes = [done, total].map { $0 * format.pageSize / 1_000_000 }
        onProgress(
          WorkProgress("Copying the \(format.name)", done: megabytes[0], of: megabytes[1], unit: "MB"))
      }
    } catch let error as DatabaseError where error.path == file.path {
      throw error.naming(target)
    }
    onProgress(WorkProgress("Checking the copy"))
    let copy = try open()
    copy.interrupt { (try? checkForStop()) == nil }
    // An archive can be a thousand times a state file's size, and its indexes can be made again.
    let damage = Result { try copy.firstDamage(comparesIndexes: format.name == FileFormat.state.name) }
    try checkForStop()
    if let finding = try damage.get() { throw DatabaseError.damage(finding, in: source) }
  }

  /// The copy as `main`, with the file that it is to replace attached as `old`. That must have no log.
  package func openBesideTarget() throws -> Connection {
    do {
      let connection = try open()
      try connection.run("ATTACH ? AS old", Connection.uri(for: target, parameters: "immutable=1"))
      return connection
    } catch let error as DatabaseError {
      throw error.naming(target)
    }
  }

  /// The same for small files whose tables differ between formats: both are in memory, in the current one.
  package func openUpgradedBesideTarget(as format: FileFormat) throws -> Connection {
    let connection = try Connection(path: nil, mode: .create)
    try connection.run("ATTACH ':memory:' AS old")
    try format.upgradedCopy(of: try open()).copy(to: connection) { _, _ in }
    try format.openUpgradedCopy(of: target).copy(to: connection, as: "old") { _, _ in }
    return connection
  }

  private func open() throws -> Connection {
    try Connection(path: file.path, mode: .readOnly, parameters: "immutable=1")
  }
}
