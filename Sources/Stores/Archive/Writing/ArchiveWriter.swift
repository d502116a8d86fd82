import Basics
import HackerNews
import Platform
import SQLite
import Storage

/// The one way into the archive, for sync and import alike. It never touches the state file.
package final class ArchiveWriter {
  /// Work that is done once, and takes long on a large archive.
  package enum Chore: Sendable {
    case upgrade, rebuildIndex
  }

  /// An archive of up to so many items has its index upgraded at once, in a second or two.
  private static let quickUpgradeItems = 20000
  /// Above this, a commit waits a moment for readers to let the log start over.
  private static let logSizeLimit = 256 << 20
  private static let pagesPerCheckpoint = 4000
  /// What even an upgrade or a prune leaves free on the disk, for the commit itself and for opening the files.
  static let leastRoom = 128 << 10

  package let location: ArchiveLocation
  /// Called just before each commit. If it throws, the transaction is rolled back.
  package var willCommit: () throws -> Void = {}
  package var bulkThresholds = BulkLoad.Thresholds()
  let onProgress: WorkProgress.Listener
  let connection: Connection
  /// What a write that makes the archive grow leaves free, so that `prune` can still work.
  var roomToLeave: Int { maySpendSpareRoom ? Self.leastRoom : location.spareRoom }
  var maySpendSpareRoom = false
  var locks: WriteLocks
  /// Set while this writer takes turns with others.
  var pauseForOthers: (() throws -> Void)?
  private let sideFiles: SideFiles
  private var checkpointer: Checkpointer?

  init(
    _ location: ArchiveLocation, holding locks: WriteLocks, defersIndex: Bool = false,
    onProgress: @escaping WorkProgress.Listener = { _ in }, onChore: (Chore) -> Void = { _ in }
  ) throws {
    self.location = location
    self.onProgress = onProgress
    self.locks = locks
    sideFiles = SideFiles(of: location.path)
    connection = try location.connectForWriting {
      onChore(.upgrade)
      onProgress(WorkProgress("Upgrading the archive"))
    }
    // A power cut may lose the last commits, but together with the record that they were made.
    try connection.execute(
      script: """
        PRAGMA synchronous = NORMAL; PRAGMA secure_delete = OFF; PRAGMA cache_size = -49152;
        PRAGMA journal_size_limit = \(Self.logSizeLimit / 2);
        """)
    connection.pagesPerCheckpoint = Self.pagesPerCheckpoint
    // An upgrade's log may hold the last of the room.
    if isShortOfSpace { try emptyLog() }
    guard !defersIndex, try !isIndexCurrent else { return }
    let canAnswer = try connection.indexStates.canAnswer
    if try !canAnswer && itemCount > 0 { onChore(.rebuildIndex) }
    if try !canAnswer || itemCount <= Self.quickUpgradeItems { try upgradeIndex() }
  }

  /// Makes an empty archive. That takes one transaction, and so no lock.
  package static func createArchive(at location: ArchiveLocation) throws {
    _ = try location.connectForWriting {}
  }

  package var itemCount: Int {
    get throws { try connection.itemCount }
  }

  package func value(of meta: Meta) throws -> Int? { try connection.value(of: meta) }
  package func set(_ meta: Meta, to value: Int) throws { try connection.set(meta, to: value) }
  package func stored(_ id: Int) throws -> StoredItem? { try connection.stored(id) }

  /// Commits all that `body` writes, or nothing. Inside another transaction, it joins that one.
  package func transaction<Result>(_ body: () throws -> Result) throws -> Result {
    guard !connection.isInTransaction else { return try body() }
    try giveWayIfAsked()
    let commitsBefore = connection.loggedCommits
    do {
      let result = try connection.transaction {
        let result = try body()
        // A checkpoint that ended later would give back the room.
        checkpointer?.finish()
        try Self.reserveRoom(toFinish: connection, at: location, leaving: roomToLeave)
        try willCommit()
        return result
      }
      // The commit stands whether or not this works, and the next one tries again.
      if sideFiles.logSize > Self.logSizeLimit || isShortOfSpace {
        try? emptyLog()
      } else if connection.loggedCommits > commitsBefore {
        checkpointer?.start()
      }
      return result
    } catch let error as DatabaseError where error.isOutOfSpace {
      // The log holds the space that the failed write took. The first error is the one to report.
      try? emptyLog()
      throw error
    }
  }

  /// For many large transactions: each goes on while the one before it is moved from the log into the archive.
  var checkpointsInBackground: Bool {
    get { checkpointer != nil }
    set {
      checkpointer?.finish()
      checkpointer = newValue ? Checkpointer(path: connection.path) : nil
      connection.pagesPerCheckpoint = newValue ? .max : Self.pagesPerCheckpoint
    }
  }

  /// Whether another write like those in the log might not fit.
  private var isShortOfSpace: Bool {
    guard let freeSpace = location.freeSpace else { return false }
    return freeSpace < 4 * sideFiles.logSize + roomToLeave
  }

  /// Merges the arrivals into the archive, and keeps the indexes and counts in step.
  package func store(_ arrivals: [Arrival], at time: Int, onChange: (ItemChange) -> Void = { _ in }) throws {
    try transaction {
      var rest = arrivals.indices.map { (id: arrivals[$0].item.id, position: $0) }.sorted(by: <)
      // An id that comes twice waits for another round, as each round changes an index row only once.
      while !rest.isEmpty {
        var batch = try ItemBatch(connection, time: time)
        var lastId = 0
        rest = try rest.filter { id, position in
          guard id != lastId else { return true }
          lastId = id
          onChange(try batch.store(arrivals[position]))
          return false
        }
        try batch.finish()
      }
    }
  }

  /// Moves the write-ahead log into the archive and truncates it, unless a reader holds on to it.
  func emptyLog() throws {
    checkpointer?.finish()
    try connection.emptyLog()
  }

  /// A commit that fits in the log, but not in the archive too, would leave a log that can never be emptied.
  /// So the archive takes its room first, before a later write can fill the disk with log.
  static func reserveRoom(
    toFinish connection: Connection, at location: ArchiveLocation, leaving roomToLeave: Int
  ) throws {
    try connection.flushToLog()
    let size = try connection.pagesSize
    let growth = size - (Files.size(of: location.path) ?? 0)
    guard growth > 0, let freeSpace = location.freeSpace else { return }
    if freeSpace < growth + roomToLeave { throw DatabaseError.diskFull(location.path) }
    try connection.reserve(bytes: size)
  }
}

extension ArchiveWriter {
  /// Gives each comment that came without a parent the one whose `kids` name it, as some dumps require.
  package func linkParentlessComments() throws {
    let parentless = "SELECT id FROM item WHERE story IS NULL AND type = 'comment' AND parent IS NULL"
    guard try connection.integer(parentless) != nil else { return }
    let links = try connection.rows(
      """
      SELECT kid.value, item.id FROM item, json_each(item.kids) AS kid
      WHERE item.kids IS NOT NULL AND kid.value IN (\(parentless))
      """
    ) { (kid: $0[0], parent: $0[1]) }
    for chunk in links.chunks(of: 50000) {
      let arrivals = chunk.map { link in
        var item = Item(id: link.kid)
        item.parent = link.parent
        return Arrival(item, from: .dump)
      }
      try store(arrivals, at: 0)
    }
  }
}
