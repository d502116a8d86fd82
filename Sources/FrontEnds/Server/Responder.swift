import HTTP
import HackerNews
import Platform
import Services

/// All that `serve` answers: pages, feeds and the two APIs.
package final class Responder: Sendable {
  package struct Options: Sendable {
    package var isReadOnly = false
    package var fetchesOnOpening = false
    package var querySeconds = 10.0
    /// Hears of what went wrong through no fault of the request.
    package var onFailure: @Sendable (String) -> Void = { _ in }

    package init() {}
  }

  private static let safetyHeaders = [
    "Content-Security-Policy":
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
      + "manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    // With no-referrer, our own forms would send "Origin: null".
    "Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin", "Cache-Control": "private, no-cache",
  ]
  /// A request for more rows than this is heavy from the start.
  private static let mostLightRows = 1000
  /// A client such as `nc` closes its side and still reads, so a quick answer is always given.
  private static let secondsBeforeAbandoning = 0.1

  private let services: Services
  private let access: Access
  private let options: Options
  private let feedDates = FeedDates()
  private let pendingOutcome = PendingOutcome()
  private let cursors = Cursors()
  private let fetches: Fetches
  private let lanes = Lanes(lightWidth: 4, heavyWidth: min(4, CurrentProcess.usefulThreadCount))

  package init(services: Services, access: Access, options: Options) {
    self.services = services
    self.access = access
    self.options = options
    fetches = Fetches(services: services)
  }

  package func waitForFetches() { fetches.waitForAll() }

  package func response(to request: Request) -> Response {
    var response: Response
    do {
      response = try answer(request)
    } catch {
      response = refusal(of: request, after: error)
    }
    response.headers.merge(Self.safetyHeaders) { own, _ in own }
    return response
  }

  private func answer(_ request: Request) throws -> Response {
    try access.checkHost(of: request)
    // A browser asks for these without the cookie, and they tell nothing of the archive.
    if request.isRead, let file = visit(request, services).staticFile() { return file }
    let admission = try access.admit(request)
    guard request.isRead else { return try write(request) }
    if admission == .signingIn, request.format == .page {
      switch access.signIn(for: request) {
      case .cookie: return access.swapTokenForCookie(in: request)
      case .move(let host): return visit(request, services).movingPage(to: host)
      case .password: break
      }
    }
    return try (options.fetchesOnOpening ? visit(request, services).fetchThreadIfMissing() : nil)
      ?? readInTurn(request)
  }

  private func readInTurn(_ request: Request) throws -> Response {
    let rows = (try? Arguments(page: request.query, calendar: LocalCalendar(now: 0))[.limit]) ?? 1
    let outcome = pendingOutcome.take(at: Address(of: request))
    let patienceEnd = monotonicSeconds() + Self.secondsBeforeAbandoning
    let isBook = request.segments == ["download"] || request.segments == ["bookmarks", "export"]
    let isHeavy = rows > Self.mostLightRows || isBook || request.searchPass == .narrowing
    let response = try lanes.pass(as: isHeavy ? .heavy : .light) {
      CurrentProcess.stopSignal != nil || (monotonicSeconds() > patienceEnd && request.isAbandoned)
    } doing: { turn in
      try read(request, saying: outcome, timedServices(isEndless: isBook) { turn.isOver })
    }
    guard let response else {
      throw Refusal(
        .unavailable,
        CurrentProcess.stopSignal == nil ? "the connection was closed" : "the server is stopping")
    }
    return response
  }

  private func read(_ request: Request, saying outcome: Outcome?, _ services: Services) throws -> Response {
    if let route = FeedRoute(request) {
      let feed = try visit(request, services).atom(route)
      return feedDates.dated(feed, answering: request).conditional(on: request)
    }
    switch request.segments.first {
    case "v0": return try FirebaseAPI(request, services: services).response()
    case "api": return try AlgoliaAPI(request, services: services).response()
    default:
      var visit = visit(request, services)
      visit.outcome = outcome
      return try visit.read()
    }
  }

  private func visit(_ request: Request, _ services: Services) -> Visit {
    Visit(request, options: options, access: access, cursors: cursors, fetches: fetches, services: services)
  }

  private func write(_ request: Request) throws -> Response {
    try access.checkWriteIsOwn(request)
    guard !options.isReadOnly else { throw Refusal(.forbidden, "this server was started with --read-only") }
    guard request.method == "POST", request.format == .page else { throw Refusal.onlyReads }
    // A page that is being left still sends its marks, so a write goes on without its client.
    let timed = timedServices { CurrentProcess.stopSignal != nil }
    return try FormAction(request, fetches: fetches, services: timed).perform(leaving: pendingOutcome)
  }

  private func timedServices(isEndless: Bool = false, until isOver: @escaping @Sendable () -> Bool)
    -> Services
  {
    let deadline = isEndless ? .infinity : monotonicSeconds() + options.querySeconds
    return services.with { $0.isCancelled = { monotonicSeconds() > deadline || isOver() } }
  }

  private func refusal(of request: Request, after error: any Error) -> Response {
    let cause = error is Refusal ? nil : services.classify(error)
    let refusal = error as? Refusal ?? refusal(for: cause ?? .failed("\(error)"))
    if refusal.status == .internalError { options.onFailure(refusal.reason) }
    let response =
      switch request.format {
      case .json: Response(refusingAPI: refusal)
      case .text: Response(refusal.status, text: refusal.reason)
      case .page: visit(request, services).troublePage(refusal, cause: cause)
      }
    switch refusal.status {
    case .unauthorized: return response.with("WWW-Authenticate", access.challenge(to: request))
    case .methodNotAllowed: return response.with("Allow", request.isRead ? "POST" : "GET, HEAD")
    default: return response
    }
  }

  private func refusal(for error: ServiceError) -> Refusal {
    if error == .cancelled {
      let limit = "the query was stopped at its limit of \(options.querySeconds) seconds; ask for less"
      return Refusal(.unavailable, CurrentProcess.stopSignal == nil ? limit : "the server is stopping")
    }
    let status: Response.Status =
      switch error.kind {
      case .invalidRequest: .badRequest
      case .notFound: .notFound
      case .tryLater: .unavailable
      case .failed: .internalError
      }
    return Refusal(status, error.text(in: .page), isNotArchived: error.kind == .notFound)
  }
}

extension Refusal {
  static let onlyReads = Refusal(.methodNotAllowed, "this address can only be read")
}

extension Request {
  fileprivate enum Format {
    case page, json, text
  }

  /// How the client wants to hear of trouble.
  fileprivate var format: Format {
    if isForAPI { return .json }
    return segments.last?.hasSuffix(".atom") == true ? .text : .page
  }
}
