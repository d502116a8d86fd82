import Basics
import HackerNews
import JSON
import Support
import Testing

/// Syncs on a machine whose clock is wrong. The site has 50 items a day, and stands at noon of its day 30.
struct ClockTests {
  let items = [Item].site(count: 2000, spacing: 1728)
  let start = mayDay + 30 * day + 12 * hour
  let server: StandIn
  let sandbox: Sandbox

  init() throws {
    server = try StandIn(items)
    sandbox = try Sandbox(server: server)
    try server.travel(to: start, sandbox)
  }

  func sync(clockError: Int) throws {
    sandbox.now += clockError
    try sandbox.succeed("sync", "--no-history")
    sandbox.now -= clockError
  }

  func completeDays() throws -> [String] {
    try sandbox.succeed("status", "2024-04..2025", "--json").rows.reversed()
      .filter { $0["coverage"]?.string == "complete" }.compactMap { $0["day"]?.string }
  }

  @Test(arguments: [-24 * day, 30 * day, 400 * day], [true, false])
  func coverageIsTheSameAsWithARightClock(error: Int, isFirstSync: Bool) throws {
    if !isFirstSync { try sync(clockError: 0) }
    try sync(clockError: error)
    #expect(try completeDays() == ["2024-05-28", "2024-05-29", "2024-05-30"])
    try server.travel(to: start + day, sandbox)
    try sync(clockError: 0)
    #expect(try completeDays() == ["2024-05-28", "2024-05-29", "2024-05-30", "2024-05-31"])
    let notable = items[1350...1575].filter { $0.isLive && $0.score ?? 0 >= 100 }.map(\.id)
    #expect(try sandbox.ids("catchup").sorted() == notable)
  }

  @Test func feedsNullsAndEditsGoOnAfterAClockThatRanAhead() throws {
    try sync(clockError: 0)
    try server.travel(to: start + hour, sandbox)
    try server.put([.comment(1528, on: 1526, "[delayed]", time: start + hour - 60)])
    try server.set(["null_ids": [1527]])
    try sync(clockError: 30 * day)

    try server.set(["null_ids": [Int]()])
    try server.put([
      .comment(1528, on: 1526, "Now here", time: start + hour - 60), .story(1529, time: start + hour),
    ])
    try server.travel(to: start + hour + 900, sandbox)
    try sync(clockError: 0)
    #expect(try sandbox.ids("feed", "new").first == 1529)
    #expect(try sandbox.status("pending") == 0)
    #expect(try sandbox.ids("search", "here", "--in", "comments") == [1528])
  }

  @Test func aThreadFetchedUnderAClockOf1970IsReadAgain() throws {
    try sandbox.succeed("import", try sandbox.scratch.write("old.jsonl", Array(items.prefix(5)).jsonLines))
    try server.put([.story(1526, "Tpyo", time: start)])
    sandbox.now = 30
    try sandbox.succeed("sync", "1526")
    try server.put([.story(1526, "Typo", time: start)])
    try server.travel(to: start + 10 * day, sandbox)
    try sync(clockError: 0)
    #expect(try sandbox.ids("search", "typo") == [1526])
  }

  @Test func aClockAYearAheadDeletesNoSnapshot() throws {
    try sync(clockError: 0)
    try server.travel(to: start + 900, sandbox)
    try sync(clockError: 400 * day)
    #expect(
      try sandbox.script("sqlite3 archive.db \"SELECT count(*) FROM feed_snapshot WHERE feed = 'top'\"")
        == "2\n")
  }

  @Test func aFailedFirstSyncDated1970DoesNotStartTheCrawlThere() throws {
    try server.set(["down": ["firebase"]])
    sandbox.now = 30
    #expect(try sandbox.run("sync").code == 75)
    try server.set(["down": [String]()])
    sandbox.now = start
    try sync(clockError: 0)
    #expect(try completeDays() == ["2024-05-28", "2024-05-29", "2024-05-30"])
  }

  @Test func aStoryDated2099HeadsNoListAndClosesNoDay() throws {
    let stray = Item.story(1527, "From the future", score: 900, time: 4_070_908_800)
    try server.put([stray, .story(1528, time: start)])
    try sync(clockError: 0)
    #expect(try sandbox.succeed("day", "--json").rows.first?["day"]?.string == "2024-05-31")
    #expect(try !sandbox.ids("catchup").contains(stray.id))
    #expect(try sandbox.ids("day", "2099-01-01") == [stray.id])
    #expect(try completeDays().last == "2024-05-30")
  }

  @Test func justAfterMidnightTheFirstSyncStillGoesBackThreeDays() throws {
    try server.travel(to: start + 12 * hour + 60, sandbox)
    try sync(clockError: 0)
    #expect(try completeDays() == ["2024-05-29", "2024-05-30"])
  }

  @Test func aRangeWithoutAnEndGoesAsFarAsTheSite() throws {
    sandbox.now = start - 24 * day
    try sandbox.succeed("sync", "--since", "2024-05-29")
    #expect(try sandbox.storedIds().last == 1526)
  }
}
