import Basics
import SearchText

/// Finds the newest or the oldest matching comments.
///
/// Comments have no indexed word starts, which would triple the index, and FTS5 answers a prefix in time
/// that grows with how common it is. So a common prefix is tried in cheaper ways first.
struct CommentSearch {
  /// A prefix in fewer comments than this is left to FTS5.
  private static let cheapPrefixItems = 8000
  private static let completionLimit = 32
  /// Reading and folding one comment costs about as much as FTS5 merging this many entries.
  private static let entriesPerRead = 100

  let clauses: [Query.Clause]
  let visibility: Visibility
  let cache: SearchCache
  var startsAtOldest = false

  func first(limit: Int, allowsApproximation: Bool) throws -> (ids: [Int], isExact: Bool) {
    var exact = try scan(clauses)
    guard !exact.isDirect, limit < 1_000_000,
      let position = clauses.lastIndex(where: { $0.onlyTerm?.soughtPhrase?.isPrefix == true }),
      let phrase = clauses[position].onlyTerm?.soughtPhrase, let prefix = phrase.words.last
    else { return (try exact.run(limit: limit).ids, true) }
    let vocabulary = Vocabulary(corpus: .comments, connection: cache.connection)
    let (completions, prefixItems) = try vocabulary.completions(of: prefix, limit: Self.completionLimit)
    guard prefixItems > Self.cheapPrefixItems else { return (try exact.run(limit: limit).ids, true) }

    var others = clauses
    others.remove(at: position)
    func clause(_ phrases: [Phrase]) -> Query.Clause { Query.Clause(phrases.map { Query.Term(.text($0)) }) }
    let lead = phrase.words.dropLast()
    var reading = try scan(others + (lead.isEmpty ? [] : [clause([Phrase(words: Array(lead))])]))
    reading.check(clauses[position])

    // Read the comments that match the rest. That is exact, and quick if they are few or the prefix common.
    var found = try reading.run(
      limit: limit, budget: 100 + (allowsApproximation ? min(limit, 50) : limit) * 2)
    guard let stop = found.stoppedAt else { return (found.ids, true) }
    if allowsApproximation {
      let phrases = completions.map { Phrase(words: lead + [$0], isDotted: phrase.isDotted) }
      var completed = try scan(others + [clause(phrases)])
      completed.resume(after: stop)
      let ids = try found.ids + completed.run(limit: limit - found.ids.count).ids
      if ids.count == limit { return (ids, false) }
    }
    // Read on for as long as FTS5 would take, and only then ask it.
    reading.resume(after: stop)
    let more = try reading.run(limit: limit - found.ids.count, budget: prefixItems / Self.entriesPerRead)
    found.rowids += more.rowids
    guard let stop = more.stoppedAt else { return (found.ids, true) }
    exact.resume(after: stop)
    return (try found.ids + exact.run(limit: limit - found.ids.count).ids, true)
  }

  private func scan(_ clauses: [Query.Clause]) throws -> Scan {
    var scan = try Scan(clauses, in: .commentsById, visibility: visibility, cache: cache)
    scan.isReversed = startsAtOldest
    return scan
  }
}
