import Basics
import SQLite

/// FTS5 writes a segment for each transaction, and merges a few of a size into one as it goes. In a large load that
/// would write each term three or four times.
extension ArchiveWriter {
  /// How many segments of a size FTS5 merges by and by, and how many at once.
  static let usualMerging = (automerge: 8, crisismerge: 16)
  private static let rareMerging = (automerge: 64, crisismerge: 256)
  private static let mergedTables = SearchIndex.allCases.map(\.rawValue) + [TopicIndex.table]
  private static let pagesPerMerge = 1...20000

  var isMergingPutOff: Bool {
    get throws { try value(of: .mergingPutOff) == 1 }
  }

  /// Searches are a little slower until `finishMerging`.
  func putOffMerging() throws {
    guard try !isMergingPutOff else { return }
    try setMerging(Self.rareMerging, isPutOff: true)
  }

  /// Does a little of what was put off. Returns false if nothing is left, or there is no room for so much at once.
  func mergeAStep() throws -> Bool {
    guard try isMergingPutOff else { return false }
    do {
      return try existingTables.contains { try merge($0, pages: Self.pagesPerMerge.upperBound) }
    } catch let error as DatabaseError where error.isOutOfSpace {
      return false
    }
  }

  /// Does the merges that were put off, in steps. Returns false if `shouldStop` ended it early.
  @discardableResult func finishMerging(shouldStop: () -> Bool) throws -> Bool {
    guard try isMergingPutOff else { return true }
    onProgress(WorkProgress("Packing the search index"))
    for table in try existingTables { try mergeSegments(of: table, intoOne: false, shouldStop: shouldStop) }
    try releaseFreePages(shouldStop: shouldStop)
    guard !shouldStop() else { return false }
    try setMerging(Self.usualMerging, isPutOff: false)
    return true
  }

  /// FTS5 keeps a deleted row's terms until its segments are merged `intoOne`. Otherwise this does only the merges
  /// that are due, which FTS5 would put off and then do in one large write.
  func mergeSegments(of table: String, intoOne: Bool, shouldStop: () -> Bool = { false }) throws {
    if intoOne { onProgress(WorkProgress("Packing the search index")) }
    var hasBegun = !intoOne
    try inSteps(of: Self.pagesPerMerge) { size in
      guard !shouldStop() else { return true }
      // A negative size begins a merge of all segments, and a positive one goes on with it.
      let hasWorked = try merge(table, pages: hasBegun ? size : -size)
      hasBegun = true
      return !hasWorked
    }
  }

  /// Returns false if there was nothing to merge.
  private func merge(_ table: String, pages: Int) throws -> Bool {
    let changesBefore = connection.totalChanges
    try transaction { try connection.run("INSERT INTO \(table) (\(table), rank) VALUES ('merge', ?)", pages) }
    return connection.totalChanges - changesBefore >= 2
  }

  /// An older archive has no topics yet.
  private var existingTables: [String] {
    get throws {
      try Self.mergedTables.filter {
        try connection.integer("SELECT 1 FROM sqlite_schema WHERE name = ?", $0) != nil
      }
    }
  }

  private func setMerging(_ merging: (automerge: Int, crisismerge: Int), isPutOff: Bool) throws {
    let options = [
      ("automerge", merging.automerge), ("crisismerge", merging.crisismerge),
      ("usermerge", Self.usualMerging.automerge),
    ]
    try transaction {
      for table in try existingTables {
        for (name, value) in options {
          try connection.run("INSERT INTO \(table) (\(table), rank) VALUES (?, ?)", name, value)
        }
      }
      try set(.mergingPutOff, to: isPutOff ? 1 : 0)
    }
  }
}
