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

  /// At least the first `limit` of `sorted`, by relevance. Of many comments, only those that could be among them are scored.
  func first(_ limit: Int, ofComments ids: ArraySlice<Int>) throws -> [Int] {
    // While typing, the few that are ranked stay folded for the next keystroke.
    guard !request.isTyping, limit < ids.count / 5 else {
      return try sorted(ids)
    }
    let ceilings = try ids.map { (score: try ceiling(ofComment: $0), id: $0) }
    var best: [(score: Double, id: Int)] = []
    for ceiling in ceilings.sorted(by: >) {
      if best.count == limit, let last = best.last, ceiling < last { break }
      let scored = (score: try score(ceiling.id), id: ceiling.id)
      best.insert(scored, at: best.partitionPoint { $0 > scored })
      if best.count > limit { best.removeLast() }
    }
    return best.map(\.id)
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

  private func ceiling(ofComment id: Int) throws -> Double {
    let texts = try cache.connection.rows("SELECT text FROM item WHERE id = ?", id) { $0.text(0) ?? "" }
    return relevance.ceiling(ofComment: texts.first ?? "", points: try storyPoints(of: id))
  }

  private func storyFacts(of id: Int) throws -> ItemFacts? {
    try cache.facts.facts(of: id).flatMap(cache.facts.storyFacts)
  }

  private func storyPoints(of id: Int) throws -> Int { try storyFacts(of: id)?.points ?? 0 }
}
