import Basics
import Platform
import SQLite
import SearchText

extension ArchiveWriter {
  /// How many comments one transaction counts.
  private static let topicStepSizes = 100...60000

  /// Counts the topics of the threads that have changed, and `withBacklog` of those that were there before the
  /// index was. Each step is committed. Returns false if `shouldStop` ended it early.
  @discardableResult package func countTopics(withBacklog: Bool, shouldStop: () -> Bool = { false }) throws
    -> Bool
  {
    guard try connection.indexStates.canAnswer, !shouldStop() else { return false }
    let index = try TopicIndex(in: connection) ?? transaction { try TopicIndex(creatingIn: connection) }
    var isDone = false
    var shares: [String: Double]?
    var progress = try TopicProgress(index)
    try inSteps(of: Self.topicStepSizes) { size in
      let hasWaiting = try connection.integer("SELECT 1 FROM topics_waiting") != nil
      isDone = try !hasWaiting && (!withBacklog || index.backlog == 0)
      guard !isDone, !shouldStop() else { return true }
      onProgress(try progress.current(isInBacklog: !hasWaiting))
      let known = try shares ?? stemShares()
      shares = known
      try prepareThenCommit {
        try TopicStep(index, takesBacklog: !hasWaiting, commentLimit: size, shares: known)
      } write: { step in
        try step.write(to: index)
        progress.doneCount += step.stories.count
      }
      return false
    }
    return isDone
  }

  /// Refreshing the vocabulary empties them.
  private func stemShares() throws -> [String: Double] {
    if try connection.integer("SELECT 1 FROM stem_share") == nil { try transaction(fillStemShares) }
    let rows = try connection.rows("SELECT stem, per_million FROM stem_share") {
      ($0.text(0) ?? "", Double($0[1]) / 1e6)
    }
    return Dictionary(rows, uniquingKeysWith: max)
  }

  private func fillStemShares() throws {
    // In an archive of one thread, that thread's words are not to be what all comments have.
    let imaginedComments = 1000
    let comments = imaginedComments + (try connection.integer("SELECT sum(comments) FROM tally") ?? 0)
    let fewest = Int(Double(comments) * TopicCounter.leastShare)
    let stemmer = Stemmer()
    let words = try connection.rows(
      "SELECT word, items FROM vocabulary WHERE corpus = 'comments' AND items > ?", fewest
    ) {
      (stemmer.stem($0.text(0) ?? ""), $0[1])
    }
    try connection.run("DELETE FROM stem_share")
    for (stem, count) in Dictionary(words, uniquingKeysWith: +).sorted(by: <) {
      try connection.run("INSERT INTO stem_share VALUES (?, ?)", stem, count * 1_000_000 / comments)
    }
  }
}

private struct TopicProgress {
  private let index: TopicIndex
  private let waitingCount: Int
  private let highestId: Int
  var doneCount = 0

  init(_ index: TopicIndex) throws {
    self.index = index
    waitingCount = try index.connection.integer("SELECT count(*) FROM topics_waiting") ?? 0
    highestId = try index.connection.integer("SELECT max(id) FROM item") ?? 0
  }

  func current(isInBacklog: Bool) throws -> WorkProgress {
    let phase = "Indexing the discussions"
    guard isInBacklog else {
      return WorkProgress(phase, done: min(doneCount, waitingCount), of: waitingCount, unit: "threads")
    }
    return WorkProgress(phase, done: max(0, highestId - (try index.backlog)), of: highestId, unit: "ids")
  }
}

/// The counting of the next threads, newest first.
private struct TopicStep {
  private static let mostThreads = 20000
  /// A thread is counted again once it has grown by this share.
  private static let growth = 0.1

  /// All that were looked at.
  private(set) var stories: [Int] = []
  private let takesBacklog: Bool
  private let rows: [TopicIndex.Row]

  init(_ index: TopicIndex, takesBacklog: Bool, commentLimit: Int, shares: [String: Double]) throws {
    self.takesBacklog = takesBacklog
    let connection = index.connection
    let next =
      try takesBacklog
      ? connection.statement("SELECT DISTINCT story FROM item WHERE story < ? ORDER BY story DESC").bind(
        index.backlog)
      : connection.statement("SELECT story FROM topics_waiting ORDER BY story DESC")
    var threads: [(story: Int, size: Int, comments: [String])] = []
    var commentCount = 0
    while commentCount < commentLimit, stories.count < min(commentLimit, Self.mostThreads), try next.step() {
      let story = next[0]
      stories.append(story)
      let size = try connection.integer("SELECT count(*) FROM item WHERE story = ?", story) ?? 0
      let countedSize = try index.row(of: story)?.size ?? 0
      guard size >= TopicCounter.fewestComments, Double(size) > Double(countedSize) * (1 + Self.growth) else {
        continue
      }
      threads.append((story, size, try index.comments(on: story)))
      commentCount += size
    }
    rows = try threads.mapCountingTopics(shares: shares) { thread, counter in
      TopicIndex.Row(story: thread.story, size: thread.size, topics: counter.topics(of: thread.comments))
    }
  }

  func write(to index: TopicIndex) throws {
    try index.forget(rows.map(\.story))
    try index.insert(rows)
    if takesBacklog {
      try index.connection.set(.topicsBacklog, to: stories.last ?? 0)
    } else if let lowest = stories.last {
      try index.connection.run("DELETE FROM topics_waiting WHERE story >= ?", lowest)
    }
  }
}

extension Array where Element: Sendable {
  /// Shares the threads among the cores, each of which gets a counter of its own.
  func mapCountingTopics<Output: Sendable>(
    shares: [String: Double], _ transform: @escaping @Sendable (Element, inout TopicCounter) -> Output
  ) throws -> [Output] {
    let threadCount = CurrentProcess.usefulThreadCount
    let waiting = Locked(indices)
    let parts = try [Int](0..<Swift.min(threadCount, count)).map(onThreads: threadCount) { _ in
      var counter = TopicCounter(shares: shares)
      var outputs: [Output] = []
      while let place = waiting.withLock({ $0.popFirst() }) {
        outputs.append(transform(self[place], &counter))
      }
      return outputs
    }
    return parts.flatMap(\.self)
  }
}
