import Archive
import HackerNews
import SearchText

/// One page of a list of matches.
package struct MatchPage {
  package fileprivate(set) var ids: [Int] = []
  /// How many matches come before the page.
  fileprivate var skipped = 0
  fileprivate let places: Range<Int>

  /// How many matches there are, up to the end of the page.
  package var reach: Int { skipped + ids.count }

  fileprivate var isFull: Bool { reach >= places.upperBound }

  fileprivate mutating func add(_ id: Int) {
    if skipped < places.lowerBound { skipped += 1 } else if !isFull { ids.append(id) }
  }

  fileprivate mutating func fill(from scan: Scan) throws {
    guard !isFull else { return }
    try scan.walk { rowid in
      add(SearchIndex.id(ofRowid: rowid))
      return !isFull
    }
  }
}

/// Pages that count the matches before them, rather than hold them. No mute applies.
extension Searcher {
  /// A few more matches than are needed are looked at, so that one with a stray time does not set the bar.
  private static let strayAllowance = 20

  /// Stories in the `popular` order, and then comments, newest first.
  package func page(_ places: Range<Int>, of request: ParsedSearch) throws -> MatchPage {
    try refreshCache()
    let query = request.query
    var page = MatchPage(places: places)
    if request.corpora.contains(.stories) { try addPopularStories(matching: query, to: &page) }
    guard request.corpora.contains(.comments), !page.isFull else { return page }
    guard page.skipped == places.lowerBound else {
      try page.fill(from: scan(query, in: .commentsById))
      return page
    }
    let newest = CommentSearch(
      clauses: query.distinctClauses, visibility: visibility(for: query), cache: cache)
    page.ids += try newest.first(limit: places.upperBound - page.reach).ids
    return page
  }

  /// Strictly by time, latest first. The index is in the order of ids, and times run backwards now and then, which
  /// would lose items for a client that pages by time.
  package func pageByTime(_ places: Range<Int>, of request: ParsedSearch) throws -> MatchPage {
    try refreshCache()
    var page = MatchPage(places: places)
    var spanned: [Int] = []
    var place = 0
    for (quarter, count) in try countsByQuarter(ofLatest: places.upperBound, of: request).sorted(by: >) {
      guard place < places.upperBound else { break }
      place += count
      if place <= places.lowerBound { page.skipped = place } else { spanned.append(quarter) }
    }
    guard let latest = spanned.first, let earliest = spanned.last else { return page }
    let query = request.query.within(quarters: earliest...latest)
    let ids = try request.corpora.flatMap { try scan(query, in: $0.newestFirst).run(limit: .max).ids }
    for (_, id) in try ids.map({ (try reader.time(of: $0) ?? 0, $0) }).sorted(by: >) { page.add(id) }
    return page
  }

  private func addPopularStories(matching query: Query, to page: inout MatchPage) throws {
    let hasWords = !query.soughtPhrases.isEmpty
    var inTitles = try scan(query, in: .storiesByPoints, titlesOnly: hasWords)
    try page.fill(from: inTitles)
    guard hasWords, !page.isFull else { return }
    inTitles.narrow(to: MatchExpression(.hasText))
    let listed = IdSet(try inTitles.run(limit: .max).ids)
    var inTexts = try scan(query, in: .storiesByPoints)
    inTexts.narrow(to: MatchExpression(.hasText))
    inTexts.isPassedOver = listed.contains
    try page.fill(from: inTexts)
  }

  /// How many matches each quarter of an hour has. The counts are whole as far back as the latest `wanted` reach.
  private func countsByQuarter(ofLatest wanted: Int, of request: ParsedSearch) throws -> [Int: Int] {
    var counts: [Int: Int] = [:]
    /// Returns the last id, if the limit was reached.
    func count(_ scan: Scan, limit: Int) throws -> Int? {
      var left = limit
      var lastId = 0
      try scan.walk { rowid in
        lastId = -rowid
        counts[(try cache.facts.facts(of: lastId)?.times?.lowerBound ?? 0) / ItemFacts.quarter, default: 0] +=
          1
        left -= 1
        return left > 0
      }
      return left == 0 ? lastId : nil
    }
    // The highest ids set a bar, and lower ones count only if they are as late as that.
    let stops = try request.corpora.map {
      try count(scan(request.query, in: $0.newestFirst), limit: wanted + Self.strayAllowance)
    }
    var missing = wanted
    let bar = counts.sorted(by: >).first { _, count in
      missing -= count
      return missing <= 0
    }
    let late = request.query.within(
      quarters: (bar?.key ?? 0)...(Item.validTimes.upperBound / ItemFacts.quarter))
    for case (let corpus, let stop?) in zip(request.corpora, stops) {
      var rest = try scan(late, in: corpus.newestFirst)
      rest.resume(after: stop)
      _ = try count(rest, limit: .max)
    }
    return counts
  }
}

extension Query {
  /// An item without a time is in quarter 0.
  fileprivate func within(quarters: ClosedRange<Int>) -> Query {
    let end = (quarters.upperBound + 1) * ItemFacts.quarter
    let term =
      quarters.lowerBound > 0
      ? Term(.time((quarters.lowerBound * ItemFacts.quarter)...(end - 1)))
      : Term(.time(end...max(end, Item.validTimes.upperBound)), isNegated: true)
    return Query(clauses: clauses + [Clause([term])])
  }
}
