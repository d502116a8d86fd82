import Archive
import HackerNews
import JSON
import Platform
import Search
import SearchText

/// An item that a search has found.
package struct Hit: Sendable {
  package enum Match: String, Sendable {
    case exact, loose
  }

  package let entry: Entry
  /// A comment's story.
  package let story: Item?
  /// The part of the item, or of its article, that shows why it matched.
  package let snippet: String
  /// Set only among the hits of a search that may have loose ones.
  package var match: Match?
  /// Whether it is a loose hit that was not asked for. Those follow the exact ones, and are set apart.
  package var isUnasked = false
  /// The live comments below a comment.
  package var replies: Int?
  /// The words of the query that a story does not have itself, but that its comments are about.
  package var discussedWords: [String] = []
}

/// Hits that are comments on one story.
package struct ThreadOfHits: Sendable {
  package let story: Item?
  package let hits: [Hit]
}

extension [Hit] {
  /// The threads are in the order of their first hits. A story is a thread of its own.
  package var byThread: [ThreadOfHits] {
    let key = { (hit: Hit) in hit.entry.item.story ?? -hit.entry.item.id }
    let groups = Dictionary(grouping: self, by: key)
    return map(key).uniqued.compactMap { groups[$0] }.map { ThreadOfHits(story: $0[0].story, hits: $0) }
  }
}

/// The hits of one request.
package struct SearchResults: Sendable {
  /// After a respelling, this is not the request that was made.
  package let request: ParsedSearch
  package var page: Page<Hit>
  /// Among the hits of all pages; 0 if there are none.
  package let highestId: Int
  /// Finds the words that made them hits.
  package let highlighter: Highlighter
}

extension Services {
  static let hitsPerPage = 1000

  package func search(_ request: ParsedSearch) throws(ServiceError) -> SearchResults {
    return try withSearcher { try results(try $0.searchLookingAhead(request), of: request, in: $0.reader) }
  }

  /// How many matches would be listed. The page counts those that mutes hide.
  package func count(_ request: ParsedSearch) throws(ServiceError) -> Page<Int> {
    guard request.matching == .exact else { throw .invalidRequest("loose hits cannot be counted") }
    let calendar = calendar
    let counts = try typingErrors {
      try withSearcher { try $0.parts(forCounting: request) }.map(onThreads: 2) { part in
        try withSearcher { try $0.count(request, in: part) }
      }
    }
    let shown = counts.reduce(0) { $0 + $1.shown }
    let muted = counts.reduce(0) { $0 + $1.muted }
    return try withSearcher { searcher in
      let doubts = try searcher.reader.searchNotices(for: request, calendar: calendar)
      return Page(
        rows: [shown], mutedCount: muted, notices: try searcher.reader.notices(about: request) + doubts)
    }
  }

  func results(_ result: SearchResult, of request: ParsedSearch, closing: [Notice], in reader: ArchiveReader)
    throws -> SearchResults
  {
    let hasLooseHits = request.matching != .exact || !result.looseIds.isEmpty || !result.strongerIds.isEmpty
    let style = HitStyle(
      scope: request.scope,
      highlighter: Highlighter(phrases: request.markedPhrases + result.loosePhrases),
      looseIds: hasLooseHits && request.matching != .answers
        ? result.looseIds.union(result.strongerIds) : nil,
      unaskedIds: request.matching == .exact ? result.looseIds : [], discussedWords: result.discussedWords)
    var page = try page(of: result.ids[...], style: style, closing: closing, in: reader)
    page.mutedCount = result.mutedIds.count
    return SearchResults(
      request: request, page: page, highestId: result.ids.max() ?? 0, highlighter: style.highlighter)
  }

  func results(
    _ result: SearchResult, of request: ParsedSearch, leading: [Notice] = [], in reader: ArchiveReader
  ) throws -> SearchResults {
    var closing: [Notice] = result.isExact ? [] : [.approximateHits]
    var leading = leading
    if !result.unknownWords.isEmpty { leading.append(.noCommentHas(words: result.unknownWords)) }
    if let reason = result.meaningTrouble { closing.append(.meaningUnavailable(reason: reason)) }
    if let count = result.rankedComments { closing.append(.onlyNewestRanked(count: count)) }
    if result.ids.count == request.limit, !result.isKnownToBeAll,
      request.matching != .exact || result.looseIds.isEmpty
    {
      closing.append(.mayHaveMore(nextOffset: request.offset + request.limit))
    }
    if request.matching == .exact, result.looseIds.count == Self.looseHitLimit {
      closing.append(.moreLooseHits)
    }
    var results = try results(result, of: request, closing: closing, in: reader)
    let doubts =
      request.offset == 0 ? try typingDoubts.notices(for: request, calendar: calendar, in: reader) : []
    results.page.notices.insert(contentsOf: try reader.notices(about: request) + leading + doubts, at: 0)
    return results
  }

  private func page(of ids: ArraySlice<Int>, style: HitStyle, closing: [Notice], in reader: ArchiveReader)
    throws -> Page<Hit>
  {
    let hits = try reader.snapshot {
      try reader.entries(ids.prefix(Self.hitsPerPage)).map { entry in
        var hit = try reader.hit(for: entry, in: style.scope, style.highlighter)
        hit.match = style.looseIds.map { $0.contains(entry.item.id) ? .loose : .exact }
        hit.isUnasked = style.unaskedIds.contains(entry.item.id)
        hit.discussedWords = style.discussedWords[entry.item.id] ?? []
        return hit
      }
    }
    let rest = ids.dropFirst(Self.hitsPerPage)
    guard !rest.isEmpty else { return Page(rows: hits, notices: closing) }
    return Page(rows: hits) { () throws(ServiceError) in
      try withoutMutes.read { try page(of: rest, style: style, closing: closing, in: $0) }
    }
  }
}

extension ParsedSearch {
  /// A loose search reports the bare words that it went by, which leaves out stop words.
  fileprivate var markedPhrases: [Phrase] {
    matching == .exact ? query.soughtPhrases : query.clauses.filter { !$0.isBare }.flatMap(\.soughtPhrases)
  }
}

/// How the ids of one answer become hits.
private struct HitStyle: Sendable {
  let scope: SearchScope
  let highlighter: Highlighter
  let looseIds: Set<Int>?
  let unaskedIds: Set<Int>
  let discussedWords: [Int: [String]]
}

extension Searcher {
  /// Looks for one hit more than the limit, so that a list which just fits is not said to go on.
  func searchLookingAhead(_ request: ParsedSearch) throws -> SearchResult {
    guard request.limit < .max, !request.isTyping else { return try search(request) }
    var longer = request
    longer.limit += 1
    var result = try search(longer)
    result.isKnownToBeAll = result.ids.count <= request.limit
    result.ids = Array(result.ids.prefix(request.limit))
    return result
  }
}

extension ArchiveReader {
  /// What there is to say about the query itself, whatever it finds.
  func notices(about request: ParsedSearch) throws -> [Notice] {
    var notices = SyntaxHint.all(in: request.query.source).map(Notice.foreignSyntax)
    if request.scope == .stories, request.query.impliesComments {
      notices.append(.needsOtherScope(.comments))
    }
    if request.scope == .comments, request.query.asks({ if case .title = $0 { true } else { false } }) {
      notices.append(.needsOtherScope(.stories))
    }
    if try !hasTerms(request.query.termsNeeded) { notices.append(.indexIsOutdated) }
    if request.matching == .loose, request.scope == .stories, try !hasAllTopics {
      notices.append(.topicsAreMissing)
    }
    return notices
  }

  func hit(for entry: Entry, in scope: SearchScope, _ highlighter: Highlighter) throws -> Hit {
    let articleText = scope == .articles ? try article(entry.item.id)?.asComment : nil
    return Hit(
      entry: entry, story: try story(of: entry.item),
      snippet: highlighter.snippet(of: articleText ?? entry.item),
      replies: entry.item.isComment ? try replyCount(of: entry.item) : nil)
  }
}

extension Hit: JSONRow {
  package func json(calendar: LocalCalendar) -> JSONObject {
    var object = entry.json(calendar: calendar)
    object.add("snippet", snippet)
    object.add("story_title", story?.title)
    object.add("replies", replies)
    object.add("match", match?.rawValue)
    object.add("discussed", discussedWords.isEmpty ? nil : discussedWords)
    return object
  }
}

extension Page<Hit> {
  /// For a page that has all its rows.
  package var byThread: Page<ThreadOfHits> {
    Page<ThreadOfHits>(rows: rows.byThread, mutedCount: mutedCount, notices: notices)
  }
}
