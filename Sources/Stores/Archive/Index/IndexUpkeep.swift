import Basics
import HackerNews
import SQLite
import Schema

extension Connection {
  /// Leaves the indexes and the facts empty, in these states.
  func createEmptyIndex(as states: IndexStates) throws {
    try execute(script: Scripts.searchIndex)
    for table in SearchIndex.allCases.map(\.rawValue) {
      // A large buffer makes one segment of each batch, which leaves less to merge.
      try run("INSERT INTO \(table) (\(table), rank) VALUES ('hashsize', ?)", 64 << 20)
      try run(
        "INSERT INTO \(table) (\(table), rank) VALUES ('automerge', ?)", ArchiveWriter.usualMerging.automerge)
      // Small pages let a rare word skip through a common one.
      try run("INSERT INTO \(table) (\(table), rank) VALUES ('pgsz', ?)", 1000)
    }
    try deleteFacts()
    try set(.vocabularyItems, to: 0)
    try TopicIndex(creatingIn: self, isEmpty: states == .current)
    try states.save(to: self)
  }

  fileprivate func deleteFacts() throws {
    try execute(script: "DELETE FROM item_facts; DELETE FROM live_count")
  }
}

/// Builds the index, or brings it up to this release's terms. Each step is committed with the record of how far it
/// came, so the work can be stopped at any moment, and searches and other writers go on between steps.
extension ArchiveWriter {
  private static let stepSizes = 1...30000

  package var isIndexCurrent: Bool {
    get throws { try connection.indexStates == .current && value(of: .unmergedStories) != 1 }
  }

  /// Does all that the derived indexes still lack. Returns false if `shouldStop` ended it early.
  @discardableResult package func completeIndexes(shouldStop: @escaping () -> Bool = { false }) throws -> Bool
  {
    guard try isIndexCurrent || upgradeIndex(shouldStop: shouldStop) else { return false }
    return try finishMerging(shouldStop: shouldStop) && countTopics(withBacklog: true, shouldStop: shouldStop)
  }

  /// Returns false if `shouldStop` ended it early.
  @discardableResult package func upgradeIndex(shouldStop: @escaping () -> Bool = { false }) throws -> Bool {
    if try IndexStates(connection) == nil { try dropIndex() }
    let isFirstBuild = try !connection.indexStates.canAnswer
    let phase = isFirstBuild ? "Building the search index" : "Upgrading the search index"
    let highestId = try connection.integer("SELECT max(id) FROM item") ?? 0
    try inSteps(of: Self.stepSizes) { size in
      guard let through = try connection.indexStates.upgradedThrough, !shouldStop() else { return true }
      onProgress(WorkProgress(phase, done: through, of: highestId, unit: "ids"))
      try upgradeNextItems(count: size)
      let isCramped = size < Self.stepSizes.upperBound
      for index in SearchIndex.allCases where isCramped {
        try mergeSegments(of: index.rawValue, intoOne: false)
      }
      return false
    }
    guard try connection.indexStates == .current else { return false }
    if isFirstBuild { try refreshVocabularyIfStale(shouldStop: shouldStop) }
    return try mergeRewrittenStories(shouldStop: shouldStop)
  }

  /// Leaves the index empty, and marked as unbuilt.
  func dropIndex() throws {
    try transaction { try connection.createEmptyIndex(as: .unbuilt) }
  }

  func dropFacts() throws {
    var states = try connection.indexStates
    states.facts = .unbuilt
    try transaction {
      try connection.deleteFacts()
      try states.save(to: connection)
    }
  }

  private func upgradeNextItems(count: Int) throws {
    try prepareThenCommit {
      try UpgradeStep(connection, itemCount: count)
    } write: {
      try $0.write(to: connection)
    }
  }

  /// Prepares a change before the write lock is taken, which gives other writers their turn. If one of them takes
  /// it, the change is prepared again under the lock.
  func prepareThenCommit<Change>(_ prepare: () throws -> Change, write: (Change) throws -> Void) throws {
    let dataVersion = try connection.integer("PRAGMA data_version")
    let prepared = try connection.snapshot(prepare)
    try transaction {
      let isUndisturbed = try connection.integer("PRAGMA data_version") == dataVersion
      try write(isUndisturbed ? prepared : prepare())
    }
  }

  /// A rewritten row takes twice its room until the segments are merged, and an upgrade rewrites most stories.
  private func mergeRewrittenStories(shouldStop: () -> Bool) throws -> Bool {
    guard try value(of: .unmergedStories) == 1 else { return true }
    for index in SearchIndex.allCases where index.holdsStories {
      try mergeSegments(of: index.rawValue, intoOne: true, shouldStop: shouldStop)
    }
    try releaseFreePages(shouldStop: shouldStop)
    guard !shouldStop() else { return false }
    try set(.unmergedStories, to: 0)
    return true
  }
}

/// The rewriting of the next items' rows, and of their articles'.
private struct UpgradeStep {
  private let before: IndexStates
  private let after: IndexStates
  private var changes: IndexChanges

  init(_ connection: Connection, itemCount: Int) throws {
    before = try connection.indexStates
    let start = before.upgradedThrough ?? .max
    let items = try connection.items(where: "id > ?1 ORDER BY id LIMIT ?2", start, itemCount)
    let end = items.count == itemCount ? items.last?.id : nil
    after = before.advanced(through: end)
    changes = IndexChanges(after)
    for item in items { changes.upgrade(item, from: before) }
    for id in try connection.integers("SELECT id FROM article WHERE id > ? AND id <= ?", start, end ?? .max) {
      if let article = try connection.article(id) { changes.upgrade(article, from: before) }
    }
  }

  func write(to connection: Connection) throws {
    try changes.write(to: connection)
    try after.save(to: connection)
    let rewritesStories = before.canAnswer && before[.storiesById] != after[.storiesById]
    if rewritesStories { try connection.set(.unmergedStories, to: 1) }
  }
}
