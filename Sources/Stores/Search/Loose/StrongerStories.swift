import Archive
import Basics
import HackerNews
import SearchText

extension Searcher {
  private static let strongerLimit = 5
  /// A much stronger story has this many times the points of the best exact hit, and so many more.
  private static let muchStronger = (factor: 2, margin: 20)

  /// The stories whose titles have the words in the singular or the plural, and that have far more points than any exact hit.
  /// If no title matches exactly, they need not have the stop words.
  package func strongerStories(than request: ParsedSearch) throws -> (ids: [Int], phrases: [Phrase]) {
    try refreshCache()
    guard let best = try exactMatches(request, limit: 1).ids.first.flatMap(cache.hit) else { return ([], []) }
    let hasTitleHit = try Matcher(request.query.clauses, titlesOnly: true, cache: cache).matches(best)
    let lexicon = try cache.lexicon(.stories)
    var phrases: [Phrase] = []
    let clauses = try request.query.clauses.compactMap { clause -> Query.Clause? in
      guard clause.isBare, let phrase = clause.onlyTerm?.soughtPhrase, phrase.words.count == 1,
        !phrase.isDotted
      else { return clause }
      guard !StopWords.contains(phrase.words[0]) else { return hasTitleHit ? clause : nil }
      let forms = try lexicon.forms(of: phrase.words[0]).phrases.filter {
        Plurals.areAPair($0.words[0], phrase.words[0])
      }
      phrases += forms
      return Query.Clause(([phrase] + forms).map { Query.Term(.title($0)) })
    }
    var widened = Query(clauses: clauses)
    guard !widened.soughtPhrases.isEmpty else { return ([], []) }
    let least =
      best.item.points.clamped(to: SearchIndex.scores) * Self.muchStronger.factor + Self.muchStronger.margin
    widened.require(.points(least...Int.max))
    return (
      try scan(widened, in: .storiesByPoints, titlesOnly: true).run(limit: Self.strongerLimit).ids, phrases
    )
  }
}
