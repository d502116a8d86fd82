import Search
import SearchText

/// The hits that a list has shown, which its next page leaves out. An offset would skip some whenever an earlier
/// hit stops matching, as an unread one does by being read.
package struct ShownHits: Sendable {
  package var ids: Set<Int> = []
  /// How many muted hits the list has told of.
  package var mutedCount = 0

  package init() {}

  package var isEmpty: Bool { ids.isEmpty }

  package mutating func add(ids: [Int], mutedCount: Int) {
    self.ids.formUnion(ids)
    self.mutedCount += mutedCount
  }
}

extension Services {
  /// The first hits that have not been shown.
  package func search(_ request: ParsedSearch, after shown: ShownHits) throws(ServiceError) -> SearchResults {
    try withSearcher { try results(try $0.search(request, after: shown), of: request, in: $0.reader) }
  }
}

extension Searcher {
  func search(_ request: ParsedSearch, after shown: ShownHits) throws -> SearchResult {
    var longer = request
    longer.limit = min(request.limit, .max - shown.ids.count) + shown.ids.count
    longer.allowsApproximation = false
    var result = try searchLookingAhead(longer)
    let fresh = result.ids.filter { !shown.ids.contains($0) }
    if fresh.count > request.limit { result.isKnownToBeAll = false }
    result.ids = Array(fresh.prefix(request.limit))
    // Only their number is told.
    result.mutedIds = Set(result.mutedIds.dropFirst(shown.mutedCount))
    return result
  }
}
