import Basics
import HackerNews
import JSON
import SearchText

/// A search as the user fills it in.
package struct SearchRequest: ServiceRequest {
  package enum Stage: Sendable {
    case finished
    /// The last word may go on, and a malformed filter is passed over.
    case unfinished
    /// Unfinished, and the answer has to keep up with keystrokes.
    case typing
  }

  package static let fields: [Field<Self>] = [
    Field(\.text, .query.forTools("All words must match, whole. Also: " + QueryGuide.summary)),
    Field(\.scope, .scope),
    Field(\.order, .searchOrder), Field(\.isLoose, .loose), Field(\.isExact, .exact),
    Field(\.minPoints, .matchPoints),
    Field(\.period.since, .since), Field(\.period.until, .until), Field(\.isUnfinished, .prefix),
    Field(.count),
    Field(limit: \.limit), Field(\.offset, .offset), Field(.removed), Field(.full), Field(.noMute),
  ]

  package var text = ""
  package var stage = Stage.finished
  /// Clauses that hold whatever the text is.
  package var standing = Query()
  /// Without a choice, the query decides.
  package var scope: SearchScope?
  package var order: SearchOrder?
  package var isLoose = false
  /// Whether to do without the help that people get where hits are few.
  package var isExact = false
  package var minPoints = 0
  package var period = Period()
  package var offset = 0
  package var limit = 30

  package init() {}
  package init(text: String) { self.text = text }

  package static func check(_ arguments: Arguments) throws {
    try arguments.forbid([Signature](.searchOrder, .count, .exact), with: .loose)
  }

  package var isBlank: Bool {
    text.trimmed.isEmpty && minPoints == 0 && period.since == nil && period.until == nil
  }

  private var isUnfinished: Bool {
    get { stage != .finished }
    set { stage = newValue ? .unfinished : .finished }
  }

  /// Dates are read in `calendar`.
  package func parsed(in calendar: LocalCalendar) throws -> ParsedSearch {
    var query = standing
    query.clauses += try Query(parsing: text, calendar: calendar, isUnfinished: isUnfinished).clauses
    if minPoints > 0 { query.require(.points(minPoints...Int.max)) }
    if let days = try period.days(in: calendar) { query.require(.time(calendar.times(of: days))) }
    var search = ParsedSearch(query, scope: scope, order: order)
    search.matching = isLoose ? .loose : .exact
    search.leadingIds = query.linkedItem.map { [$0] } ?? []
    search.offset = offset
    search.limit = limit
    search.isTyping = stage == .typing
    // Later pages must go on where an exact first page would end.
    search.allowsApproximation = stage == .typing && offset == 0
    return search
  }
}

extension Query {
  /// The item that a query of one link leads to.
  fileprivate var linkedItem: Int? { clauses.count == 1 ? Item.linkedId(in: source) : nil }
}

extension Parameter<Bool> {
  package static let loose = flag(
    "loose", "Rank by fit: in any form or spelling, and by meaning if that is on"
  ).forTools(
    "For what is half remembered. If the user has enabled meaning, a description in other words works too")
  package static let exact = flag("exact", "Show no loose hits, and correct no spelling")
    .forTools("Add no loose hits, and correct no spelling")
  package static let prefix = flag("prefix", "Take the last word as unfinished")
  package static let count = flag("count", "Print only the number of matches").forTools(
    "Give only the number of matches")
}

extension Parameter<SearchOrder> {
  package static let searchOrder = choice("sort", "The order (default: popular for stories, else recent)")
}

extension Parameter<Int> {
  package static let matchPoints = minPoints.explained(
    "Only stories with N points or more, or their comments")
}

extension Page<Hit> {
  /// The answer to one keystroke.
  package func json(query: String, calendar: LocalCalendar, isPlain: Bool = false) -> JSONObject {
    [
      "query": query, "exact": !notices.contains(.approximateHits),
      "muted": mutedCount > 0 ? mutedCount : nil,
      "hits": rows.map { $0.json(calendar: calendar, isPlain: isPlain) },
    ]
  }

  /// What a keystroke gets in place of an answer.
  package static func json(query: String, error: String) -> JSONObject {
    ["query": query, "exact": true, "hits": [Int](), "error": error]
  }
}
