import Archive
import Basics
import Embedding
import SearchText

extension Searcher {
  /// The first hits of a loose search. Stories and comments each go by their fit, and take turns.
  func looseMatches(_ request: ParsedSearch, limit: Int) throws -> SearchResult {
    var exact = request
    exact.matching = .exact
    exact.order = ParsedSearch(request.query, scope: request.scope).order
    let hasPhrase = request.scope == .comments && !request.query.soughtPhrases.isEmpty
    guard hasPhrase || request.query.clauses.contains(where: \.isBare) else {
      return try exactMatches(exact, limit: limit)
    }
    var result = SearchResult()
    var lists = try request.corpora.map { corpus in
      let rank = corpus == .stories ? rankStories : rankComments
      do {
        return try rank(request, limit, modelSource, &result)
      } catch let trouble as MeaningSearch.Unavailable {
        result.meaningTrouble = trouble.reason
        return try rank(request, limit, nil, &result)
      }
    }
    if request.scope == .articles {
      var widened = exact
      widened.query = try widen(request.query, by: cache.lexicon(.comments))
      lists = [try exactMatches(widened, limit: limit).ids]
      result.loosePhrases = widened.query.soughtPhrases
    }
    let turns = (0..<(lists.map(\.count).max() ?? 0)).flatMap { turn in lists.compactMap { $0[safe: turn] } }
    result.ids = Array(turns.prefix(limit))
    result.looseIds = try Set(result.ids).subtracting(exactMatches(among: result.ids, of: exact))
    return result
  }

  private func rankStories(
    for request: ParsedSearch, limit: Int, source: ModelSource?, noting result: inout SearchResult
  ) throws -> [Int] {
    let meaning = try MeaningSearch(request.query, source: source, cache: cache)
    var search = try LooseStories(request.query, visibility: visibility(for: request.query), cache: cache)
    let ids = try search.ranked(limit: limit, matching: request.matching, meaning: meaning)
    result.loosePhrases += search.phrases
    result.discussedWords = try search.discussedWords()
    return ids
  }

  private func rankComments(
    for request: ParsedSearch, limit: Int, source: ModelSource?, noting result: inout SearchResult
  ) throws -> [Int] {
    let isQuestion = request.matching == .answers
    // The model takes longer over comments than anyone waits for a keystroke, or for hits that nobody asked for.
    let mayWait = !request.isTyping && request.matching != .close
    let meaning = try mayWait ? MeaningSearch(request.query, source: source, cache: cache) : nil
    var search = try RankedComments(request.query, visibility: visibility(for: request.query), cache: cache)
    var rated = try search.rated(forAnswers: isQuestion)
    rated = try meaning?.reranked(rated) ?? rated
    result.loosePhrases += search.query.phrases
    if isQuestion { result.unknownWords = search.unknownWords }
    guard request.matching == .loose else {
      return (isQuestion ? rated.answers : rated.close).map(\.comment.id)
    }
    let ids = rated.map(\.comment.id)
    return ids + (try search.others(than: ids, limit: limit - ids.count))
  }

  /// The query with each bare word's other forms and corrections beside it. All words must still match.
  private func widen(_ query: Query, by lexicon: Lexicon) throws -> Query {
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
    guard request.scope != .articles else { return try exactMatches(request, limit: .max).ids }
    let matcher = try Matcher(request.query.clauses.filter(\.isBare), cache: cache)
    return try ids.filter { try cache.hit($0).map(matcher.matches) == true }
  }
}
