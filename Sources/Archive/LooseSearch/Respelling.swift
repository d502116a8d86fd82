import Basics
import SearchText

/// What a search that found nothing can show instead.
package struct NearMiss: Sendable {
  /// Nil if the query was respelled instead.
  package let droppedWord: String?
  package let request: SearchRequest
  package let result: SearchResult
}

extension Searcher {
  /// The first of these that finds something: the query respelled, then the query less one word.
  package func nearMiss(for request: SearchRequest) throws -> NearMiss? {
    let vocabularies = (request.corpora.isEmpty ? Corpus.allCases : request.corpora).map {
      Vocabulary(corpus: $0, connection: reader.connection)
    }
    let clauses = request.query.clauses
    let worded = clauses.indices.filter { clauses[$0].terms.contains { $0.soughtPhrase != nil } }

    let respellings = try worded.compactMap { position in
      try respelled(clauses[position], using: vocabularies).map { (position: position, clause: $0) }
    }
    // One slip is likelier than several.
    var attempts = (respellings.map { [$0] } + (respellings.count > 1 ? [respellings] : [])).map { changes in
      var changed = clauses
      for (position, clause) in changes { changed[position] = clause }
      return (droppedWord: String?.none, clauses: changed)
    }
    if worded.count > 1 {
      // Unknown words go first. After them the commonest, whose loss changes the meaning least.
      let counts = try worded.map { position in
        let words = clauses[position].terms.compactMap(\.soughtPhrase).flatMap(\.words)
        let count =
          try words.map { word in try vocabularies.reduce(0) { try $0 + $1.count(of: word) } }.min() ?? 0
        return (count == 0 ? Int.max : count, position)
      }
      attempts += counts.sorted(by: >).prefix(8).map { _, position in
        (clauses[position].source, Array(clauses[..<position] + clauses[(position + 1)...]))
      }
    }
    for (droppedWord, clauses) in attempts {
      var attempt = request
      attempt.query.clauses = clauses
      let result = try search(attempt)
      if !result.ids.isEmpty { return NearMiss(droppedWord: droppedWord, request: attempt, result: result) }
    }
    return nil
  }

  private func respelled(_ clause: Query.Clause, using vocabularies: [Vocabulary]) throws -> Query.Clause? {
    guard let typed = clause.onlyTerm?.soughtPhrase else { return nil }
    let words = try typed.words.map { word in
      try vocabularies.compactMap { try $0.correction(of: word) }.first ?? word
    }
    guard words != typed.words else { return nil }
    let source = words.count == 1 ? words[0] : "\"\(words.joined(separator: " "))\""
    return Query.Clause([Query.Term(.text(Phrase(words: words, isPrefix: typed.isPrefix)))], source: source)
  }
}
