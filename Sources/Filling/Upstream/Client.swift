import Basics

/// Sends requests from one thread, and runs their handlers on that thread when it calls `deliver`.
package final class Client {
  package private(set) var requestCount = 0
  /// Seconds for which requests sent from now on wait out an outage of a service that was working.
  package var patience = 30.0
  package var onStanding: (Standing, Service) throws -> Void = { _, _ in }

  private let courier: any Courier
  private var handlers: [Int: (Result<any Sendable, RequestFailure>) throws -> Void] = [:]
  private var lastToken = 0

  /// A client for the network.
  package init(concurrency: Int) throws { courier = try NetworkThread(concurrency: concurrency) }

  /// A client whose transfers move only during `deliver`, on the caller's thread.
  package init(transport: any Transport, concurrency: Int) {
    courier = Dispatcher(transport: transport, concurrency: concurrency)
  }

  /// Seconds on the transport's clock, which never jumps.
  package var now: Double { courier.now }

  package func send<Value>(
    _ request: RemoteRequest<Value>, then handler: @escaping (Result<Value, RequestFailure>) throws -> Void
  ) {
    lastToken += 1
    handlers[lastToken] = { result in
      try handler(
        result.flatMap {
          ($0 as? Value).map(Result.success) ?? .failure(RequestFailure(.refused, "mistyped reply"))
        })
    }
    let transfer = Transfer(
      token: lastToken, service: request.service, url: request.url,
      timeout: request.timeout ?? request.service.timeout)
    courier.add(
      Job(transfer: transfer, isUrgent: request.isUrgent, patience: patience, decode: request.decode))
  }

  /// Runs the handlers of the requests that have ended, first waiting up to `seconds` if none has.
  package func deliver(waiting seconds: Double) throws {
    for event in courier.events(waiting: seconds) {
      switch event {
      case .ended(let token, let result): try handlers.removeValue(forKey: token)?(result)
      case .sent(let count): requestCount += count
      case .standing(let standing, let service): try onStanding(standing, service)
      }
    }
    courier.announceJobs()
  }

  /// Forgets the requests that are still out.
  package func abandon() { handlers = [:] }
}
