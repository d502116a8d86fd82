import SearchText

/// How far one keystroke's walk got, and every match up to there.
struct Walk {
  let clauses: [Query.Clause]
  let visibility: Visibility
  var ids: [Int]
  /// Nil if it reached the end of the index.
  var lastRowid: Int?
}

extension Scan {
  /// Like `run`. Typing mostly narrows a query, so its matches are among the last walk's or beyond where that
  /// stopped, and no stretch of the index is walked twice. `key` names walks that differ only in their clauses.
  func refine(limit: Int, key: String) throws -> [Int] {
    try refine(limit: limit, key: key) { lastRowid, missing in
      var rest = self
      if let lastRowid { rest.resume(afterRowid: lastRowid) }
      return try rest.run(limit: missing)
    }.ids
  }

  /// The same, where `walkOn` finds the matches after a rowid, or from the start.
  func refine(limit: Int, key: String, walkOn: (_ lastRowid: Int?, _ limit: Int) throws -> Outcome) throws
    -> (ids: [Int], isExact: Bool)
  {
    guard !isDirect, limit > 0 else { return (try run(limit: limit).ids, true) }
    let earlier = try earlierWalk(key: key)
    var walk = earlier ?? Walk(clauses: clauses, visibility: visibility, ids: [])
    if earlier == nil || (walk.lastRowid != nil && walk.ids.count < limit) {
      let more = try walkOn(walk.lastRowid, limit - walk.ids.count)
      guard more.isExact else { return (walk.ids + more.ids, false) }
      walk.ids += more.ids
      walk.lastRowid = walk.ids.count < limit ? nil : more.rowids.last
    }
    cache.walks[key] = walk.ids.count <= cache.thresholds.rememberedMatches ? walk : nil
    return (Array(walk.ids.prefix(limit)), true)
  }

  /// What is left of the last walk, if these clauses only narrow it.
  private func earlierWalk(key: String) throws -> Walk? {
    guard let last = cache.walks[key], last.visibility == visibility,
      last.clauses.allSatisfy({ old in clauses.contains { $0.implies(old) } })
    else { return nil }
    cache.onShortcut?(.resumedWalk)
    let matcher = try Matcher(clauses, titlesOnly: titlesOnly, cache: cache)
    let ids = try last.ids.filter { try cache.hit($0).map(matcher.matches) == true }
    return Walk(clauses: clauses, visibility: visibility, ids: ids, lastRowid: last.lastRowid)
  }
}

extension Query.Clause {
  /// Whether this is `other`, or `other`'s unfinished word typed further.
  fileprivate func implies(_ other: Query.Clause) -> Bool {
    if terms == other.terms { return true }
    guard let longer = onlyTerm?.soughtPhrase, let shorter = other.onlyTerm?.soughtPhrase,
      longer.isDotted == shorter.isDotted
    else { return false }
    return longer.needles[0].starts(with: shorter.needles[0])
  }
}
