import Basics
import Platform

/// Sends requests from one thread, and runs their handlers on that thread when it calls `deliver`.
package final class Client {
  package private(set) var requestCount = 0

  private let jobs = Channel<Job>()
  private let completions = Channel<Completion>()
  private let wakeDescriptor: Int32
  private var handlers: [Int: (Result<any Sendable, RequestFailure>) throws -> Void] = [:]
  private var lastToken = 0
  private var hasUnannouncedJobs = false

  package init(concurrency: Int) throws {
    let (readingEnd, writingEnd) = try makeWakePipe()
    wakeDescriptor = writingEnd
    _ = try Worker { [jobs, completions] in
      Dispatcher(concurrency: concurrency, completions: completions).run(
        jobs: jobs, wakeDescriptor: readingEnd)
      close(readingEnd)
    }
  }

  /// The thread is not waited for: libcurl cannot cancel a name lookup that hangs.
  deinit {
    jobs.close()
    close(wakeDescriptor)
  }

  package func send<Value>(
    _ request: Request<Value>, then handler: @escaping (Result<Value, RequestFailure>) throws -> Void
  ) {
    lastToken += 1
    handlers[lastToken] = { result in
      try handler(
        result.flatMap {
          ($0 as? Value).map(Result.success) ?? .failure(RequestFailure(.refused, "mistyped reply"))
        })
    }
    jobs.send(
      Job(
        token: lastToken, service: request.service, url: request.url, isUrgent: request.isUrgent,
        timeout: request.timeout ?? request.service.timeout,
        decode: request.decode))
    hasUnannouncedJobs = true
  }

  /// Runs the handlers of the requests that have ended, first waiting up to `seconds` if none has.
  package func deliver(waiting seconds: Double) throws {
    announceJobs()
    for completion in completions.receiveAll(waiting: seconds) {
      requestCount += completion.attempts
      try handlers.removeValue(forKey: completion.token)?(completion.result)
    }
    announceJobs()
  }

  /// Forgets the requests that are still out.
  package func abandon() { handlers = [:] }

  private func announceJobs() {
    guard hasUnannouncedJobs else { return }
    hasUnannouncedJobs = false
    _ = write(wakeDescriptor, "!", 1)
  }
}
