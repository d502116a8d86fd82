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
  /// The query that the hits are for, which is another than the one asked if that found nothing.
  var query: Query
  var isNearMiss = false
  var isExact = true
  var mutedCount = 0
  var failure: String?
}

/// Answers searches some time later, through `Navigator.receive`.
package protocol SearchQueue: AnyObject {
  /// Starts a search in place of any earlier one, and returns the ticket that its answers will carry.
  func submit(_ request: SearchRequest) -> Int
  func cancel()
}

extension Services {
  /// Gives the answer; if that is empty, a near miss may follow.
  package func answer(_ request: SearchRequest, ticket: Int, to deliver: (SearchAnswer) -> Void) throws {
    let first = try SearchAnswer(try search(request), ticket: ticket)
    deliver(first)
    guard first.hits.isEmpty, first.mutedCount == 0, let miss = try nearMiss(for: request) else { return }
    var second = try SearchAnswer(miss, ticket: ticket)
    second.isNearMiss = true
    deliver(second)
  }
}

extension SearchAnswer {
  fileprivate init(_ results: SearchResults, ticket: Int) throws {
    let page = try results.page.whole()
    self.init(
      ticket: ticket, hits: page.rows.map(ListedItem.init), query: results.request.query,
      isExact: !page.notices.contains(.onlyCommonCompletions), mutedCount: page.mutedCount)
  }
}

/// Searches on a thread of its own. A newer request interrupts the one that is running.
final class SearchThread: SearchQueue, Sendable {
  /// Readable when there are answers to take.
  let wakeDescriptor: Int32
  private let signalDescriptor: Int32
  private let latest = Atomic(0)
  private let requests = Channel<(ticket: Int, request: SearchRequest)>()
  private let answers = Channel<SearchAnswer>()

  init(services: Services) throws {
    (wakeDescriptor, signalDescriptor) = try makeWakePipe()
    _ = try Worker { [self] in
      // Signals are for the thread that owns the terminal.
      var all = sigset_t()
      sigfillset(&all)
      pthread_sigmask(SIG_BLOCK, &all, nil)
      serve(with: services)
    }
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

  func takeAnswers() -> [SearchAnswer] {
    var drained = [UInt8](repeating: 0, count: 256)
    while read(wakeDescriptor, &drained, drained.count) > 0 {}
    return answers.receiveAll()
  }

  private func serve(with services: Services) {
    while let (ticket, request) = requests.receive() {
      let isStale = { @Sendable [self] in latest.load(ordering: .relaxed) != ticket }
      guard !isStale() else { continue }
      do {
        try services.with { $0.isCancelled = isStale }.answer(request, ticket: ticket, to: deliver)
      } catch {
        if !isStale() { deliver(SearchAnswer(ticket: ticket, query: request.query, failure: "\(error)")) }
      }
    }
  }

  private func deliver(_ answer: SearchAnswer) {
    answers.send(answer)
    _ = write(signalDescriptor, "!", 1)
  }
}
