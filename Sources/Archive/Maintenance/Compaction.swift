import Basics
import SQLite

/// Gives space back to the file system. Every change needs room in the log first, so on a nearly full disk
/// this goes in steps as small as it takes.
extension ArchiveWriter {
  private static let pagesAtATime = 20000

  /// Returns false if there was too little room to rewrite the search index, so that it still has traces of
  /// what was removed.
  @discardableResult package func compact() throws -> Bool {
    try releaseFreePages()
    var isThorough = true
    do {
      for index in SearchIndex.allCases { try mergeSegments(of: index) }
      try refreshVocabulary()
    } catch let error as DatabaseError where error.isOutOfSpace {
      isThorough = false
    }
    try releaseFreePages()
    try emptyLog()
    // Only a rewrite packs half-empty pages and drops stale bytes, and it needs room for two more copies.
    guard location.freeSpace ?? 0 > 2 * location.size + Self.spareRoom else { return isThorough }
    try connection.run("VACUUM")
    try emptyLog()
    return isThorough
  }

  /// Calls `step` with a size until it returns true. A step that runs out of space is tried again smaller.
  /// These steps may use the room that all other writes leave free.
  func inSteps(ofAtMost limit: Int, _ step: (_ size: Int) throws -> Bool) throws {
    let usualRoom = roomToLeave
    roomToLeave = 0
    defer { roomToLeave = usualRoom }
    var size = limit
    while true {
      do {
        if try step(size) { return }
        size = min(limit, size + 1 + size / 4)
      } catch let error as DatabaseError where error.isOutOfSpace && size > 1 {
        size = (size + 3) / 4
      }
    }
  }

  func releaseFreePages() throws {
    try inSteps(ofAtMost: Self.pagesAtATime) { size in
      try transaction { try connection.execute(script: "PRAGMA incremental_vacuum(\(size))") }
      let isIncremental = try connection.integer("PRAGMA auto_vacuum") == 2
      return try !isIncremental || connection.integer("PRAGMA freelist_count") == 0
    }
  }

  /// FTS5 keeps a deleted row's terms until its segments are merged.
  private func mergeSegments(of index: SearchIndex) throws {
    let merge = "INSERT INTO \(index.rawValue) (\(index.rawValue), rank) VALUES ('merge', ?)"
    var hasBegun = false
    try inSteps(ofAtMost: Self.pagesAtATime) { size in
      let changesBefore = connection.totalChanges
      // A negative size begins a merge of all segments, and a positive one goes on with it.
      try transaction { try connection.run(merge, hasBegun ? size : -size) }
      hasBegun = true
      return connection.totalChanges - changesBefore < 2
    }
  }
}
