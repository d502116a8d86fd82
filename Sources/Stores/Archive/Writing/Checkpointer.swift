import Platform
import SQLite

/// Moves the write-ahead log into the archive on another thread, so that the writer need not wait for the disk.
///
/// Start it only after a commit that added to the log. The writer then cannot start the log over until this
/// checkpoint is done, which keeps clear of the bug that `Connection.checkpoint` describes.
final class Checkpointer {
  private let path: String
  private var worker: Worker?

  init(path: String) { self.path = path }

  /// As with SQLite's own checkpoints, a failure only leaves the work to the next one.
  func start() {
    finish()
    worker = try? Worker { [path] in
      try? Connection(path: path, mode: .readWrite).execute(script: "PRAGMA wal_checkpoint(PASSIVE)")
    }
  }

  func finish() {
    worker?.join()
    worker = nil
  }
}
