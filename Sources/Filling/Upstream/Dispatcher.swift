import Basics

/// Shares a transport between the services' lanes.
final class Dispatcher: Courier {
  /// With no reply from anyone for this long at the start, there is no network.
  private static let patienceForFirstReply = 15.0

  private let transport: any Transport
  private let concurrency: Int
  /// Narrow lanes come first, or a busy wide one would take every slot.
  private var lanes: [Lane] = []
  private var lanesByService: [Service: Lane] = [:]
  private var running: [Int: Job] = [:]
  private var events: [Event] = []
  private var silentSince: Double?
  private var hasHeardReply = false

  init(transport: any Transport, concurrency: Int) {
    self.transport = transport
    self.concurrency = concurrency
  }

  var now: Double { transport.now }

  func add(_ job: Job) { lane(for: job.transfer.service).add(job) }

  func announceJobs() {}

  func events(waiting seconds: Double) -> [Event] {
    failJobsOfDownServices()
    startJobs()
    let nextStart = running.count < concurrency ? lanes.compactMap(\.nextStartTime).min() : nil
    let wait = events.isEmpty ? ((nextStart ?? .infinity) - now).clamped(to: 0...seconds) : 0
    for (token, result) in transport.poll(seconds: wait) {
      if let job = running.removeValue(forKey: token) { finish(job, with: result) }
    }
    defer { events = [] }
    return events
  }

  private func lane(for service: Service) -> Lane {
    if let lane = lanesByService[service] { return lane }
    let lane = Lane(service, checkToken: -1 - lanes.count, now: now)
    lanesByService[service] = lane
    lanes.insert(lane, at: lanes.firstIndex { $0.service.concurrency > service.concurrency } ?? lanes.count)
    return lane
  }

  private func startJobs() {
    let now = now
    var count = 0
    for lane in lanes {
      while running.count < concurrency, let job = lane.startNext(at: now) {
        if lane.service.attempts > 1 { silentSince = silentSince ?? now }
        if let failure = transport.start(job.transfer) {
          finish(job, with: .failure(failure))
        } else {
          running[job.transfer.token] = job
          count += 1
        }
      }
    }
    if count > 0 { events.append(.sent(count: count)) }
  }

  private func finish(_ job: Job, with result: Result<Reply, RequestFailure>) {
    let lane = lane(for: job.transfer.service)
    let reply = try? result.get()
    hasHeardReply = hasHeardReply || reply != nil
    do {
      events += lane.noteSuccess(of: job, value: try job.decode(try result.get()), at: now)
    } catch {
      let failure = error as? RequestFailure ?? RequestFailure(.transient, "\(error)")
      let retryAfter = reply?.status == 200 ? nil : reply?.retryAfter
      events += lane.noteFailure(failure, of: job, retryAfter: retryAfter, at: now)
    }
  }

  private func failJobsOfDownServices() {
    if !hasHeardReply, let silentSince, now - silentSince > Self.patienceForFirstReply {
      for lane in lanes { lane.giveUp("no answer from \(lane.service.name); is the network down?") }
    }
    for lane in lanes {
      guard let outage = lane.outage else { continue }
      let abandoned = running.filter { $1.transfer.service == lane.service }.keys.sorted()
      for token in abandoned { running[token] = nil }
      events += (abandoned + lane.takeAll().map(\.transfer.token)).map { .ended(token: $0, .failure(outage)) }
    }
  }
}
