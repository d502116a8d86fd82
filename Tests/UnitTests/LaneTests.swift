import Basics
import Testing
import Upstream

/// A Firebase whose every reply a test decides, on a clock that moves only while the client waits.
private final class ScriptedNetwork: Transport {
  private let status: (_ url: String, _ now: Double) -> Int?
  private var transfers: [(transfer: Transfer, end: Double)] = []
  private(set) var now = 0.0
  private(set) var requestCount = 0
  /// What every reply gives as its `Retry-After`.
  var retryAfter: Int?

  /// `status` returns nil for a dropped connection, and 0 for a request that hangs.
  init(status: @escaping (_ url: String, _ now: Double) -> Int?) { self.status = status }

  func start(_ transfer: Transfer) -> RequestFailure? {
    requestCount += 1
    transfers.append((transfer, now + (status(transfer.url, now) == 0 ? transfer.timeout : 0.1)))
    return nil
  }

  func poll(seconds: Double) -> [(token: Int, result: Result<Reply, RequestFailure>)] {
    now = min(now + seconds, transfers.map(\.end).min() ?? .infinity)
    let ended = transfers.filter { $0.end <= now }.map(\.transfer)
    transfers.removeAll { $0.end <= now }
    return ended.map { transfer in
      guard let code = status(transfer.url, now), code > 0 else {
        return (transfer.token, .failure(RequestFailure(.transient, "dropped")))
      }
      let body = transfer.url.hasSuffix("maxitem.json") ? "1" : "null"
      return (transfer.token, .success(Reply(status: code, body: Array(body.utf8), retryAfter: retryAfter)))
    }
  }

  /// Asks for items, `atOnce` at a time, and returns the failures by id.
  func fetch(_ count: Int, atOnce: Int = .max, patience: Double = 30) throws -> [Int: RequestFailure] {
    let client = Client(transport: self, concurrency: 64)
    client.patience = patience
    let firebase = Firebase(url: "http://127.0.0.1:1", concurrency: 64, timeout: 30)
    var failures: [Int: RequestFailure] = [:]
    for ids in Array(1...count).chunks(of: min(count, atOnce)) {
      var open = ids.count
      for id in ids {
        client.send(firebase.item(id)) { result in
          open -= 1
          if case .failure(let failure) = result { failures[id] = failure }
        }
      }
      while open > 0 {
        try #require(now < 3600, "it never ended")
        try client.deliver(waiting: 0.25)
      }
    }
    return failures
  }
}

struct LaneTests {
  @Test(arguments: [(0.0, 0.3), (1, 0.3), (1, 0.11), (1, 20)], [503, nil])
  func aShortOutageCostsNoRequest(outage: (start: Double, length: Double), status: Int?) throws {
    let network = ScriptedNetwork { _, now in
      (outage.start..<(outage.start + outage.length)).contains(now) ? status : 200
    }
    #expect(try network.fetch(2000).isEmpty)
  }

  @Test(arguments: [1, 2000]) func aLongRunRidesOutMinutesAndAsksLittleMeanwhile(atOnce: Int) throws {
    let network = ScriptedNetwork { _, now in (1..<240).contains(now) ? 503 : 200 }
    #expect(try network.fetch(2000, atOnce: atOnce, patience: 300).isEmpty)
    #expect(network.requestCount < 2000 + 200)
  }

  @Test(arguments: [true, false]) func anOutageThatLastsEndsTheRun(sparesMaxitem: Bool) throws {
    let network = ScriptedNetwork { url, now in
      now < 1 || (sparesMaxitem && url.hasSuffix("maxitem.json")) ? 200 : 503
    }
    let failures = try network.fetch(100_000)
    #expect(failures[100_000]?.isServiceDown == true)
    #expect((30..<45).contains(network.now))
    #expect(network.requestCount < 2500)
  }

  @Test(arguments: [nil, 0, 503], [1, 7]) func withNoNetworkItGivesUpWithinTwentySeconds(
    status: Int?, requests: Int
  ) throws {
    let network = ScriptedNetwork { _, _ in status }
    #expect(try network.fetch(requests, patience: 300).count == requests)
    #expect(network.now < 20)
  }

  @Test(arguments: [1, 200]) func aBadItemFailsAloneAndSoon(atOnce: Int) throws {
    let network = ScriptedNetwork { url, _ in url.hasSuffix("/7.json") ? 500 : 200 }
    let failures = try network.fetch(20, atOnce: atOnce, patience: 300)
    #expect(failures.mapValues(\.isServiceDown) == [7: false])
    #expect(network.now < 10)
  }

  @Test(arguments: [(30.0, false), (300, true)])
  func anOutageWithRetryAfterIsWaitedOutOnlyByALongRun(patience: Double, isWaitedOut: Bool) throws {
    let network = ScriptedNetwork { _, now in (1..<200).contains(now) ? 503 : 200 }
    network.retryAfter = 5
    #expect(try network.fetch(2000, patience: patience).isEmpty == isWaitedOut)
  }

  @Test func refusalsPauseTheLaneAndThenEndTheRun() throws {
    let network = ScriptedNetwork { _, _ in 429 }
    #expect(try network.fetch(1)[1]?.isServiceDown == true)
    #expect(network.requestCount == 4)
    #expect(network.now > 2 + 4 + 8)
  }
}
