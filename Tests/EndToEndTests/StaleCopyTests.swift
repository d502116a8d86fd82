import HackerNews
import JSON
import Support
import Testing

/// Copies that were right once, and how syncs catch up with the site.
struct StaleCopyTests {
  /// Six days of 100 items.
  let items = [Item].site(count: 600, spacing: 864)
  let server: StandIn
  let sandbox: Sandbox

  init() throws {
    server = try StandIn(items)
    sandbox = try Sandbox(server: server)
    try server.travel(to: mayDay + 6 * day, sandbox)
  }

  func take(_ dump: [Item]) throws {
    try sandbox.succeed("import", try sandbox.scratch.write("dump.jsonl", dump.jsonLines))
  }

  func stored(_ id: Int) throws -> Item? { try sandbox.exported().first { $0.id == id } }

  func live(after id: Int, where test: (Item) -> Bool) throws -> Item {
    try #require(items.first { $0.id > id && $0.isLive && test($0) })
  }

  /// The site goes on for so many days more.
  func advance(days: Int) throws {
    let end = mayDay + (6 + days) * day
    try server.put((1...5).map { .story(600 + $0, time: end - 60 + $0) })
    try server.travel(to: end, sandbox)
  }

  @Test(arguments: [["--refresh", "--day", "2024-05-02"], ["--day", "2024-05-02", "--stories-only"]])
  func aStoryThatADumpHasAsDeadIsRevived(words: [String]) throws {
    let story = try live(after: 110, where: \.isPost)
    try take([story.with { $0.dead = true }])
    #expect(try sandbox.run(["sync"] + words).code == 0)
    #expect(try stored(story.id) == story)
  }

  @Test func aDumpThatHasAnItemAsDeletedMakesTheNextSyncAsk() throws {
    let comment = try live(after: 110, where: \.isComment)
    try sandbox.succeed("sync", String(comment.id))
    try advance(days: 1)
    let deleted = comment.with { $0.deleted = true }.redacted
    try server.put([deleted])
    try take([deleted])
    #expect(try stored(comment.id) == comment)
    try sandbox.succeed("sync")
    #expect(try stored(comment.id) == deleted)
  }

  @Test func aRefreshOfStoriesFindsDeletionsAndLostPoints() throws {
    let gone = try live(after: 110, where: \.isPost)
    let fallen = try live(after: gone.id) { $0.points > 100 }
    try sandbox.succeed("sync", "--day", "2024-05-02", "--stories-only")
    try server.put([gone.with { $0.deleted = true }.redacted, fallen.with { $0.score = 7 }])
    try sandbox.succeed("sync", "--day", "2024-05-02", "--stories-only", "--refresh")
    #expect(try stored(gone.id)?.deleted == true)
    #expect(try stored(fallen.id)?.score == 7)
  }

  @Test func commentsAreReadOnceMoreWhenTheirThreadsClose() throws {
    try sandbox.succeed("sync")
    let deleted = try live(after: 320, where: \.isComment).with { $0.deleted = true }.redacted
    let killed = try live(after: 420, where: \.isComment).with { $0.dead = true }
    try server.put([deleted, killed])
    try advance(days: 17)
    try sandbox.succeed("sync")
    #expect(try [stored(deleted.id), stored(killed.id)] == [deleted, killed])
    #expect(try sandbox.script("sqlite3 archive.db 'SELECT count(*) FROM open_day'") == "0\n")
  }

  @Test(arguments: [
    ["sync"], ["sync", "--no-history"], ["sync", "--all", "--stories-only", "--min-points", "300"],
  ])
  func frozenPointsAreNotPrunedByAndASyncSettlesThem(words: [String]) throws {
    try take(items.map { $0.with { if $0.isPost { ($0.score, $0.descendants) = (1, 0) } } })
    let counts = try sandbox.succeed("prune", "--below-points", "10", "--json").rows.first
    #expect(counts?["items"]?.integer == 0)
    #expect(counts?["unsettled"]?.integer == items.count(where: \.isPost))
    #expect(try sandbox.run(words).code == 0)
    let best = items[100..<200].filter { $0.isLive && $0.points >= 300 }.map(\.id)
    #expect(try Set(sandbox.ids("day", "2024-05-02", "--min-points", "300")) == Set(best))
    #expect(
      try sandbox.succeed("prune", "--below-points", "10", "--json").rows.first?["unsettled"]?.integer == 0)
    let kept = Set(try sandbox.storedIds())
    #expect(kept.count < items.count)
    #expect(kept.isSuperset(of: items.filter { $0.isLive && $0.points >= 10 }.map(\.id)))
  }

  @Test func aJobGetsItsTextAlsoInAnArchiveOfAnEarlierRelease() throws {
    let job = Item.story(130, "Hiring", time: mayDay + 129 * 864).with {
      ($0.type, $0.text) = ("job", "Potters")
    }
    try server.put([job])
    try sandbox.succeed("sync", "--day", "2024-05-02", "--stories-only")
    #expect(try stored(130) == job)
    try sandbox.script(
      """
      sqlite3 archive.db "UPDATE item SET text = NULL WHERE id = 130; PRAGMA user_version = 2;
        DROP TABLE unsettled_day; DROP TABLE open_day; DROP TABLE rise; DROP TABLE dumped_day"
      hnarchive verify --repair
      """)
    try sandbox.succeed("sync")
    #expect(try stored(130) == job)
  }

  @Test func aDayIsSyncedAsTheUsersZoneHasIt() throws {
    sandbox.environment["HNARCHIVE_TZ"] = "America/Los_Angeles"
    try sandbox.succeed("sync", "--day", "2024-05-02")
    let times = (mayDay + day + 7 * hour)..<(mayDay + 2 * day + 7 * hour)
    let stories = items.filter { $0.isPost && $0.isLive && times.contains($0.time ?? 0) }
    let listed = try sandbox.succeed("day", "2024-05-02", "--json")
    #expect(try Set(listed.ids) == Set(stories.map(\.id)))
    #expect(listed.errors == "")
  }

  @Test(arguments: ["--jitter", "--max-time"])
  func anEndlessDurationIsRefused(flag: String) throws {
    let outcome = try sandbox.run("sync", flag, "99999999999999999999999h")
    #expect(outcome.code == 2)
    #expect(outcome.errors.contains("a year at most"))
  }

  @Test func anImportSaysOnceThatItFoundFrozenPoints() throws {
    let frozen = items.map { $0.with { if $0.isPost { ($0.score, $0.descendants) = (1, 0) } } }
    let file = try sandbox.scratch.write("dump.jsonl", frozen.jsonLines)
    #expect(
      try sandbox.succeed("import", file).errors
        == "The points of 6 days look frozen near posting time; the next syncs settle them.\n")
    #expect(try sandbox.succeed("import", file).errors == "")
    for words in [["day", "--min-points", "300"], ["search", "points:300.."], ["catchup"]] {
      #expect(try sandbox.run(words + ["--json"]).errors.contains("a dump that froze them early"), "\(words)")
    }
  }

  @Test func anEarlierReleasesServerTakesNothingBack() throws {
    let story = Item.story(601, "First title", time: mayDay + 6 * day - 9, kids: [602])
    let comment = Item.comment(602, on: 601, time: mayDay + 6 * day - 8)
    let current = [story.with { $0.title = "Second title" }, comment.with { $0.deleted = true }.redacted]
    try server.put(current)
    try sandbox.succeed("sync", "601")
    let policy =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
      + "manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    let pages = [story, comment].map { item -> (String, any JSONWritable) in
      let headers: JSONObject = ["Content-Security-Policy": policy]
      return (
        "/v0/item/\(item.id).json", ["body": item.firebaseJSON.jsonText, "headers": headers] as JSONObject
      )
    }
    try server.serve(Dictionary(uniqueKeysWithValues: pages))
    try sandbox.succeed("sync", "601")
    #expect(try stored(601)?.title == "Second title")
    #expect(try stored(602)?.deleted == true)
  }
}
