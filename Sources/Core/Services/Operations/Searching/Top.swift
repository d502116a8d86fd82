import Basics
import HackerNews
import JSON
import SearchText

package struct TopRequest: ServiceRequest {
  package enum Subject: String, CaseIterable, Sendable {
    case sites, authors, links
  }

  package enum Order: String, CaseIterable, Sendable {
    case count, points
  }

  package static let fields: [Field<Self>] = [
    Field(\.subject, .choice("list", "What to count").asWord("'sites', 'authors' or 'links'").required),
    Field(\.matches.text, .query.forTools("As for search; without one, everything counts")),
    Field(\.matches.scope, .countedScope), Field(\.order, .choice("sort", "The order (default: count)")),
    Field(\.matches.minPoints, .matchPoints), Field(\.matches.period.since, .since),
    Field(\.matches.period.until, .until),
    Field(limit: \.limit), Field(.noMute),
  ]

  package var subject = Subject.sites
  /// What is counted. Its order and its limit do not apply.
  package var matches = SearchRequest()
  package var order = Order.count
  package var limit = 30

  package init() {}
}

/// A site, an author or a page, with the matches that have it.
package struct TopRow: Equatable, Sendable {
  package internal(set) var name: String
  package internal(set) var count = 0
  /// The sum of the matches' own points. Comments have none.
  package internal(set) var points = 0
}

extension Services {
  /// `scope` is what was counted.
  package func top(_ request: TopRequest) throws(ServiceError) -> (page: Page<TopRow>, scope: SearchScope) {
    let calendar = calendar
    let search = try typingErrors { try request.matches.parsed(in: calendar) }
    guard request.order == .count || search.scope != .comments else {
      throw .invalidRequest("comments have no points to sort by")
    }
    return try withSearcher { searcher in
      var tally = TopTally(subject: request.subject, reader: searcher.reader)
      var readCount = 0
      let mutedCount = try searcher.forEachItem(matching: search) { item in
        try tally.add(item)
        readCount += 1
        if readCount.isMultiple(of: 50000) {
          options.onProgress(WorkProgress("Counting", done: readCount, of: nil, unit: "matches"))
        }
      }
      let rows = tally.first(request.limit.andOneMore, by: request.order)
      let doubts = try searcher.reader.searchNotices(for: search, calendar: calendar)
      var page = Page(
        rows: rows, mutedCount: mutedCount,
        notices: try searcher.reader.notices(about: search) + (rows.isEmpty ? [.noMatches] : []) + doubts)
      page.cut(at: request.limit)
      return (page, search.scope)
    }
  }
}

extension TopRow {
  package var json: JSONObject { ["name": name, "count": count, "points": points] }
}
