import Archive
import SearchText

extension Searcher {
  /// A word that this many items have is no slip of the finger.
  private static let realWordItems = 3

  /// The request with its slips corrected, and its hits; nil if no correction finds anything.
  package func respelled(_ request: ParsedSearch) throws -> (request: ParsedSearch, result: SearchResult)? {
    try refreshCache()
    let clauses = request.query.clauses
    let corrections = try clauses.indices.compactMap { position in
      try respelled(clauses[position], in: request).map { (position: position, clause: $0) }
    }
    // One slip is likelier than several.
    for changes in corrections.map({ [$0] }) + (corrections.count > 1 ? [corrections] : []) {
      var attempt = request
      for (position, clause) in changes { attempt.query.clauses[position] = clause }
      let result = try search(attempt)
      if !result.ids.isEmpty { return (attempt, result) }
    }
    return nil
  }

  private func respelled(_ clause: Query.Clause, in request: ParsedSearch) throws -> Query.Clause? {
    guard let typed = clause.onlyTerm?.soughtPhrase else { return nil }
    let words = try typed.words.enumerated().map { position, word in
      let isPrefix = typed.isPrefix && position == typed.words.count - 1
      return try correction(of: Phrase(words: [word], isPrefix: isPrefix), in: request) ?? word
    }
    guard words != typed.words else { return nil }
    let source = words.count == 1 ? words[0] : "\"\(words.joined(separator: " "))\""
    let term = Query.Term(.text(Phrase(words: words, isPrefix: typed.isPrefix)))
    return Query.Clause([term], source: source, isBare: clause.isBare)
  }

  private func correction(of word: Phrase, in request: ParsedSearch) throws -> String? {
    let searched = request.corpora.isEmpty ? Corpus.allCases : request.corpora
    let vocabularies = searched.map { Vocabulary(corpus: $0, connection: reader.connection) }
    guard let correction = try vocabularies.compactMap({ try $0.correction(of: word.words[0]) }).first else {
      return nil
    }
    // With a filter, that is the likelier reason for an empty list, however rare the word is.
    let isFiltered = request.query.clauses.contains { $0.onlyTerm?.soughtPhrase == nil }
    let enough = isFiltered ? 1 : Self.realWordItems
    let alone = Query(clauses: [Query.Clause([Query.Term(.text(word))])])
    if try searched.contains(where: { try scan(alone, in: $0.newestFirst).mayMatch(moreThan: enough - 1) }) {
      return nil
    }
    // Comments have every slip too, but far less often than the right word.
    let comments = Vocabulary(corpus: .comments, connection: reader.connection)
    let own = try comments.count(of: word.words[0])
    return try own >= enough && own * 20 > comments.count(of: correction) ? nil : correction
  }
}
