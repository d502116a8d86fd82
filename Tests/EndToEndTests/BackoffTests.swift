import Basics
import HackerNews
import JSON
import Support
import Testing

struct BackoffTests {
  let server: StandIn
  let sandbox: Sandbox

  init() throws {
    server = try StandIn(fixture: "site.jsonl")
    sandbox = try Sandbox(server: server)
    sandbox.environment["HNARCHIVE_SITE_DELAY"] = "0"
  }

  func requests(to service: String, during words: [String]) throws -> Int {
    try server.set()
    _ = try sandbox.run(words)
    return try server.set()[service]?.integer ?? 0
  }

  @Test(
    arguments: [("firebase", ["sync", "9"]), ("algolia", ["sync"]), ("site", ["sync", "--active"])],
    [600, nil])
  func aRefusalIsKeptAcrossRuns(asking: (service: String, words: [String]), retryAfter: Int?) throws {
    let refusal: JSONObject = [
      "status": 429, "headers": ["Retry-After": retryAfter.map(String.init)] as JSONObject,
    ]
    try server.serve([
      "/v0/item/9.json": asking.service == "firebase" ? refusal : ["status": 404], "/active": refusal,
    ])
    if asking.service == "algolia" {
      try server.serve([:])
      try server.set(["budget": 0, "retry_after": retryAfter])
    }
    // The run ends in the middle of the pause, and that must not make it forget.
    try eventually("a refused request") {
      try requests(to: asking.service, during: asking.words + ["--max-time", "3s"]) > 0
    }
    sandbox.now += 599
    #expect(try requests(to: asking.service, during: asking.words) == 0)
    let outcome = try sandbox.run(asking.words)
    #expect(outcome.code == 75)
    #expect(outcome.errors.contains("is left alone for another"))

    try server.set(["pages": JSONObject(), "budget": JSONNull()])
    sandbox.now += retryAfter == nil ? 301 : 1
    #expect(try requests(to: asking.service, during: asking.words) > 0)
  }

  @Test func refusalsInARowAreKeptLonger() throws {
    try server.serve(["/active": "Sorry, we're not able to serve your requests this quickly."])
    var counts: [Int] = []
    for _ in 1...5 {
      counts.append(try requests(to: "site", during: ["sync", "--active"]))
      sandbox.now += 15 * 60
    }
    #expect(counts == [1, 1, 0, 1, 0])
  }

  @Test func aPauseSetByAClockThatRanAheadIsOver() throws {
    try server.serve(["/active": ["status": 429] as JSONObject])
    sandbox.now += 30 * day
    #expect(try requests(to: "site", during: ["sync", "--active"]) == 1)
    sandbox.now -= 30 * day
    #expect(try requests(to: "site", during: ["sync", "--active"]) == 1)
  }

  @Test func theWebsitesDelayIsKeptAcrossRuns() throws {
    try server.serve(["/active": "<table><tr class=athing id=9></table>"])
    try sandbox.succeed("sync", "--active")
    let hurried = ["sync", "--active", "--site-delay", "600", "--max-time", "1s"]
    #expect(try requests(to: "site", during: hurried) == 0)
    sandbox.now += 600
    #expect(try requests(to: "site", during: Array(hurried.dropLast(2))) == 1)
  }

  @Test func jitterWaitsBeforeAnyRequest() throws {
    try sandbox.succeed("sync", "9")
    try sandbox.script("sqlite3 archive.db \"UPDATE meta SET value = 500 WHERE key = 'jitter_seed'\"")
    try server.set()
    let waiting = try sandbox.start(["sync", "--jitter", "2h"])
    // It holds no lock meanwhile.
    try sandbox.succeed("sync", "5", "--jitter", "10ms")
    waiting.send(15)
    #expect(try waiting.wait().code == -15)
    #expect(try server.requests() == (1, 0))
  }
}
