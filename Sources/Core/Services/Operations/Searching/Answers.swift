import Basics
import HackerNews
import SearchText

package struct AnswersRequest: ServiceRequest {
  package static let question = Parameter.query.asWords("a question").required.forTools(
    "A question in plain words. Filters, \"phrases\" and -exclusions are as for search")

  package static let fields: [Field<Self>] = [
    Field(\.search.text, question),
    Field(\.search.minPoints, .minPoints.explained("Only on stories with N points or more")),
    Field(\.search.period.since, .since), Field(\.search.period.until, .until), Field(limit: \.search.limit),
    Field(\.search.offset, .offset), Field(.noMute),
  ]

  package var search = SearchRequest()

  package init() { search.limit = 20 }
  package init(_ search: SearchRequest) { self.search = search }

  package func parsed(in calendar: LocalCalendar) throws -> ParsedSearch {
    var parsed = try search.parsed(in: calendar)
    guard parsed.query.soughtPhrases.flatMap(\.words).contains(where: { !StopWords.contains($0) }) else {
      throw ServiceError.invalidRequest("the question has no word that says what it is about")
    }
    parsed.scope = .comments
    parsed.matching = .answers
    return parsed
  }
}

extension Services {
  /// The comments that are likeliest to help, best first.
  package func answers(_ request: AnswersRequest) throws(ServiceError) -> SearchResults {
    let calendar = calendar
    var results = try search(typingErrors { try request.parsed(in: calendar) })
    if results.page.rows.isEmpty, request.search.offset == 0 {
      results.page.notices.insert(.noAnswers, at: 0)
    }
    return results
  }
}
