import Archive
import Basics
import HackerNews
import Platform
import SQLite
import SearchText
import Storage
import Synchronization

package struct SearchAnswer: Sendable {
  /// What `submit` returned for the request.
  let ticket: Int
  var hits: [Hit] = []
  /// The query that the hits are for, which is another than the one asked if that found nothing.
  var query: Query
  var isNearMiss = false
  var isExact = true
  var mutedCount = 0
  var failure: String?
}

/// Answers searches some time later, through `Navigator.receive`.
package protocol SearchService: AnyObject {
  /// Starts a search in place of any earlier one, and returns the ticket that its answers will carry.
  func submit(_ request: SearchRequest) -> Int
  func cancel()
}

extension Searcher {
  /// Gives the answer; if that is empty, a near miss may follow.
  package func answer(_ request: SearchRequest, ticket: Int, to deliver: (SearchAnswer) -> Void) throws {
    func answer(_ result: SearchResult, to request: SearchRequest) throws -> SearchAnswer {
      let highlighter = Highlighter(request.query)
      let hits = try library.entries(result.ids).map { entry in
        var hit = try library.hit(for: entry)
        if request.scope == .articles {
          hit.excerpt = try library.snippet(of: entry.item, in: .articles, highlighter)
        }
        return hit
      }
      return SearchAnswer(
        ticket: ticket, hits: hits, query: request.query, isExact: result.isExact,
        mutedCount: library.mutes.takeHiddenCount())
    }
    let first = try answer(try search(request), to: request)
    deliver(first)
    guard first.hits.isEmpty, first.mutedCount == 0, let miss = try nearMiss(for: request) else { return }
    var second = try answer(miss.result, to: miss.request)
    second.isNearMiss = true
    deliver(second)
  }
}

/// Searches on a thread with a connection of its own. A newer request interrupts the one that is running.
final class SearchThread: SearchService, Sendable {
  /// Readable when there are answers to take.
  let wakeDescriptor: Int32
  private let signalDescriptor: Int32
  private let latest = Atomic(0)
  private let requests = Channel<(ticket: Int, request: SearchRequest)>()
  private let answers = Channel<SearchAnswer>()

  init(location: ArchiveLocation, appliesMutes: Bool) throws {
    (wakeDescriptor, signalDescriptor) = try makeWakePipe()
    _ = try Worker { [self] in
      // Signals are for the thread that owns the terminal.
      var all = sigset_t()
      sigfillset(&all)
      pthread_sigmask(SIG_BLOCK, &all, nil)
      serve(Result { try Searcher(try Library(location, appliesMutes: appliesMutes)) })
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

  private func serve(_ opened: Result<Searcher, any Error>) {
    while let (ticket, request) = requests.receive() {
      let isStale = { [self] in latest.load(ordering: .relaxed) != ticket }
      guard !isStale() else { continue }
      do {
        let searcher = try opened.get()
        searcher.interrupt(when: isStale)
        try searcher.answer(request, ticket: ticket, to: deliver)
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
