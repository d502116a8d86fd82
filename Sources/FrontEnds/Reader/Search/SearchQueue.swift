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

  var isApproximate: Bool { notices.contains(.approximateHits) }
}

/// Answers searches some time later, through `Navigator.receive`.
package protocol SearchQueue: AnyObject {
  /// Starts a search in place of any earlier one, and returns the ticket that its answers will carry.
  func submit(_ request: ParsedSearch) -> Int
  func cancel()
}

extension Services {
  /// Gives the hits at once. If those are few, a second answer follows with what else there is. If they are
  /// approximate or may be bettered, it follows too, provided that `typingPauses`.
  package func answer(
    _ request: ParsedSearch, ticket: Int, typingPauses: () -> Bool, to deliver: (SearchAnswer) -> Void
  ) throws {
    var first = try SearchAnswer(try search(request), ticket: ticket)
    first.isFinal = !Self.hasMoreHelp(for: request, hitCount: first.hits.count)
    deliver(first)
    let isProvisional = first.isApproximate || Self.mayFindBetterHits(for: request)
    guard !first.isFinal || (isProvisional && typingPauses()) else { return }
    var exact = request
    exact.allowsApproximation = false
    deliver(try SearchAnswer(try searchHelpfully(exact), ticket: ticket))
  }
}

extension SearchAnswer {
  fileprivate init(_ results: SearchResults, ticket: Int) throws {
    let page = try results.page.whole()
    self.init(
      ticket: ticket, hits: page.rows.map(ListedItem.init), highlighter: results.highlighter,
      notices: page.notices, mutedCount: page.mutedCount)
  }
}

/// Searches on a thread of its own. A newer request interrupts the one that is running.
final class SearchThread: SearchQueue, Sendable {
  private static let pauseSeconds = 0.2

  private let latest = Atomic(0)
  private let requests = Channel<(ticket: Int, request: ParsedSearch)>()
  private let inbox: Inbox

  init(services: Services, inbox: Inbox) throws {
    self.inbox = inbox
    try Inbox.startWorker { [self] in serve(with: services) }
  }

  func submit(_ request: ParsedSearch) -> Int {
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
    var next = requests.receive()
    while let (ticket, request) = next {
      next = nil
      defer { next = next ?? requests.receive() }
      let isStale = { @Sendable [self] in latest.load(ordering: .relaxed) != ticket }
      guard !isStale() else { continue }
      func typingPauses() -> Bool {
        next = requests.receiveAll(waiting: Self.pauseSeconds).last
        return !isStale()
      }
      do {
        try services.with { $0.isCancelled = isStale }
          .answer(request, ticket: ticket, typingPauses: typingPauses, to: deliver)
      } catch {
        if !isStale() { deliver(SearchAnswer(ticket: ticket, failure: "\(error)")) }
      }
    }
  }

  private func deliver(_ answer: SearchAnswer) { inbox.send(.answer(answer)) }
}
