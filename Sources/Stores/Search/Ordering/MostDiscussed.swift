import Archive
import SearchText

/// Finds matching stories by their number of comments, and among equals newest first.
///
/// No index has that order. But the index knows steps of the number, so the bands between them are taken from the top.
struct MostDiscussed {
  private static let bands = zip([.min] + Facet.commentSteps, Facet.commentSteps.map { $0 - 1 } + [.max])
    .map { $0...$1 }.reversed()

  let clauses: [Query.Clause]
  let visibility: Visibility
  let cache: SearchCache

  func first(limit: Int) throws -> [Int] {
    var ids: [Int] = []
    for band in Self.bands where ids.count < limit { ids += try first(in: band, limit: limit - ids.count) }
    return ids
  }

  private func first(in band: ClosedRange<Int>, limit: Int) throws -> [Int] {
    let ceiling = clauses.reduce(band.upperBound) { ceiling, clause in
      guard let term = clause.onlyTerm, !term.isNegated, case .comments(let range) = term.condition else {
        return ceiling
      }
      return min(ceiling, range.upperBound)
    }
    let inBand = Query.Clause([Query.Term(.comments(band))])
    var found: [(comments: Int, id: Int)] = []
    var unbeatable = 0
    try Scan(clauses + [inBand], in: .storiesById, visibility: visibility, cache: cache).walk { rowid in
      guard let facts = try cache.facts.facts(of: SearchIndex.id(ofRowid: rowid)) else { return true }
      found.append((facts.comments, facts.id))
      if facts.comments == ceiling { unbeatable += 1 }
      return unbeatable < limit
    }
    return found.first(limit, by: >).map(\.id)
  }
}
