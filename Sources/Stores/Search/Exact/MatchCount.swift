import Archive
import Basics
import HackerNews
import SearchText

extension Searcher {
  /// More parts than threads, as a word can be far commoner in some years.
  private static let partCount = 8

  /// Ranges of ids that can be counted at the same time. There are several only for a slow count of comments.
  package func parts(forCounting request: ParsedSearch) throws -> [ClosedRange<Int>] {
    try refreshCache()
    guard request.scope == .comments, request.leadingIds.isEmpty,
      let ids = try scan(request.query, in: .commentsById).idsNeedingFacts,
      let stored = ClosedRange(from: ids.lowerBound, through: min(ids.upperBound, try reader.highestId())),
      stored.count >= cache.thresholds.idsToShare
    else { return [Item.validIds] }
    cache.onShortcut?(.sharedCount)
    let length = stored.count / Self.partCount + 1
    return stride(from: stored.lowerBound, through: stored.upperBound, by: length).map {
      $0...($0 + length - 1)
    }
  }

  /// How many matches would be listed, and how many more the mutes hide. `part` is one of the request's `parts`.
  package func count(_ request: ParsedSearch, in part: ClosedRange<Int> = Item.validIds) throws -> (
    shown: Int, muted: Int
  ) {
    try reader.connection.snapshot {
      try refreshCache()
      var all = 0
      var muted = 0
      if request.scope == .articles {
        let stories = try reader.entries(articles(request))
        all = stories.count
        muted = stories.count(where: reader.mutes.hides)
      }
      for corpus in request.corpora {
        all += try countingScan(request.query, in: corpus, part: part).count()
        muted += try mutedCount(request.query, in: corpus, part: part)
      }
      for entry in try reader.entries(leadingIds(of: request)) where part.contains(entry.item.id) {
        var among = request
        among.query.require(.among([entry.item.id]))
        guard try exactMatches(among, limit: 1).ids.isEmpty else { continue }
        all += 1
        if reader.mutes.hides(entry) { muted += 1 }
      }
      return (all - muted, muted)
    }
  }

  private func countingScan(_ query: Query, in corpus: Corpus, part: ClosedRange<Int>) throws -> Scan {
    var byId = try scan(query, in: corpus.newestFirst)
    byId.narrow(toIds: part)
    guard corpus == .stories, !byId.isDecidedByIndex else { return byId }
    let byPoints = try scan(query, in: .storiesByPoints)
    return byPoints.isDecidedByIndex ? byPoints : byId
  }

  /// Only the matches that the index says a mute may hide are looked at.
  private func mutedCount(_ query: Query, in corpus: Corpus, part: ClosedRange<Int>) throws -> Int {
    let conditions = reader.mutes.conditions.filter {
      if case .author = $0 { true } else { corpus == .stories }
    }
    guard !conditions.isEmpty else { return 0 }
    let narrowed = Query(clauses: query.clauses + [Query.Clause(conditions.map { Query.Term($0) })])
    var suspects = try scan(narrowed, in: corpus.newestFirst)
    suspects.narrow(toIds: part)
    return try suspects.run(limit: .max).ids.count { id in
      try reader.entry(id).map(reader.mutes.hides) ?? false
    }
  }
}
