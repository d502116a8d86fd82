import Basics
import Embedding
import SearchText

extension Searcher {
  /// The first hits of a loose search. Stories go by their fit, and take turns with comments.
  func looseMatches(_ request: ParsedSearch, limit: Int) throws -> SearchResult {
    var exact = request
    exact.matching = .exact
    exact.order = ParsedSearch(request.query, scope: request.scope).order
    guard request.query.clauses.contains(where: \.isBare) else { return try unfiltered(exact, limit: limit) }
    var result = SearchResult()
    var stories: [Int] = []
    var others: [Int] = []
    if request.corpora.contains(.stories) {
      func rank(with source: ModelSource?) throws {
        let meaning = try MeaningSearch(request.query, source: source, cache: cache)
        var search = try LooseStories(request.query, visibility: visibility(for: request.query), cache: cache)
        stories = Array(
          try search.ranked(limit: limit, matching: request.matching, meaning: meaning).prefix(limit))
        result.loosePhrases = search.phrases
      }
      do {
        try rank(with: modelSource)
      } catch let trouble as MeaningSearch.Unavailable {
        result.meaningTrouble = trouble.reason
        try rank(with: nil)
      }
    }
    if request.scope != .stories {
      var widened = exact
      widened.scope = request.scope == .all ? .comments : request.scope
      widened.query = try widen(request.query)
      let found = try unfiltered(widened, limit: limit)
      others = found.ids
      result.isExact = found.isExact
      result.loosePhrases += widened.query.soughtPhrases
    }
    let turns = (0..<max(stories.count, others.count)).flatMap { [stories[safe: $0], others[safe: $0]] }
    result.ids = Array(turns.compactMap(\.self).prefix(limit))
    result.looseIds = try Set(result.ids).subtracting(exactMatches(among: result.ids, of: exact))
    return result
  }

  /// The query with each bare word's other forms and corrections beside it. All words must still match.
  private func widen(_ query: Query) throws -> Query {
    let lexicon = try cache.lexicon(.comments)
    let isFiltered = !query.clauses.allSatisfy(\.isBare)
    return Query(
      clauses: try query.clauses.map { clause in
        guard clause.isBare else { return clause }
        let words = clause.terms.compactMap(\.soughtPhrase).filter { $0.words.count == 1 && !$0.isDotted }
        let readings = try words.flatMap(\.looseWords).flatMap { word in
          // An unfinished word that some comments go on with is wide enough.
          let readings = try lexicon.readings(of: word, isFiltered: isFiltered)
          return word.isPrefix ? readings.filter { $0.kind == .correction } : readings
        }
        return Query.Clause(clause.terms + readings.flatMap(\.phrases).map { Query.Term(.text($0)) })
      })
  }

  private func exactMatches(among ids: [Int], of request: ParsedSearch) throws -> [Int] {
    guard request.scope != .articles else { return try unfiltered(request, limit: .max).ids }
    let matcher = try Matcher(request.query.clauses.filter(\.isBare), cache: cache)
    return try ids.filter { try cache.hit($0).map(matcher.matches) == true }
  }
}
