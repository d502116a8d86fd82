import Archive
import Basics
import SearchText

/// Puts matches in a request's order, where no index has them so.
struct MatchOrder {
  private let request: ParsedSearch
  private let relevance: Relevance
  private let cache: SearchCache

  init(_ request: ParsedSearch, cache: SearchCache) {
    self.request = request
    self.cache = cache
    relevance = Relevance(request.query)
  }

  func sorted(_ ids: some Sequence<Int>) throws -> [Int] {
    try ids.map { (try score($0), $0) }.sorted(by: >).map(\.1)
  }

  /// By relevance: as a loose search would rank them, or by their stories' points if no word is looked for.
  func sorted(comments ids: ArraySlice<Int>) throws -> [Int] {
    guard !request.query.soughtPhrases.isEmpty else { return try sorted(ids) }
    let lexicon = try cache.lexicon(.comments)
    let words = WeighedWords(
      try LooseQuery(exactly: request.query, lexicon: lexicon), itemCount: lexicon.size)
    let rating = CommentRating(by: words, cache: cache)
    return try Preload.comments(Array(ids), at: cache.connection.path) {
      try ids.compactMap { try cache.hit($0).map(rating.rate) }.bestFirst.map(\.comment.id)
    }
  }

  /// Interleaves two lists by their scores, keeping each list's own order.
  func merge(_ stories: [Int], _ comments: [Int], limit: Int) throws -> [Int] {
    var stories = stories[...]
    var comments = comments[...]
    var result: [Int] = []
    while result.count < limit, let story = stories.first, let comment = comments.first {
      let storyLeads = try score(story) >= score(comment)
      result.append(storyLeads ? stories.removeFirst() : comments.removeFirst())
    }
    return result + stories + comments
  }

  /// What the order sorts by, highest first.
  func score(_ id: Int) throws -> Double {
    switch request.order {
    case .recent: Double(id)
    case .oldest: Double(-id)
    case .popular: Double(try storyPoints(of: id))
    case .comments: Double(try storyFacts(of: id)?.comments ?? 0)
    case .relevance: try cache.hit(id).map { relevance.score($0, points: try storyPoints(of: id)) } ?? 0
    }
  }

  private func storyFacts(of id: Int) throws -> ItemFacts? {
    try cache.facts.facts(of: id).flatMap(cache.facts.storyFacts)
  }

  private func storyPoints(of id: Int) throws -> Int { try storyFacts(of: id)?.points ?? 0 }
}
