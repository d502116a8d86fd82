import Basics
import Platform

/// How a job ended.
struct Completion: Sendable {
  let token: Int
  let result: Result<any Sendable, RequestFailure>
  let attempts: Int
}

/// The network thread: keeps transfers going, whatever the thread that writes the archive is doing.
final class Dispatcher {
  /// With no reply from anyone for this long at the start, there is no network.
  private static let patienceForFirstReply = 15.0

  private let session: CurlSession?
  private let concurrency: Int
  private let completions: Channel<Completion>
  private var lanes: [Service: Lane] = [:]
  private var running: [Int: Job] = [:]
  private var silentSince: Double?
  private var hasHeardReply = false

  init(concurrency: Int, completions: Channel<Completion>) {
    session = CurlSession(connections: concurrency + 16)
    self.concurrency = concurrency
    self.completions = completions
  }

  /// Serves `jobs` until that channel is closed. A byte on `wakeDescriptor` says to look at it.
  func run(jobs: Channel<Job>, wakeDescriptor: Int32) {
    var drain = [UInt8](repeating: 0, count: 4096)
    while !jobs.isClosed {
      while read(wakeDescriptor, &drain, drain.count) > 0 {}
      for job in jobs.receiveAll(waiting: session == nil ? 0.1 : 0) { lane(for: job.service).add(job) }
      failJobsOfDownServices()
      guard let session else { continue }
      startJobs(in: session)
      let next = running.count < concurrency ? lanes.values.compactMap(\.nextStartTime).min() : nil
      let wait = ((next ?? .infinity) - monotonicSeconds()).clamped(to: 0...0.25)
      for (token, result) in session.poll(seconds: wait, wakeDescriptor: wakeDescriptor) {
        if let job = running.removeValue(forKey: token) { finish(job, with: result) }
      }
    }
  }

  private func lane(for service: Service) -> Lane {
    let lane = lanes[service] ?? Lane(service)
    lanes[service] = lane
    if session == nil { lane.giveUp("libcurl 7.66 or later is needed to fetch anything; install libcurl4") }
    return lane
  }

  private func startJobs(in session: CurlSession) {
    let now = monotonicSeconds()
    // Narrow lanes go first, or a busy wide one would take every slot.
    for lane in lanes.values.sorted(by: { $0.service.concurrency < $1.service.concurrency }) {
      while running.count < concurrency, let job = lane.startNext(at: now) {
        if lane.service.attempts > 1 { silentSince = silentSince ?? now }
        if session.start(job) {
          running[job.token] = job
        } else {
          finish(job, with: .failure(RequestFailure(.refused, "libcurl refused the request")))
        }
      }
    }
  }

  private func finish(_ job: Job, with result: Result<Reply, RequestFailure>) {
    let lane = lane(for: job.service)
    let reply = try? result.get()
    hasHeardReply = hasHeardReply || reply != nil
    do {
      let value = try job.decode(try result.get())
      lane.noteSuccess()
      completions.send(Completion(token: job.token, result: .success(value), attempts: job.attempts))
    } catch {
      let failure = error as? RequestFailure ?? RequestFailure(.transient, "\(error)")
      let retryAfter = reply?.status == 200 ? nil : reply?.retryAfter
      if !lane.noteFailure(failure, of: job, retryAfter: retryAfter, at: monotonicSeconds()) {
        fail(job, with: lane.outage ?? failure)
      }
    }
  }

  private func failJobsOfDownServices() {
    if !hasHeardReply, let silentSince, monotonicSeconds() - silentSince > Self.patienceForFirstReply {
      for lane in lanes.values { lane.giveUp("no answer from \(lane.service.name); is the network down?") }
    }
    for lane in lanes.values {
      guard let outage = lane.outage else { continue }
      let abandoned = running.values.filter { $0.service == lane.service }
      for job in abandoned { running[job.token] = nil }
      for job in abandoned + lane.takeAll() { fail(job, with: outage) }
    }
  }

  private func fail(_ job: Job, with failure: RequestFailure) {
    completions.send(Completion(token: job.token, result: .failure(failure), attempts: job.attempts))
  }
}
