import SearchText

/// Finds the newest or the oldest matching comments.
///
/// Comments have no indexed word starts, which would triple the index, and FTS5 answers a prefix in time
/// that grows with how common it is. So a common prefix is tried in cheaper ways first.
struct CommentSearch {
  let clauses: [Query.Clause]
  let visibility: Visibility
  let cache: SearchCache
  var startsAtOldest = false
  /// If so, a common prefix may stand for only its commonest completions.
  var isBeingTyped = false
  /// Words that are looked for in the comments themselves, and not in the index.
  var checkedClauses: [Query.Clause] = []

  func first(limit: Int) throws -> (ids: [Int], isExact: Bool) {
    let key = startsAtOldest ? "oldest comments" : "recent comments"
    let whole = try scan(clauses, after: nil)
    return try whole.refine(limit: limit, key: key) { lastRowid, limit in
      let search = try isBeingTyped && whole.hasSelectiveFilter() ? byRarestWord() : self
      return try search.matches(after: lastRowid, limit: limit)
    }
  }

  /// FTS5 would match the words against each other, only for the filter to turn nearly all of those matches away.
  private func byRarestWord() throws -> CommentSearch {
    let vocabulary = Vocabulary(corpus: .comments, connection: cache.connection)
    let costs = try clauses.indices.compactMap { position -> (cost: Int, position: Int)? in
      guard let phrase = clauses[position].onlyTerm?.soughtPhrase, let last = phrase.words.last else {
        return nil
      }
      let entries =
        try phrase.isPrefix
        ? cache.thresholds.prefixCost * vocabulary.completions(of: last, limit: 0).items
        : phrase.words.map(vocabulary.count).min()
      return (entries ?? 0, position)
    }
    let checked = costs.sorted(by: <).dropFirst().map(\.position)
    if !checked.isEmpty { cache.onShortcut?(.rarestWordAlone) }
    return CommentSearch(
      clauses: clauses.indices.filter { !checked.contains($0) }.map { clauses[$0] }, visibility: visibility,
      cache: cache, startsAtOldest: startsAtOldest, isBeingTyped: true,
      checkedClauses: checked.map { clauses[$0] })
  }

  private func matches(after lastRowid: Int?, limit: Int) throws -> Scan.Outcome {
    var exact = try scan(clauses, after: lastRowid)
    guard limit < 1_000_000,
      let position = clauses.lastIndex(where: { $0.onlyTerm?.soughtPhrase?.isPrefix == true }),
      let phrase = clauses[position].onlyTerm?.soughtPhrase, let prefix = phrase.words.last
    else { return try exact.run(limit: limit) }
    let thresholds = cache.thresholds
    let vocabulary = Vocabulary(corpus: .comments, connection: cache.connection)
    let (completions, prefixItems) = try vocabulary.completions(of: prefix, limit: thresholds.completions)
    guard prefixItems > thresholds.cheapPrefixItems else { return try exact.run(limit: limit) }

    var others = clauses
    others.remove(at: position)
    func clause(_ phrases: [Phrase]) -> Query.Clause { Query.Clause(phrases.map { Query.Term(.text($0)) }) }
    let lead = phrase.words.dropLast()
    let leadClauses = lead.isEmpty ? [] : [clause([Phrase(words: Array(lead))])]
    var reading = try scan(others + leadClauses, after: lastRowid)
    reading.check(clauses[position])

    // Read the comments that match the rest. That is exact, and quick if they are few or the prefix common.
    let soughtHits = isBeingTyped ? min(limit, thresholds.firstPrefixReads / 2) : limit
    let found = try reading.run(limit: limit, budget: thresholds.firstPrefixReads + 2 * soughtHits)
    cache.onShortcut?(.prefixByReading)
    guard let stop = found.stoppedAt else { return found }
    var rowids = found.rowids
    if isBeingTyped {
      let phrases = completions.map { Phrase(words: lead + [$0], isDotted: phrase.isDotted) }
      let completed = try scan(others + [clause(phrases)], after: -stop).run(limit: limit - rowids.count)
      if rowids.count + completed.rowids.count == limit {
        cache.onShortcut?(.prefixByCompletions)
        return Scan.Outcome(rowids: rowids + completed.rowids, isExact: false)
      }
    }
    // Read on for as long as FTS5 would take, and only then ask it.
    reading.resume(after: stop)
    let more = try reading.run(limit: limit - rowids.count, budget: prefixItems / thresholds.entriesPerRead)
    rowids += more.rowids
    cache.onShortcut?(more.stoppedAt == nil ? .prefixByReadingOn : .prefixByIndexAfterReading)
    guard let stop = more.stoppedAt else { return Scan.Outcome(rowids: rowids) }
    exact.resume(after: stop)
    return Scan.Outcome(rowids: try rowids + exact.run(limit: limit - rowids.count).rowids)
  }

  private func scan(_ clauses: [Query.Clause], after lastRowid: Int?) throws -> Scan {
    var scan = try Scan(clauses, in: .commentsById, visibility: visibility, cache: cache)
    scan.isReversed = startsAtOldest
    if let lastRowid { scan.resume(afterRowid: lastRowid) }
    for clause in checkedClauses { scan.check(clause) }
    if isBeingTyped { scan.expectMoreKeystrokes() }
    return scan
  }
}
