import HackerNews
import SearchText

/// Finds stories by the words of their saved articles. Filters go by the story.
///
/// Articles are saved only on request, so they are few enough to look at every match.
struct ArticleSearch {
  let query: Query
  let visibility: Visibility
  let cache: SearchCache

  /// In no particular order.
  func matches() throws -> [Int] {
    var expression = MatchExpression(.all)
    var remaining: [Query.Clause] = []
    for clause in query.distinctClauses {
      let words = clause.terms.compactMap(\.soughtPhrase).compactMap {
        WordsCondition(phrase: $0).expression(in: cache.target(.articlesById))
      }
      if words.count == clause.terms.count {
        expression = expression.and(MatchExpression(anyOf: words))
      } else {
        remaining.append(clause)
      }
    }
    let connection = cache.connection
    let matcher = try Matcher(remaining, cache: cache)
    let needsText = remaining.contains(where: \.needsText)
    return try connection.integers(
      "SELECT -rowid FROM article_by_id WHERE article_by_id MATCH ?", expression.text
    ).filter { id in
      guard var story = try connection.stored(id)?.item, visibility.shows(story) else { return false }
      if needsText { story.text = try connection.article(id)?.asComment.text }
      return try matcher.matches(Candidate(story))
    }
  }
}
