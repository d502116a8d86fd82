import Basics
import HackerNews
import JSON
import Support
import Testing

/// Ranged syncs, on five days of 2,400 items each: more than one page of Algolia's can hold.
struct HistoryTests {
  let items = [Item].site(count: 12000, spacing: 36)
  let server: StandIn
  let sandbox: Sandbox

  init() throws {
    server = try StandIn(items)
    sandbox = try Sandbox(server: server)
    try server.travel(to: mayDay + 9 * day, sandbox)
  }

  /// The ids come with ten minutes and a few items on each side, which prove that their days are whole.
  func expectStored(_ ids: ClosedRange<Int>) throws {
    let runs = try sandbox.storedIds().runs
    try #require(runs.count == 1)
    #expect((18...22).contains(ids.lowerBound - runs[0].lowerBound))
    #expect((18...22).contains(runs[0].upperBound - ids.upperBound))
  }

  @Test func aRangeIsStoredWholeInFewRequests() throws {
    try sandbox.succeed("sync", "--since", "2024-05-02", "--until", "2024-05-04")
    try expectStored(2401...9600)
    let (firebase, algolia) = try server.requests()
    #expect(firebase + algolia <= items[2400..<9600].count { !$0.isLive } + 7200 / 200 + 15)
    #expect(try sandbox.coverage("2024-05-01..2024-05-03") == ["complete", "complete", "partial"])
    try sandbox.succeed("sync", "--day", "2024-05-03")
    #expect(try server.requests() == (0, 0))
  }

  @Test(arguments: ["missing", "down", "stalled", "blocked", "crowded"])
  func firebaseMakesUpForAlgolia(trouble: String) throws {
    switch trouble {
    case "missing": try server.set(["missing": RawJSON("0.1")])
    case "down": try server.set(["down": ["algolia"]])
    case "blocked": try server.set(["budget": 2, "retry_after": 3600])
    case "crowded": try server.put(items[3000..<4200].map { $0.with { $0.time = items[3000].time } })
    default:
      try server.set(["now": mayDay + day + hour])
      try server.set(["stalled": true, "now": sandbox.now])
    }
    try sandbox.succeed("sync", "--day", "2024-05-02")
    try expectStored(2401...4800)
    try sandbox.succeed("sync", "--day", "2024-05-04", "--stories-only")
    let stories = items[7200..<9600].filter { $0.isPost && $0.isLive }.map(\.id)
    #expect(try trouble == "missing" || sandbox.ids("day", "2024-05-04").sorted() == stories)
    #expect(try sandbox.ids("search", "type:comment date:2024-05-04") == [])
    #expect(try sandbox.coverage("2024-05-02..2024-05-04") == ["stories", "partial", "complete"])
  }

  @Test(arguments: [false, true])
  func minPointsStoresSuchStoriesWithTheirThreads(refusesPoints: Bool) throws {
    try server.set(["no_points": refusesPoints])
    try sandbox.succeed("sync", "--day", "2024-05-02..2024-05-05", "--min-points", "500")
    func thread(_ id: Int) -> [Int] { [id] + (items[id - 1].kids ?? []).flatMap(thread) }
    #expect(
      try sandbox.storedIds()
        == items[2400...].filter { $0.isLive && $0.score == 500 }.flatMap { thread($0.id) }.sorted())
  }

  @Test func historyPassesTheHitCapWithoutPointsFilters() throws {
    try server.set(["no_points": true])
    try sandbox.succeed("sync", "--history-min-points", "3")
    let notable = items.filter { $0.isLive && $0.score ?? 0 >= 3 }.map(\.id)
    #expect(notable.count > 1000)
    #expect(try Set(sandbox.storedIds()).isSuperset(of: notable))
  }

  @Test func timeLimitsAndSignalsLeaveWorkThatTheNextRunFinishes() throws {
    try server.set(["latency": RawJSON("0.05")])
    sandbox.environment["HNARCHIVE_CONCURRENCY"] = "4"
    let limited = try sandbox.succeed("sync", "--all", "--max-time", "1s", "--json")
    #expect(try limited.rows[0]["stopped_early"]?.boolean == true)
    #expect(limited.errors.contains("Expect about"))

    for signal: Int32 in [2, 15, 9] {
      try server.set()
      let child = try sandbox.start(["sync", "--all"])
      try eventually("a request") { try server.requests().firebase > 0 }
      #expect(try sandbox.run("sync").code == 75)
      try sandbox.succeed("bookmarks", "add", "1")
      try sandbox.succeed("search", "story")
      child.send(signal)
      let ended = try child.wait()
      #expect(ended.code == -signal, "\(ended)")
    }
    try server.set(["latency": 0])
    try sandbox.succeed("sync", "--all", "--concurrency", "64")
    #expect(try sandbox.storedIds() == Array(1...12000))
    #expect(try sandbox.status("pending") == 0)
    try sandbox.succeed("verify")
  }

  @Test func algoliasRateAndRetryAfterAreKept() throws {
    try sandbox.succeed("sync", "--day", "2024-05-02", "--stories-only", "--algolia-rate", "7200")
    let times = try server.set(["budget": 0, "retry_after": 600])["log"]?.elements?
      .filter { $0["target"]?.string?.hasPrefix("/api") == true }.compactMap { $0["ms"]?.integer }
    #expect(times?.count == 2)
    #expect((times?[1] ?? 0) - (times?[0] ?? 0) > 250)

    #expect(try sandbox.run("sync").code == 75)
    #expect(try server.set(["budget": JSONNull()])["algolia"]?.integer == 1)
    #expect(try sandbox.run("sync").code == 75)
    #expect(try server.requests().algolia == 0)
    try server.travel(to: sandbox.now + 601, sandbox)
    try sandbox.succeed("sync")
    #expect(try sandbox.coverage("2024-05-01") == ["notable"])
  }
}
