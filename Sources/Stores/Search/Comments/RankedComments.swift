import Archive
import Basics
import HackerNews
import SQLite
import SearchText

/// Ranks comments by how well they fit a query, whichever of its words they have, at a bounded cost.
///
/// The lists of the rarest words, and the threads' topics, give each comment an estimate. The best of those, and the
/// first comments of the best threads, are then rated from their rows.
struct RankedComments {
  /// The lists may have an entry for each so many comments of the archive, within these bounds.
  private static let commentsPerEntry = 55
  private static let listBudgets = 80_000...400_000
  /// Where a filter needs more than the index, so many comments are looked at for each list.
  private static let filterBudget = 15000
  /// How many of the best estimates and threads are rated. Many more comments help with a question than fit a memory.
  private static let ratedLimits = (
    search: (comments: 300, threads: 5), answers: (comments: 800, threads: 10)
  )
  /// For this many times as many, the comment's thread is looked up.
  private static let placedFactor = 3
  private static let bestThreads = (commentsOfEach: 50, shareOfBest: 0.6)
  /// How many comments are rated for having the rarest words together, where those are too common for their lists.
  private static let wholeMatchLimit = 60

  private(set) var query: LooseQuery
  private let visibility: Visibility
  private let cache: SearchCache
  private let commentCount: Int
  /// After `rated`, the other comments that the lists have shown.
  private var estimates: [Estimate] = []

  init(_ query: Query, visibility: Visibility, cache: SearchCache) throws {
    let lexicon = try cache.lexicon(.comments)
    // Here a quoted phrase's words also say which threads are about it.
    let quoted = query.clauses.filter { !$0.isBare }.flatMap(\.soughtPhrases).map {
      Query.Clause([Query.Term(.text($0))], isBare: true)
    }
    self.query = try LooseQuery(Query(clauses: query.clauses + quoted), lexicon: lexicon)
    self.visibility = visibility
    self.cache = cache
    commentCount = lexicon.size
  }

  /// Best first.
  mutating func rated(forAnswers: Bool) throws -> [RatedComment] {
    let lists = try readLists()
    try weighWordsOfTitles()
    let words = WeighedWords(query, itemCount: commentCount, isQuestion: forAnswers)
    let threadFits = try TopicLists(for: query, cache: cache).fits(to: words)
    estimates = words.estimates(from: lists.rowids)
    let limits = forAnswers ? Self.ratedLimits.answers : Self.ratedLimits.search
    let chosen =
      try bestEstimated(count: limits.comments, threadFits: threadFits)
      + commentsOfBestThreads(count: limits.threads, fits: threadFits)
      + (lists.areWhole ? [] : matchesOfRarestWords())
    let rating = CommentRating(by: words, forAnswers: forAnswers, cache: cache)
    let rated = try passing(chosen.uniqued.sorted()).map(rating.rate)
    return rated.filter { $0.coverage > 0 }.bestFirst
  }

  /// After `rated`, the words that no comment or title has in any form.
  var unknownWords: [String] {
    let unknown = query.senses.filter {
      query.isTelling($0) && $0.reading.kind == .forms && $0.reading.items == 0
    }
    return unknown.map { query.words[$0.places.lowerBound] }.filter { !$0.isPrefix }.map(\.text)
  }

  /// The comments that follow the rated ones, by their estimates.
  func others(than rated: [Int], limit: Int) throws -> [Int] {
    guard limit > 0 else { return [] }
    let listed = Set(rated)
    let best = estimates.filter { !listed.contains(-$0.rowid) }.first(limit, by: Self.precedes)
    return best.map { -$0.rowid }
  }

  private static func precedes(_ first: Estimate, _ second: Estimate) -> Bool {
    (first.fit, second.rowid) > (second.fit, first.rowid)
  }

  /// A list for each sense, rarest first, for as long as the budget lasts.
  private mutating func readLists() throws -> (rowids: [[Int]], areWhole: Bool) {
    var lists = [[Int]](repeating: [], count: query.senses.count)
    var areWhole = true
    var budget = (commentCount / Self.commentsPerEntry).clamped(to: Self.listBudgets)
    for position in query.tellingSenses {
      let reading = query.senses[position].reading
      // The start of a long list says only which comments are new.
      let isTooLong = query.strict.isEmpty && reading.items > 2 * budget
      guard budget > 0, !isTooLong else { return (lists, false) }
      let scan = try scan(requiring: [reading.phrases])
      let found = try scan.run(limit: budget, budget: scan.isDecidedByIndex ? .max : Self.filterBudget)
      lists[position] = found.rowids
      budget -= found.rowids.count
      if found.stoppedAt != nil || budget == 0 { areWhole = false }
      query.senses[position].reading.items = max(reading.items, found.rowids.count)
    }
    return (lists, areWhole)
  }

  /// A word that no comment has would weigh nothing, though a story's title may have it.
  private mutating func weighWordsOfTitles() throws {
    for position in query.tellingSenses {
      let reading = query.senses[position].reading
      guard reading.items == 0, reading.kind == .forms else { continue }
      let forms = Query.Clause(reading.phrases.map { Query.Term(.text($0)) })
      let stories = try Scan([forms], in: .storiesByPoints, visibility: visibility, cache: cache)
      query.senses[position].reading.items = try stories.run(limit: 1).rowids.count
    }
  }

  private func bestEstimated(count: Int, threadFits: [Int: Double]) throws -> [Int] {
    let best = estimates.first(Self.placedFactor * count, by: Self.precedes).sorted { $0.rowid < $1.rowid }
    let placed = try best.map { estimate in
      let story = try cache.facts.facts(of: -estimate.rowid)?.story
      return Estimate(rowid: estimate.rowid, fit: estimate.fit + (story.flatMap { threadFits[$0] } ?? 0))
    }
    return placed.first(count, by: Self.precedes).map { -$0.rowid }
  }

  /// In the order of their parents, so the top-level comments come first.
  private func commentsOfBestThreads(count: Int, fits: [Int: Double]) throws -> [Int] {
    let least = Self.bestThreads.shareOfBest * (fits.values.max() ?? 0)
    return try fits.filter { $0.value >= least }.best(count).flatMap { story in
      try cache.connection.integers(
        "SELECT id FROM item WHERE story = ? ORDER BY parent LIMIT ?", story, Self.bestThreads.commentsOfEach)
    }
  }

  /// The newest comments that have the rarest three words, or failing that fewer of them.
  private func matchesOfRarestWords() throws -> [Int] {
    let required = query.phrasesByWord
    var ids: [Int] = []
    for count in (1...3).reversed()
    where count <= required.count && ids.count + estimates.count / 100 < Self.wholeMatchLimit {
      ids += try scan(requiring: Array(required.prefix(count))).run(
        limit: Self.wholeMatchLimit, budget: Self.filterBudget
      ).ids
    }
    return ids
  }

  private func passing(_ ids: [Int]) throws -> [Candidate] {
    let matcher = try Matcher(query.strict, cache: cache)
    let lookup = try ItemLookup(cache.connection)
    let comments = try ids.compactMap { try lookup.stored($0)?.item }
    return try comments.filter { $0.isComment && visibility.shows($0) && !Item.isBlank($0.text) }.map(
      Candidate.init
    ).filter(matcher.matches)
  }

  /// The comments that pass the filters, and have one of each group of phrases.
  private func scan(requiring groups: [[Phrase]]) throws -> Scan {
    let words = groups.map { Query.Clause($0.map { Query.Term(.text($0)) }) }
    return try Scan(query.strict + words, in: .commentsById, visibility: visibility, cache: cache)
  }
}
