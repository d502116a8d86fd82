import Basics
import HackerNews
import Platform
import SearchText
import Services
import Synchronization

package struct SearchAnswer: Sendable {
  /// What `submit` returned for the request.
  let ticket: Int
  var hits: [ListedItem] = []
  var highlighter = Highlighter(Query())
  var notices: [Notice] = []
  var mutedCount = 0
  /// False if the hits are few, and an answer with more help is on its way.
  var isFinal = true
  var failure: String?
}

/// Answers searches some time later, through `Navigator.receive`.
package protocol SearchQueue: AnyObject {
  /// Starts a search in place of any earlier one, and returns the ticket that its answers will carry.
  func submit(_ request: SearchRequest) -> Int
  func cancel()
}

extension Services {
  /// Gives the exact hits at once. If those are few, a second answer follows with what else there is.
  package func answer(_ request: SearchRequest, ticket: Int, to deliver: (SearchAnswer) -> Void) throws {
    var first = try SearchAnswer(try search(request), ticket: ticket)
    first.isFinal = !Self.hasMoreHelp(for: request, hitCount: first.hits.count)
    deliver(first)
    if !first.isFinal { deliver(try SearchAnswer(try searchHelpfully(request), ticket: ticket)) }
  }
}

extension SearchAnswer {
  fileprivate init(_ results: SearchResults, ticket: Int) throws {
    let page = try results.page.whole()
    self.init(
      ticket: ticket, hits: page.rows.map(ListedItem.init), highlighter: results.highlighter,
      notices: page.notices,
      mutedCount: page.mutedCount)
  }
}

/// Searches on a thread of its own. A newer request interrupts the one that is running.
final class SearchThread: SearchQueue, Sendable {
  private let latest = Atomic(0)
  private let requests = Channel<(ticket: Int, request: SearchRequest)>()
  private let inbox: Inbox

  init(services: Services, inbox: Inbox) throws {
    self.inbox = inbox
    try Inbox.startWorker { [self] in serve(with: services) }
  }

  func submit(_ request: SearchRequest) -> Int {
    let ticket = latest.add(1, ordering: .relaxed).newValue
    requests.send((ticket, request))
    return ticket
  }

  func cancel() { latest.add(1, ordering: .relaxed) }

  func stop() {
    cancel()
    requests.close()
  }

  private func serve(with services: Services) {
    while let (ticket, request) = requests.receive() {
      let isStale = { @Sendable [self] in latest.load(ordering: .relaxed) != ticket }
      guard !isStale() else { continue }
      do {
        try services.with { $0.isCancelled = isStale }.answer(request, ticket: ticket, to: deliver)
      } catch {
        if !isStale() { deliver(SearchAnswer(ticket: ticket, failure: "\(error)")) }
      }
    }
  }

  private func deliver(_ answer: SearchAnswer) { inbox.send(.answer(answer)) }
}
