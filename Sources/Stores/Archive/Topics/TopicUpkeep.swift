import Basics
import Platform
import SQLite
import SearchText

extension ArchiveWriter {
  /// How many comments one transaction counts.
  private static let topicStepSizes = 100...100_000

  /// Counts the topics of the threads that have changed, and `withBacklog` of those that were there before the
  /// index was. Each step is committed. Returns false if `shouldStop` ended it early.
  @discardableResult package func countTopics(withBacklog: Bool, shouldStop: () -> Bool = { false }) throws
    -> Bool
  {
    guard try connection.indexStates.canAnswer, !shouldStop() else { return false }
    let index = try TopicIndex(in: connection) ?? transaction { try TopicIndex(creatingIn: connection) }
    var isDone = false
    var counters: TopicCounters?
    var progress = try TopicProgress(index)
    try inSteps(of: Self.topicStepSizes) { size in
      let hasWaiting = try connection.integer("SELECT 1 FROM topics_waiting") != nil
      isDone = try !hasWaiting && (!withBacklog || index.backlog == 0)
      guard !isDone, !shouldStop() else { return true }
      onProgress(try progress.current(isInBacklog: !hasWaiting))
      let ready = try counters ?? TopicCounters(shares: stemShares())
      counters = ready
      try prepareThenCommit {
        let stories = try hasWaiting ? index.waitingStories(limit: size) : index.backlogStories(limit: size)
        return try TopicStep(of: stories, in: index, commentLimit: size, counters: ready)
      } write: { step in
        try index.replace(step.rows)
        if hasWaiting {
          try index.removeFromWaiting(step.stories)
        } else {
          try connection.set(.topicsBacklog, to: step.stories.last ?? 0)
        }
        progress.doneCount += step.stories.count
      }
      return false
    }
    return isDone
  }

  /// Runs `write` as a transaction, which also takes in the topics that other threads have counted meanwhile. Those
  /// see the archive as it was before, so what `write` has changed is counted again later.
  func countTopics(
    outside ids: ClosedRange<Int>, commentLimit: Int, with counters: TopicCounters,
    meanwhile write: () throws -> Void
  ) throws {
    try transaction {
      guard let index = try TopicIndex(in: connection) else { return try write() }
      let stories = try index.waitingStories(outside: ids, limit: commentLimit)
      try index.removeFromWaiting(stories)
      let counting = try Errand(yieldsToOthers: true) { [path = connection.path] in
        let reader = try Connection(path: path, mode: .readOnly)
        return try reader.snapshot {
          try TopicIndex(in: reader).map {
            try TopicStep(of: stories, in: $0, commentLimit: commentLimit, counters: counters)
          }
        }
      }
      defer { counting.join() }
      try write()
      let step = try counting.result()
      try index.replace(step?.rows.filter { try !index.isWaiting($0.story) } ?? [])
      try index.addToWaiting(Set(stories.dropFirst(step?.stories.count ?? 0)))
    }
  }

  /// Refreshing the vocabulary empties them.
  func stemShares() throws -> [String: Double] {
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

/// The counting of the first of some threads, as far as a number of comments goes.
private struct TopicStep: Sendable {
  /// A thread is counted again once it has grown by this share.
  private static let growth = 0.1
  /// How many comments are in memory at a time.
  private static let commentsAtATime = 20000

  /// All that were looked at.
  private(set) var stories: [Int] = []
  private(set) var rows: [TopicIndex.Row] = []

  init(of candidates: [Int], in index: TopicIndex, commentLimit: Int, counters: TopicCounters) throws {
    var threads: [(story: Int, size: Int, comments: [String])] = []
    var commentCount = 0
    var countedComments = 0
    func countThreads() throws {
      rows += try counters.map(threads) { thread, counter, stemmer in
        let topics = counter.topics(of: thread.comments, stemmer: stemmer)
        return TopicIndex.Row(story: thread.story, size: thread.size, topics: topics)
      }
      (threads, countedComments) = ([], commentCount)
    }
    for story in candidates where commentCount < commentLimit {
      stories.append(story)
      let size = try index.connection.integer("SELECT count(*) FROM item WHERE story = ?", story) ?? 0
      guard size >= TopicCounter.fewestComments,
        try Double(size) > Double(index.row(of: story)?.size ?? 0) * (1 + Self.growth)
      else { continue }
      threads.append((story, size, try index.comments(on: story)))
      commentCount += size
      if commentCount - countedComments >= Self.commentsAtATime { try countThreads() }
    }
    try countThreads()
  }
}
