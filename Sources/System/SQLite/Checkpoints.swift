import CSQLite

/// Moves the write-ahead log into the file, never at the same time as another connection writes.
extension Connection {
  private static let waitMilliseconds: Int32 = 10
  private static let waitsToEmptyLog: Int32 = 200

  /// Replaces SQLite's automatic checkpoints, which run after the write lock has been released.
  func takeOverCheckpoints() {
    sqlite3_wal_hook(
      handle,
      { context, _, _, pages in
        guard let context else { return SQLITE_OK }
        Unmanaged<Connection>.fromOpaque(context).takeUnretainedValue().didCommit(logPages: Int(pages))
        return SQLITE_OK
      }, Unmanaged.passUnretained(self).toOpaque())
  }

  /// Before 3.51.3, SQLite can lose commits if a writer starts the log over just as a checkpoint begins: its
  /// "WAL-reset bug". So a second connection holds the write lock meanwhile. If another writer has that, this
  /// fails as busy, and the work is left to that writer's commit.
  package func checkpoint() throws {
    let guardian = try Connection(path: path, mode: .readWrite)
    guardian.waitForLocks(seconds: 0)
    try guardian.transaction {
      try check(sqlite3_wal_checkpoint_v2(handle, "main", SQLITE_CHECKPOINT_PASSIVE, nil, nil), sql: nil)
    }
  }

  /// Also truncates the log, unless other connections hold on to it for two seconds.
  package func emptyLog() throws {
    // Without the write lock, SQLite would go on as a passive checkpoint. The interrupt ends it instead.
    sqlite3_busy_handler(
      handle,
      { handle, waits in
        guard waits < Connection.waitsToEmptyLog else {
          sqlite3_interrupt(OpaquePointer(handle))
          return 0
        }
        sqlite3_sleep(Connection.waitMilliseconds)
        return 1
      }, UnsafeMutableRawPointer(handle))
    defer { waitForLocks(seconds: Self.lockPatience) }
    do {
      try execute(script: "PRAGMA main.wal_checkpoint(TRUNCATE)")
    } catch let error as DatabaseError where error.isInterrupt {
      // A statement that starts afresh clears the interrupt. What no reader holds back can still be moved.
      try execute(script: "SELECT 1")
      try? checkpoint()
    }
  }

  private func didCommit(logPages: Int) {
    loggedCommits += 1
    // The commit stands whether or not this works, and the next one tries again.
    if logPages >= pagesPerCheckpoint { try? checkpoint() }
  }
}
