import Basics
import HackerNews
import JSON
import Support
import Testing

/// Twenty days of 100 items each. Day N, counted from 0, has the ids from 100 N + 1.
struct CoverageTests {
  let items = [Item].site(count: 2000, spacing: 864)
  let server: StandIn
  let sandbox: Sandbox

  init() throws {
    server = try StandIn(items)
    sandbox = try Sandbox(server: server)
    try server.travel(to: mayDay + 10 * day + hour, sandbox)
  }

  func missing(_ ids: ClosedRange<Int>) throws -> [Int] {
    try Set(ids).subtracting(sandbox.storedIds()).sorted()
  }

  func syncRepeatedly(_ words: String..., times: Int, apart gap: Int) throws {
    for _ in 1...times {
      sandbox.now += gap
      #expect(try sandbox.run(["sync"] + words).code == 0)
    }
  }

  @Test(arguments: ["nothing", "prune", "kill"])
  func listingStoriesDoesNotMakeADayComplete(after trouble: String) throws {
    try sandbox.succeed("sync", "--no-history")
    try server.travel(to: sandbox.now + 4 * day, sandbox)
    if trouble == "prune" {
      try sandbox.succeed("sync", "--no-history")
      try sandbox.succeed("prune", "--comments-only")
    } else if trouble == "kill" {
      try server.set(["latency": RawJSON("0.05")])
      let doomed = try sandbox.start(["sync", "--no-history", "--concurrency", "1"])
      try eventually("owed ids") { try sandbox.status("pending") ?? 0 > 300 }
      doomed.send(9)
      _ = try doomed.wait()
      try server.set(["latency": 0])
    }
    try sandbox.succeed("sync", "--day", "2024-05-11", "--stories-only")
    #expect(try sandbox.coverage("2024-05-11") == ["stories"])
    try sandbox.succeed("sync", "--day", "2024-05-11")
    #expect(try missing(1001...1100) == [])
    #expect(try sandbox.coverage("2024-05-11") == ["complete"])
  }

  @Test func anIdThatDoesNotExistYetIsNeverCalledAbsent() throws {
    try sandbox.succeed("sync", "--no-history")
    try syncRepeatedly("1100", times: 12, apart: 8 * day)
    try syncRepeatedly("--no-history", times: 1, apart: 0)
    #expect(try sandbox.status("absent") == 0)
    try server.travel(to: mayDay + 12 * day, sandbox)
    try sandbox.succeed("sync", "--no-history")
    #expect(try missing(701...1201) == [])
  }

  @Test(arguments: [1300, 40_000_000])
  func aMaxitemThatIsTooHighLosesNothing(claimed: Int) throws {
    try sandbox.succeed("sync", "--no-history")
    try server.serve(["/v0/maxitem.json": String(claimed)])
    try syncRepeatedly("--no-history", times: claimed < 2000 ? 12 : 1, apart: 8 * day)
    #expect(try sandbox.status("absent") == 0)
    #expect(try sandbox.status("pending") ?? .max <= 2000)
    try server.serve([:])
    try server.travel(to: mayDay + 14 * day, sandbox)
    try sandbox.succeed("sync", "--no-history")
    #expect(try missing(701...1401) == [])
    #expect(try sandbox.status("pending") == 0)
    try sandbox.succeed("verify")
  }

  @Test func aRealJumpOfMillionsIsNotWrittenDownIdById() throws {
    try sandbox.succeed("sync", "--no-history")
    try server.put((1...3).map { .story(50_000_000 + $0, time: sandbox.now) })
    let report = try sandbox.succeed("sync", "--no-history", "--max-time", "3s", "--json").rows[0]
    #expect(report["stopped_early"]?.boolean == true)
    #expect(
      try Int(sandbox.script("sqlite3 archive.db 'SELECT count(*) FROM owed'").trimmed) ?? .max < 1_000_000)
  }

  @Test(arguments: [["--day", "2024-05-08"], ["--no-history"]])
  func nullsAtADaysStartAreOwedWhileAlgoliaIsStalled(words: [String]) throws {
    try server.set(["now": mayDay + 2 * day])
    try server.set(["stalled": true, "now": sandbox.now, "null_ids": Array(701...760)])
    _ = try sandbox.run(["sync"] + words)
    #expect(try sandbox.status("pending") == 60)
    #expect(try sandbox.coverage("2024-05-08") == ["partial"])
    try server.set(["null_ids": [Int]()])
    sandbox.now += hour
    _ = try sandbox.run(["sync"] + words)
    #expect(try missing(701...800) == [])
    #expect(try sandbox.coverage("2024-05-08") == ["complete"])
  }

  @Test func aStrayDoesNotHideThatAlgoliaHasStalled() throws {
    try server.set(["now": mayDay + 5 * day, "items": [Item.story(400, time: sandbox.now - 60).firebaseJSON]])
    try server.set(["stalled": true, "now": sandbox.now])
    let outcome = try sandbox.succeed("sync", "--day", "2024-05-08", "--stories-only")
    #expect(outcome.errors.contains("Algolia's index stopped"))
    #expect(
      try sandbox.ids("day", "2024-05-08").sorted()
        == items[700..<800].filter { $0.isPost && $0.isLive }.map(\.id))
  }

  @Test func whatOnlyAlgoliaHasIsNotGivenUp() throws {
    try server.travel(to: mayDay + 20 * day, sandbox)
    try server.set(["null_ids": Array(501...1500), "down": ["algolia"]])
    try sandbox.succeed("sync", "--all")
    for _ in 1...11 {
      sandbox.now += 8 * day
      try server.set(["down": [String](), "budget": 0, "retry_after": 100])
      _ = try sandbox.run("sync", "--no-history")
    }
    // Firebase has denied them all, but Algolia has not been heard.
    #expect(try sandbox.status("absent") == 0)
    #expect(try sandbox.status("pending") == 1000)
    try server.set(["budget": JSONNull()])
    try syncRepeatedly("--no-history", times: 1, apart: hour)
    let removed = items[500..<1500].filter { !$0.isLive }.map(\.id)
    #expect(try missing(1...2000) == removed)
    #expect(try sandbox.status("absent") == removed.count)
    #expect(try sandbox.status("missing") == 0)
    #expect(try sandbox.coverage("2024-05-10") == ["complete"])
    try sandbox.succeed("verify")

    try server.set(["null_ids": [Int]()])
    try sandbox.succeed("sync", "--day", "2024-05-06..2024-05-15", "--refresh")
    #expect(try missing(1...2000) == [])
    #expect(try sandbox.status("absent") == 0)
    try sandbox.succeed("verify")
  }

  @Test func anEditIsStillPickedUpAfterManyNulls() throws {
    let draft = Item.comment(1005, on: 1004, "Tpyo", time: sandbox.now)
    try server.put([draft])
    try sandbox.succeed("sync", "--no-history")
    try server.put([draft.with { $0.text = "Typo" }])
    try server.set(["null_ids": [draft.id]])
    try syncRepeatedly("--no-history", times: 12, apart: 8 * day)
    try server.set(["null_ids": [Int]()])
    try syncRepeatedly("--no-history", times: 1, apart: 8 * day)
    #expect(try sandbox.ids("search", "typo", "--in", "comments") == [draft.id])
  }

  @Test func pruningSparesWhatCanStillRiseAndLetsALateRiserBack() throws {
    let fresh = Item.story(1006, score: 1, time: sandbox.now - 60)
    try server.put([fresh])
    try sandbox.succeed("sync", "--no-history")
    let old = try #require(items[700..<800].first { $0.isLive && $0.score == 3 })
    let report = try sandbox.succeed("prune", "--below-points", "10", "--json").rows[0]
    #expect(report["still_rising"]?.integer ?? 0 > 0)
    #expect(try missing(fresh.id...fresh.id) == [])
    #expect(try missing(old.id...old.id) == [old.id])

    try server.put([old.with { $0.score = 300 }])
    try server.travel(to: sandbox.now + day, sandbox)
    try sandbox.succeed("sync", "--no-history")
    #expect(try sandbox.ids("search", "points=300") == [old.id])
  }

  @Test func aDumpCountsAndOnlyWhatItLacksIsAskedFor() throws {
    try server.travel(to: mayDay + 20 * day, sandbox)
    let holes = [950, 951, 1500]
    let dump = items.filter { !holes.contains($0.id) }.map { item in
      item.with { $0.score = $0.score.map { _ in 1 } }
    }
    try sandbox.succeed("import", try sandbox.scratch.write("dump.jsonl", dump.jsonLines))
    #expect(try sandbox.coverage("2024-05-09..2024-05-11") == ["complete", "partial", "complete"])
    #expect(try sandbox.status("missing") == 3)

    try sandbox.succeed("sync", "--all")
    let targets = try server.set()["log"]?.elements?.compactMap { $0["target"]?.string } ?? []
    let askedIds = targets.compactMap { $0.removingPrefix("/v0/item/")?.dropLast(5).wholeNumber }
    #expect(askedIds.sorted() == holes + [2000])
    #expect(targets.count { $0.contains("hitsPerPage=1000") && !$0.contains("tags=") } == 0)
    #expect(try sandbox.status("missing") == 0)
    #expect(try sandbox.exported().filter(\.isLive).map(\.score) == items.filter(\.isLive).map(\.score))
    try sandbox.succeed("sync", "--day", "2024-05-02..2024-05-15")
    #expect(try server.requests() == (0, 0))
  }

  @Test func aDumpsEmptyRowsVouchForNothing() throws {
    let lines = items.prefix(1000).map { [450, 451].contains($0.id) ? Item(id: $0.id) : $0 }.jsonLines
    try sandbox.succeed("import", try sandbox.scratch.write("dump.jsonl", lines))
    #expect(try sandbox.coverage("2024-05-05") == ["partial"])
    #expect(try sandbox.status("missing") == 2)
    try sandbox.succeed("verify")
    try sandbox.succeed("sync", "--day", "2024-05-05")
    #expect(try sandbox.coverage("2024-05-05") == ["complete"])
    #expect(try sandbox.exported()[449].time == items[449].time)
    try sandbox.succeed("verify")
  }

  @Test func aRefreshThatIsStoppedGoesOnFromThere() throws {
    try sandbox.succeed("sync", "--all")
    func edit(_ id: Int) throws -> Item {
      try #require(items[id...].first { $0.isComment && $0.isLive }).with { $0.text = "New" }
    }
    let (oldest, newest) = (try edit(10), try edit(1000))
    let blocker = try #require(items.first { !$0.isLive && $0.id > 3 }).id
    try server.put([oldest])
    try server.set(["pages": ["/v0/item/\(blocker).json": ["fault": "hang"] as JSONObject] as JSONObject])
    let stopped = try sandbox.start(["sync", "--all", "--refresh"])
    try eventually("the last chunk") {
      try sandbox.script("sqlite3 archive.db 'SELECT min(first_done) FROM refresh'")
        == "\(Day.launch.number)\n"
    }
    stopped.send(15)
    _ = try stopped.wait()

    try server.serve([:])
    try server.put([newest])
    try sandbox.succeed("sync", "--all", "--refresh")
    #expect(try sandbox.exported().filter { $0.text == "New" }.map(\.id) == [oldest.id])
    try sandbox.succeed("sync", "--all", "--refresh")
    #expect(try sandbox.exported().filter { $0.text == "New" }.map(\.id) == [oldest.id, newest.id])
  }

  @Test func refreshReadsACoveredRangeAgain() throws {
    try sandbox.succeed("sync", "--no-history")
    let comments = items[700..<800].filter { $0.isComment && $0.isLive }
    let changed = [
      comments[0].with { $0.text = "Rewritten" }, comments[1].with { $0.deleted = true }.redacted,
    ]
    try server.put(changed)
    try sandbox.succeed("sync", "--day", "2024-05-08")
    #expect(try sandbox.exported().filter(changed.contains) == [])
    try sandbox.succeed("sync", "--day", "2024-05-08", "--refresh")
    #expect(try sandbox.exported().filter(changed.contains) == changed)
    #expect(try sandbox.run("sync", "--refresh").code == 2)
  }
}
