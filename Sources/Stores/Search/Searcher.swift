import Archive
import Basics
import Embedding
import HackerNews
import Platform
import SearchText

/// Answers queries. Keep one for a session: it remembers what the next keystroke can use.
package final class Searcher {
  /// SQLite maps only a file's first 2 GB, and for each page that is not in the cache the kernel then reads dozens.
  private static let largestMappedFile = 8 << 30

  package let reader: ArchiveReader
  private(set) var cache: SearchCache
  let modelSource: ModelSource?
  private let mapping: String
  /// Those of the two files that the cache holds for.
  private var dataVersions: [Int?] = []

  package init(_ reader: ArchiveReader, modelSource: ModelSource? = nil, mapsFile: Bool = true) throws {
    self.modelSource = modelSource
    self.reader = reader
    cache = SearchCache(reader.connection, states: .unbuilt)
    // Mapping the file spares a system call for each page of the index, and is no heap.
    let isWorthMapping = mapsFile && Files.size(of: reader.connection.path) ?? 0 < Self.largestMappedFile
    mapping = "PRAGMA main.mmap_size = \(isWorthMapping ? 1 << 40 : 0)"
    // Without the mapping the cache fills, and a server has one for each of its connections.
    try reader.connection.execute(script: mapping + "; PRAGMA main.cache_size = \(mapsFile ? -16384 : -8192)")
  }

  /// For work that reads much of the file once, all of which would else count as the process's memory.
  package func withoutMapping<Result>(_ body: () throws -> Result) throws -> Result {
    try reader.connection.execute(script: "PRAGMA main.mmap_size = 0")
    defer { try? reader.connection.execute(script: mapping) }
    return try body()
  }

  package func search(_ request: ParsedSearch) throws -> SearchResult {
    let readsManyItems =
      request.order == .relevance && !request.isTyping && request.corpora.contains(.comments)
    return try readsManyItems ? withoutMapping { try page(of: request) } : page(of: request)
  }

  private func page(of request: ParsedSearch) throws -> SearchResult {
    try reader.connection.snapshot {
      let wanted = min(request.limit, 1 << 40) + min(request.offset, 1 << 40)
      guard reader.mutes.isEmpty else { return try unmuted(request, wanted: wanted) }
      var result = try unfiltered(request, limit: wanted)
      result.ids = Array(result.ids.dropFirst(request.offset))
      return result
    }
  }

  func refreshCache() throws {
    let connection = reader.connection
    let current = [
      try connection.integer("PRAGMA main.data_version"), try connection.integer("PRAGMA state.data_version"),
    ]
    guard current != dataVersions || reader.revealsRemoved != cache.revealsRemoved else { return }
    cache = try cache.successor(revealsRemoved: reader.revealsRemoved)
    dataVersions = current
  }

  /// The first matches, whatever the request's offset and the user's mutes.
  func unfiltered(_ request: ParsedSearch, limit: Int) throws -> SearchResult {
    try refreshCache()
    var result =
      try request.matching == .exact
      ? exactMatches(request, limit: limit) : looseMatches(request, limit: limit)
    let leading = try leadingIds(of: request)
    if !leading.isEmpty { result.ids = Array((leading + result.ids).uniqued.prefix(limit)) }
    return result
  }

  /// Those of the request's that are archived, and not deleted.
  func leadingIds(of request: ParsedSearch) throws -> [Int] {
    try request.leadingIds.filter {
      try cache.hit($0).map { reader.revealsRemoved || !$0.item.deleted } ?? false
    }
  }

  func exactMatches(_ request: ParsedSearch, limit: Int) throws -> SearchResult {
    var result = SearchResult()
    let lists = try request.corpora.map { corpus in
      corpus == .stories
        ? try stories(request, limit: limit) : try comments(request, limit: limit, noting: &result)
    }
    let ids =
      try lists.count == 2
      ? MatchOrder(request, cache: cache).merge(lists[0], lists[1], limit: limit)
      : lists.first ?? articles(request)
    result.ids = Array(ids.prefix(limit))
    return result
  }

  /// Asks for ever more matches, until enough of them are not muted.
  private func unmuted(_ request: ParsedSearch, wanted: Int) throws -> SearchResult {
    var limit = wanted + 8
    while true {
      var result = try unfiltered(request, limit: limit)
      var shown: [Int] = []
      for id in result.ids where shown.count < wanted {
        guard let entry = try reader.entry(id) else { continue }
        if !reader.mutes.hides(entry) {
          shown.append(id)
        } else if shown.count >= request.offset {
          // What is hidden on earlier pages was counted there.
          result.mutedIds.insert(id)
        }
      }
      if shown.count == wanted || result.ids.count < limit {
        result.ids = Array(shown.dropFirst(request.offset))
        return result
      }
      limit *= 4
    }
  }

  func articles(_ request: ParsedSearch) throws -> [Int] {
    let ids = try ArticleSearch(
      query: request.query, visibility: visibility(for: request.query), cache: cache
    ).matches()
    return try MatchOrder(request, cache: cache).sorted(ids)
  }

  func visibility(for query: Query) -> Visibility {
    Visibility(showsDead: query.asks { $0 == .dead }, showsDeleted: reader.revealsRemoved)
  }

  func scan(_ query: Query, in index: SearchIndex, titlesOnly: Bool = false) throws -> Scan {
    try Scan(
      query.distinctClauses, in: index, titlesOnly: titlesOnly, visibility: visibility(for: query),
      cache: cache)
  }

  private func stories(_ request: ParsedSearch, limit: Int) throws -> [Int] {
    let query = request.query
    switch request.order {
    case .recent: return try scan(query, in: .storiesById).refine(limit: limit, key: "recent")
    case .oldest:
      var oldestFirst = try scan(query, in: .storiesById)
      oldestFirst.isReversed = true
      return try oldestFirst.refine(limit: limit, key: "oldest")
    case .comments:
      return try MostDiscussed(
        clauses: query.distinctClauses, visibility: visibility(for: query), cache: cache
      ).first(limit: limit)
    case .popular: return try popularStories(query, limit: limit)
    case .relevance:
      let relevance = Relevance(query)
      let popular = try popularStories(query, limit: max(limit, request.storyWindow))
      var window = Array(popular.prefix(request.storyWindow))
      // A remembered title may have too few points for the window, so its wording gets a look of its own.
      if window.count == request.storyWindow, relevance.wholePhrase.words.count > 1 {
        let matcher = try Matcher(query.clauses, cache: cache)
        // As an unfinished word's phrase would be slow, the last word is taken as it stands.
        var worded = Query(clauses: query.clauses.filter { $0.onlyTerm?.soughtPhrase == nil })
        worded.require(.text(Phrase(words: relevance.wholePhrase.words)))
        window += try scan(worded, in: .storiesByPoints, titlesOnly: true).run(limit: request.storyWindow / 3)
          .ids.filter { try cache.hit($0).map(matcher.matches) == true }
      }
      return try (MatchOrder(request, cache: cache).sorted(window.uniqued) + popular).uniqued
    }
  }

  /// Title and site matches by points, then matches that need the story's text.
  private func popularStories(_ query: Query, limit: Int) throws -> [Int] {
    let hasWords = !query.soughtPhrases.isEmpty
    let inTitles = try scan(query, in: .storiesByPoints, titlesOnly: hasWords).refine(
      limit: limit, key: hasWords ? "titles" : "popular")
    guard hasWords, inTitles.count < limit else { return inTitles }
    var inTexts = try scan(query, in: .storiesByPoints)
    inTexts.narrow(to: MatchExpression(.hasText))
    return Array(try (inTitles + inTexts.refine(limit: limit, key: "texts")).uniqued.prefix(limit))
  }

  private func comments(_ request: ParsedSearch, limit: Int, noting result: inout SearchResult) throws
    -> [Int]
  {
    let search = CommentSearch(
      clauses: request.query.distinctClauses, visibility: visibility(for: request.query), cache: cache,
      startsAtOldest: request.order == .oldest, isBeingTyped: request.allowsApproximation)
    let ids: [Int]
    switch request.order {
    case .recent, .oldest: (ids, result.isExact) = try search.first(limit: limit)
    case .popular, .comments:
      (ids, result.isExact) = try CommentsByStory(search, request: request).first(limit: limit)
    case .relevance:
      let window = request.commentWindow
      let newest = try search.first(limit: max(limit, window + 1))
      result.isExact = newest.isExact
      if newest.ids.count > window { result.rankedComments = window }
      let ranked = try MatchOrder(request, cache: cache).sorted(comments: newest.ids.prefix(window))
      ids = ranked + newest.ids.dropFirst(window)
    }
    return ids
  }
}
