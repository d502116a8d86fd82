import Basics
import Platform

/// A request on its way through the lanes.
struct Job: Sendable {
  let transfer: Transfer
  let isUrgent: Bool
  /// Seconds of an outage that it waits out.
  let patience: Double
  let decode: @Sendable (Reply) throws -> any Sendable
  /// The tries that count against its service's limit.
  var tries = 0
  /// Whether it has been held back once to see if its service is up.
  var wasHeld = false
}

/// What a service has said about our asking.
package enum Standing: Equatable, Sendable {
  /// It has turned us away, perhaps saying for how many seconds.
  case turnedAway(retryAfter: Int?)
  /// It answers again after that.
  case welcomeBack
}

enum Event: Sendable {
  case ended(token: Int, Result<any Sendable, RequestFailure>)
  /// So many requests have been sent, for the first time or again.
  case sent(count: Int)
  case standing(Standing, of: Service)
}

/// Takes a client's jobs, and brings back what became of them.
protocol Courier: AnyObject {
  var now: Double { get }
  func add(_ job: Job)
  /// Gets the jobs that were added under way, without waiting for anything.
  func announceJobs()
  /// What has happened since the last call, first waiting up to `seconds` if that is nothing.
  func events(waiting seconds: Double) -> [Event]
}

/// Keeps transfers going on a thread of its own, whatever the thread that writes the archive is doing.
final class NetworkThread: Courier {
  private let jobs = Channel<Job>()
  private let news = Channel<Event>()
  private let wakeDescriptor: Int32
  private var hasUnannouncedJobs = false

  init(concurrency: Int) throws {
    let (readingEnd, writingEnd) = try makeWakePipe()
    wakeDescriptor = writingEnd
    _ = try Worker { [jobs, news] in
      let transport = CurlSession(connections: concurrency + 16, wakeDescriptor: readingEnd)
      let dispatcher = Dispatcher(transport: transport, concurrency: concurrency)
      while !jobs.isClosed {
        for job in jobs.receiveAll() { dispatcher.add(job) }
        for event in dispatcher.events(waiting: 0.25) { news.send(event) }
      }
      close(readingEnd)
    }
  }

  /// The thread is not waited for: libcurl cannot cancel a name lookup that hangs.
  deinit {
    jobs.close()
    close(wakeDescriptor)
  }

  var now: Double { monotonicSeconds() }

  func add(_ job: Job) {
    jobs.send(job)
    hasUnannouncedJobs = true
  }

  func events(waiting seconds: Double) -> [Event] {
    announceJobs()
    return news.receiveAll(waiting: seconds)
  }

  func announceJobs() {
    guard hasUnannouncedJobs else { return }
    hasUnannouncedJobs = false
    _ = write(wakeDescriptor, "!", 1)
  }
}
