import Archive
import HackerNews
import Platform
import SearchText

/// What the archive may lack for a search that is being typed. Keystrokes share one answer for a few seconds,
/// as it takes longer to work out than they do, and during a sync it would have to be worked out for each.
final class TypingDoubts: Sendable {
  private struct Question: Equatable {
    let filters: [Query.Condition]
    let scope: SearchScope
    let matching: ParsedSearch.Matching
    let order: SearchOrder
    let today: Day
  }

  private static let lifeSeconds = 5.0

  private let last = Locked<(question: Question, time: Double, notices: [Notice])?>(nil)

  func notices(for request: ParsedSearch, calendar: LocalCalendar, in reader: ArchiveReader) throws
    -> [Notice]
  {
    guard request.isTyping else { return try reader.searchNotices(for: request, calendar: calendar) }
    let filters = request.query.requirements.filter { if case .text = $0 { false } else { true } }
    let question = Question(
      filters: filters, scope: request.scope, matching: request.matching, order: request.order,
      today: calendar.today)
    let now = monotonicSeconds()
    if let known = last.withLock({ $0 }), known.question == question, now - known.time < Self.lifeSeconds {
      return known.notices
    }
    let notices = try reader.searchNotices(for: request, calendar: calendar)
    last.withLock { $0 = (question, now, notices) }
    return notices
  }
}
