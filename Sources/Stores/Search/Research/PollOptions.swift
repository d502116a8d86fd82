import HackerNews
import SearchText

extension Searcher {
  /// The live poll options that match, each as if it were a story with its text as the title.
  ///
  /// No index has them, but the site has only some thousands.
  package func pollOptions(matching query: Query) throws -> [Item] {
    let asksForKind = query.requirements.contains { if case .type = $0 { true } else { false } }
    guard !asksForKind else { return [] }
    var polls = ParsedSearch(Query(requiring: .type(.poll)))
    polls.limit = .max
    let ids = try search(polls).ids.flatMap { try reader.item($0)?.parts ?? [] }
    let matcher = try Matcher(query.clauses, cache: cache)
    return try ids.compactMap(reader.item).filter { option in
      var story = option
      (story.type, story.poll, story.title) = ("story", nil, option.text.map(Markup.plainLine))
      return try option.isLive && matcher.matches(Candidate(story))
    }
  }
}
