import Basics
import HackerNews
import SearchText

/// A search as the user fills it in.
package struct SearchForm: Sendable {
  package enum Progress: Sendable {
    case finished
    /// The last word may go on, and a malformed filter is passed over.
    case unfinished
    /// Unfinished, and the answer has to keep up with keystrokes.
    case typing
  }

  package var text: String
  package var progress = Progress.finished
  /// Clauses that hold whatever the text is.
  package var standing = Query()
  /// Without a choice, the query decides.
  package var scope: SearchRequest.Scope?
  package var order: SearchRequest.Order?
  package var isLoose = false
  package var minPoints = 0
  /// Epoch seconds.
  package var times: ClosedRange<Int>?
  package var offset = 0
  package var limit = 30

  package init(text: String = "") { self.text = text }

  package var hasFilters: Bool { minPoints > 0 || times != nil }

  package var isBlank: Bool { text.trimmed.isEmpty && !hasFilters }

  /// Dates are read in `calendar`.
  package func request(calendar: Calendar) throws(ServiceError) -> SearchRequest {
    if isLoose, order != nil { throw .invalidRequest("a loose search has an order of its own") }
    var query = standing
    do {
      query.clauses += try Query(parsing: text, calendar: calendar, isUnfinished: progress != .finished)
        .clauses
    } catch {
      throw .invalidRequest(error.description)
    }
    if minPoints > 0 { query.require(.points(minPoints...Int.max)) }
    if let times { query.require(.time(times)) }
    var request = SearchRequest(query, scope: scope, order: order)
    request.matching = isLoose ? .loose : .exact
    request.offset = offset
    request.limit = limit
    request.isTyping = progress == .typing
    // Later pages must go on where an exact first page would end.
    request.allowsApproximation = progress == .typing && offset == 0
    return request
  }
}
