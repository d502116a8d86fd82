import Archive
import Basics
import HackerNews
import SearchText

/// Ranks stories by how well they fit a query, at a cost that does not grow with the archive.
///
/// Each sense's stories are listed best first, and the lists share a budget. What they show gives each story an
/// estimate, and the best estimates are then worked out from the stories themselves.
struct LooseStories {
  /// How many entries all lists together may have.
  private static let listBudget = 30000
  private static let rescoredLimit = 300
  /// How many stories that have all the words are rescored whatever the lists showed.
  private static let wholeMatchLimit = 50
  /// How many stories are read to find those.
  private static let wholeMatchBudget = 6000
  /// How many more are rescored for their topics, and how many are read to find those.
  private static let discussed = (limit: 80, budget: 1000)
  /// The lists of common topics are cut short, so the topics of this many best estimates are read in any case.
  private static let unlistedTopicsLimit = 60
  /// A close story has this much of the query, and this much of the best story's fit.
  private static let closeFit = (least: 0.3, shareOfBest: 0.55)

  private var discussedReadings: [Int: [Reading]] = [:]
  private var query: LooseQuery
  private let exactClauses: [Query.Clause]
  private let visibility: Visibility
  private let cache: SearchCache
  private let storyCount: Int

  init(_ query: Query, visibility: Visibility, cache: SearchCache) throws {
    let lexicon = try cache.lexicon(.stories)
    self.query = try LooseQuery(query, lexicon: lexicon)
    try self.query.trustWords(knownTo: cache.topicIndex)
    self.visibility = visibility
    self.cache = cache
    exactClauses = query.distinctClauses
    storyCount = lexicon.size
  }

  var phrases: [Phrase] { query.phrases }

  mutating func ranked(limit: Int, matching: ParsedSearch.Matching, meaning: MeaningSearch?) throws -> [Int] {
    let lists = try readLists()
    let topicLists = try TopicLists(for: query, cache: cache)
    // A word that no title has would weigh nothing.
    for sense in query.senses.indices where query.senses[sense].reading.items == 0 {
      query.senses[sense].reading.items = topicLists.threadCount(ofSense: sense)
    }
    let words = WeighedWords(query, itemCount: storyCount)
    let estimated = best(words.estimates(from: lists.rowids), limit: max(limit, Self.rescoredLimit))
    let wholeMatches =
      try matches(of: exactClauses, limit: Self.wholeMatchLimit)
      + (lists.areWhole ? [] : matchesOfEveryWord())
    // A quoted phrase is enough to be found by, even if every other word is wrong.
    let hasPhrase = query.strict.contains { !$0.soughtPhrases.isEmpty }
    let phraseMatches = try hasPhrase ? matches(of: query.strict, limit: Self.wholeMatchLimit) : []
    let threadFits = topicLists.fits(to: words)
    let discussed = try passing(threadFits.best(Self.discussed.budget))
    let likeliest = Set(estimated.prefix(Self.unlistedTopicsLimit))
    let chosen = (wholeMatches + phraseMatches + estimated.prefix(Self.rescoredLimit) + discussed).uniqued
    let byWords = try chosen.sorted().compactMap { try cache.hit($0)?.item }.map { story in
      let readsTopics = threadFits[story.id] != nil || likeliest.contains(story.id)
      let fit =
        try readsTopics ? cache.fit(of: story, to: words) : StoryFit(of: story, topics: .none, to: words)
      if fit.inTopics.contains(where: { $0 > 0 }) {
        discussedReadings[story.id] = fit.discussed(among: words)
      }
      return RatedStory(story, fit: fit)
    }.bestFirst
    let best = try meaning.map { try blend(byWords, with: $0, words: words) } ?? byWords
    guard matching != .loose else {
      let listed = (best.map(\.story.id) + estimated).uniqued
      guard listed.count < limit else { return listed }
      return try (listed + matches(of: hasPhrase ? query.strict : exactClauses, limit: limit)).uniqued
    }
    let bestFit = matching == .similar ? 0 : byWords.map(\.fit.value).max() ?? 0
    let least = max(hasPhrase ? 0 : Self.closeFit.least, Self.closeFit.shareOfBest * bestFit)
    let closeSimilarity = meaning?.bars.close ?? .infinity
    return best.filter { $0.fit.value >= least || $0.similarity ?? 0 >= closeSimilarity }.map(\.story.id)
  }

  /// After `ranked`, by story, the words for which it owes its place to its comments.
  func discussedWords() throws -> [Int: [String]] {
    let lexicon = try cache.lexicon(.comments)
    let names = Memo<String, String>(limit: .max)
    return try discussedReadings.mapValues { readings in
      try readings.compactMap(\.phrases.first?.words.first).map { word in
        try names.value(for: word) { try lexicon.plainForm(of: word) }
      }.uniqued
    }
  }

  /// The stories that words have found, and the nearest by meaning, rated by both.
  private func blend(_ found: [RatedStory], with meaning: MeaningSearch, words: WeighedWords) throws
    -> [RatedStory]
  {
    var similarities = try meaning.similarities(
      passing: query.strict, visibility: visibility, found: found.map(\.story))
    // A story without a vector is taken to be less near than most that words have found.
    let known = found.compactMap { similarities[$0.story.id] }.sorted()
    let guess = known[safe: known.count / 4] ?? 0
    let knownShare = query.knownShare
    var rated = found.map {
      RatedStory(
        $0.story, fit: $0.fit, similarity: similarities.removeValue(forKey: $0.story.id) ?? guess,
        knownShare: knownShare)
    }
    let bar = meaning.bars.listed
    for (id, similarity) in similarities where similarity >= bar {
      guard let story = try cache.hit(id)?.item, visibility.shows(story) else { continue }
      let fit = try cache.fit(of: story, to: words)
      rated.append(RatedStory(story, fit: fit, similarity: similarity, knownShare: knownShare))
    }
    return rated.bestFirst
  }

  /// A list for each sense. The rare ones come first, and leave what they do not need to the common ones.
  private mutating func readLists() throws -> (rowids: [[Int]], areWhole: Bool) {
    var lists = [[Int]](repeating: [], count: query.senses.count)
    var areWhole = true
    var budget = Self.listBudget
    let rarestFirst = query.tellingSenses
    for (done, position) in rarestFirst.enumerated() {
      let reading = query.senses[position].reading
      let share = budget / (rarestFirst.count - done)
      let found = try scan(query.strict, requiring: [reading.phrases]).run(limit: share, budget: share)
      lists[position] = found.rowids
      budget -= found.rowids.count
      if found.stoppedAt != nil || found.rowids.count == share { areWhole = false }
      query.senses[position].reading.items = max(reading.items, found.rowids.count)
    }
    return (lists, areWhole)
  }

  /// The ids of the best of the listed stories, best first.
  private func best(_ estimates: [Estimate], limit: Int) -> [Int] {
    let scored = estimates.lazy.map {
      (score: $0.fit + StoryFit.prior(points: SearchIndex.points(ofRowid: $0.rowid)), rowid: $0.rowid)
    }
    return scored.first(limit) { ($0.score, $1.rowid) > ($1.score, $0.rowid) }.map {
      SearchIndex.id(ofRowid: $0.rowid)
    }
  }

  /// The first few of these stories that can be listed.
  private func passing(_ ids: [Int]) throws -> [Int] {
    let matcher = try Matcher(query.strict, cache: cache)
    var passing: [Int] = []
    for id in ids where passing.count < Self.discussed.limit {
      guard let story = try cache.hit(id), story.item.isPost, visibility.shows(story.item) else { continue }
      if try matcher.matches(story) { passing.append(id) }
    }
    return passing
  }

  private func matches(of clauses: [Query.Clause], limit: Int) throws -> [Int] {
    try Scan(clauses, in: .storiesByPoints, visibility: visibility, cache: cache)
      .run(limit: limit, budget: max(limit, Self.wholeMatchBudget)).ids
  }

  /// Finds the story with few points whose words are all too common for their lists to reach it.
  private func matchesOfEveryWord() throws -> [Int] {
    let required = query.phrasesByWord
    guard required.count > 1 else { return [] }
    return try scan(query.strict, requiring: required).run(
      limit: Self.wholeMatchLimit, budget: Self.wholeMatchBudget
    ).ids
  }

  /// The stories that pass `clauses`, and have one of each group of phrases in their title or site.
  private func scan(_ clauses: [Query.Clause], requiring groups: [[Phrase]]) throws -> Scan {
    let words = groups.map { Query.Clause($0.map { Query.Term(.text($0)) }) }
    var scan = try Scan(clauses, in: .storiesByPoints, visibility: visibility, cache: cache)
    guard !scan.isDirect else {
      return try Scan(clauses + words, in: .storiesByPoints, visibility: visibility, cache: cache)
    }
    let titles = cache.target(.storiesByPoints, titlesOnly: true)
    for expression in words.compactMap({ MatchExpression($0, in: titles) }) { scan.narrow(to: expression) }
    return scan
  }
}
