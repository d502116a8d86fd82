import Basics
import SQLite

/// Gives space back to the file system. Every change needs room in the log first, so on a nearly full disk
/// this goes in steps as small as it takes.
extension ArchiveWriter {
  private static let pagesAtATime = 20000

  /// Returns false if there was too little room to bring the search index up to date.
  @discardableResult package func compact() throws -> Bool {
    try releaseFreePages()
    var isThorough = true
    // The index has only to fit in again where it was, so it may use most of the room that writes leave.
    maySpendSpareRoom = true
    defer { maySpendSpareRoom = false }
    do {
      if try connection.indexStates.canAnswer {
        for index in SearchIndex.allCases { try mergeSegments(of: index.rawValue, intoOne: true) }
        try refreshVocabulary()
        try countTopics(withBacklog: false)
        try mergeSegments(of: TopicIndex.table, intoOne: true)
      } else {
        try completeIndexes()
      }
    } catch let error as DatabaseError where error.isOutOfSpace {
      isThorough = false
    }
    try releaseFreePages()
    try emptyLog()
    // Only a rewrite packs half-empty pages and drops stale bytes, and it needs room for two more copies.
    guard let freeSpace = location.freeSpace, freeSpace > 2 * location.size + location.spareRoom else {
      return isThorough
    }
    onProgress(WorkProgress("Rewriting the file"))
    try connection.run("VACUUM")
    try emptyLog()
    return isThorough
  }

  /// Calls `step` with a size until it returns true. A step that runs out of space is tried again smaller.
  func inSteps(of sizes: ClosedRange<Int>, _ step: (_ size: Int) throws -> Bool) throws {
    var size = sizes.upperBound
    while true {
      do {
        if try step(size) { return }
        size = (size + 1 + size / 4).clamped(to: sizes)
      } catch let error as DatabaseError where error.isOutOfSpace && size > sizes.lowerBound {
        size = (size / 4).clamped(to: sizes)
      }
    }
  }

  func releaseFreePages(shouldStop: () -> Bool = { false }) throws {
    onProgress(WorkProgress("Giving space back"))
    try inSteps(of: 1...Self.pagesAtATime) { size in
      guard !shouldStop() else { return true }
      try transaction { try connection.execute(script: "PRAGMA incremental_vacuum(\(size))") }
      let isIncremental = try connection.integer("PRAGMA auto_vacuum") == 2
      return try !isIncremental || connection.integer("PRAGMA freelist_count") == 0
    }
  }
}
