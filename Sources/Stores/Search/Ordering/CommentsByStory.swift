import SearchText

/// Finds matching comments by their story's points or number of comments, and among equals newest first.
///
/// No index has that order. Few matches are sorted. Where they are dense, the top threads soon have enough of them.
/// Otherwise every match's facts are looked at.
struct CommentsByStory {
  private typealias Scored = (score: Double, id: Int)

  private let search: CommentSearch
  private let request: ParsedSearch
  private let ranking: MatchOrder
  private var cache: SearchCache { search.cache }

  init(_ search: CommentSearch, request: ParsedSearch) {
    self.search = search
    self.request = request
    ranking = MatchOrder(request, cache: search.cache)
  }

  /// At least the first `limit`.
  func first(limit: Int) throws -> (ids: [Int], isExact: Bool) {
    guard limit > 0 else { return ([], true) }
    let sortable = cache.thresholds.sortedComments
    let newest = try search.first(limit: sortable + 1)
    guard newest.ids.count > sortable else { return (try ranking.sorted(newest.ids), newest.isExact) }
    if request.allowsApproximation, limit <= sortable { return (try ranking.sorted(newest.ids), false) }
    let idsPerMatch = Double(newest.ids[0] - newest.ids[sortable]) / Double(sortable)
    let isDense = Double(limit) * idsPerMatch <= Double(cache.thresholds.topThreads.comments)
    let best = try (isDense ? fromTopThreads(limit: limit) : nil) ?? fromAllMatches(limit: limit)
    return (best.first(limit, by: >).map(\.id), true)
  }

  /// Nil if the threads that may be read do not settle the first `limit`.
  private func fromTopThreads(limit: Int) throws -> [Scored]? {
    let matcher = try Matcher(search.clauses, cache: cache)
    var budget = cache.thresholds.topThreads.comments
    var found: [Scored] = []
    for story in try topStories() {
      // Comments whose story is not archived score 0, and are in no thread.
      guard budget > 0, story.score > 0 else { return nil }
      if found.count >= limit, story.score < found[limit - 1].score {
        cache.onShortcut?(.topThreads)
        return found
      }
      let members = try cache.connection.items(where: "story = ?", story.id)
      budget -= members.count
      for item in members where item.isComment && search.visibility.shows(item) {
        if try matcher.matches(Candidate(item)) { found.append((story.score, item.id)) }
      }
    }
    return nil
  }

  private func topStories() throws -> [Scored] {
    let count = cache.thresholds.topThreads.stories
    let ids =
      try request.order == .comments
      ? MostDiscussed(clauses: [], visibility: .everything, cache: cache).first(limit: count)
      : Scan([], in: .storiesByPoints, visibility: .everything, cache: cache).run(limit: count).ids
    return try ids.map { (try ranking.score($0), $0) }.sorted(by: >)
  }

  private func fromAllMatches(limit: Int) throws -> [Scored] {
    cache.onShortcut?(.walkByStory)
    var best: [Scored] = []
    var bar = -Double.infinity
    try Scan(search.clauses, in: .commentsById, visibility: search.visibility, cache: cache).walk { rowid in
      // The walk is newest first, so a match that only equals the bar comes too late.
      let score = try ranking.score(-rowid)
      if score > bar { best.append((score, -rowid)) }
      if best.count / 2 > limit {
        best = best.first(limit, by: >)
        bar = best[limit - 1].score
      }
      return true
    }
    return best
  }
}
