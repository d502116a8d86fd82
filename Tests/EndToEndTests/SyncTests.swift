import Basics
import HackerNews
import JSON
import Support
import Testing

struct SyncTests {
  /// Twenty days, of which the clock starts at the end of the tenth.
  let items = [Item].site(count: 2000, spacing: 864)
  let start = mayDay + 10 * day - 1
  let server: StandIn
  let sandbox: Sandbox

  init() throws {
    server = try StandIn(items)
    sandbox = try Sandbox(server: server)
    try server.travel(to: start, sandbox)
  }

  /// The items as the site has them when `highest` is its newest.
  func site(_ ids: ClosedRange<Int>, highest: Int? = nil) -> [Item] {
    items[(ids.lowerBound - 1)..<ids.upperBound].map { item in
      item.with {
        $0.kids = ($0.kids?.filter { $0 <= highest ?? ids.upperBound }).flatMap { $0.isEmpty ? nil : $0 }
      }
    }
  }

  @Test func aFirstSyncStoresRecentDaysFeedsAndHistory() throws {
    let outcome = try sandbox.succeed("sync")
    #expect(outcome.output.lines.count == 2)
    #expect(
      outcome.errors.lines.map { $0.cut(at: ":")?.before } == [
        "Comments in the archive", "The rest of the site", nil,
      ])
    let stored = try sandbox.exported()
    #expect(stored.filter { $0.id > 600 } == site(601...1000))
    #expect(
      Set(stored.map(\.id)).isSuperset(
        of: items.prefix(600).filter { $0.isLive && $0.score ?? 0 >= 100 }.map(\.id)))
    #expect(
      try sandbox.coverage("2024-05-06..2024-05-11") == [
        "none", "partial", "complete", "complete", "complete", "notable",
      ])
    #expect(try sandbox.succeed("day", "2024-05-02", "--min-points", "100").errors == "")
    #expect(try sandbox.succeed("day", "2024-05-02").errors.contains("only the stories with 100 points"))

    let top = try sandbox.succeed("feed", "top", "--json").rows
    #expect(top.map { $0["rank"]?.integer } == Array(1...60))
    let oldest = top.compactMap { $0["id"]?.integer }.min() ?? .max
    let shown = try sandbox.succeed("show", String(oldest))
    #expect(oldest < 600)
    #expect(!shown.errors.contains("not archived"))
    #expect(
      try sandbox.shell("sqlite3 archive.db 'SELECT count(best_rank), min(best_rank) FROM stories'").output
        == "30|1\n")

    let heads = try server.set()["log"]?.elements?.compactMap { $0["head"]?.string } ?? []
    #expect(!heads.isEmpty)
    #expect(heads.allSatisfy { $0.contains("User-Agent: hnarchive/") && $0.contains("gzip") })
    #expect(try sandbox.succeed("sync", "--quiet").output == "")
    #expect(try server.requests() == (7, 0))
  }

  @Test func aWeekAwayIsCaughtUpAndThenSyncsAreCheap() throws {
    try sandbox.succeed("sync", "--no-history")
    #expect(try sandbox.coverage("2024-05-01") != ["notable"])
    try server.travel(to: start + 7 * day, sandbox)
    try sandbox.succeed("sync", "--no-history")
    #expect(try sandbox.exported().filter { $0.id > 600 } == site(601...1700))
    for step in 1...10 {
      try server.travel(to: start + 7 * day + step * 900, sandbox)
      try sandbox.succeed("sync", "--no-history")
      let (firebase, algolia) = try server.requests()
      #expect(firebase + algolia < 60)
    }
  }

  @Test func editsDelaysMovesAndLateRisersArePickedUp() throws {
    let young = [
      Item.story(1001, "First title", time: start, kids: [1002, 1003]),
      .comment(1002, on: 1001, "[delayed]", time: start),
      .comment(1003, on: 1001, "Tpyo", time: start, kids: [1004]),
      .comment(1004, on: 1003, "Secret", time: start),
      .story(1005, "Duplicate", time: start),
    ]
    let later = items.dropFirst(1005).map { $0.with { $0.time = start + 100 * day } }
    try server.put(young + later)
    try sandbox.succeed("sync")
    try server.put([young[1].with { $0.text = "Now here" }])
    try server.travel(to: start + 900, sandbox)
    try sandbox.succeed("sync")
    #expect(try sandbox.ids("search", "here", "--in", "comments") == [1002])

    let riser = try #require(items.first { $0.isLive && $0.score == 3 }).with { $0.score = 150 }
    try server.put([
      young[0].with { ($0.title, $0.kids) = ("Second title", [1002]) },
      young[2].with { ($0.text, $0.parent) = ("Typo", 1005) },
      young[3].with { $0.deleted = true }.redacted, young[4].with { $0.kids = [1003] }, riser,
    ])
    try server.travel(to: start + day, sandbox)
    try sandbox.succeed("sync")
    #expect(try sandbox.ids("search", "second title") == [1001])
    #expect(try sandbox.ids("search", "first title") == [])
    #expect(try sandbox.ids("search", "typo story:1005") == [1003])
    #expect(try sandbox.ids("search", "points=150") == [riser.id])
    #expect(try sandbox.ids("search", "secret", "--in", "comments") == [])
    #expect(try !sandbox.succeed("export").output.contains("Secret"))
    #expect(try sandbox.succeed("show", "1005", "--removed").output.contains("Secret"))

    try sandbox.succeed("prune", "--removed")
    #expect(try !contents(of: sandbox.archivePath).lowercased().contains("secret"))
    try sandbox.succeed("verify")
  }

  @Test func aReplyToAnOldThreadBringsItsAncestorsAndTheirOrder() throws {
    try sandbox.succeed("sync", "--no-history")
    let parent = try #require(items.first { $0.isComment && $0.isLive })
    try server.put([
      .comment(1001, on: parent.id, time: start), parent.with { $0.kids = [1001] + ($0.kids ?? []) },
    ])
    try sandbox.succeed("sync", "--no-history")
    #expect(try sandbox.succeed("show", "1001", "--json").rows.first?["type"]?.string == "story")
    #expect(try sandbox.exported().first { $0.id == parent.id }?.kids?.first == 1001)
  }

  @Test func aNullIsPendingThenRetriedThenAbsent() throws {
    let dead = try #require(items.prefix(990).last { $0.dead && $0.isComment }).id
    let live = items.prefix(990).filter { $0.isLive && $0.isComment }.suffix(2).map(\.id)
    try server.set(["null_ids": [dead] + live])
    try sandbox.succeed("sync", "--no-history")
    #expect(try sandbox.status("pending") == 3)
    try server.set(["null_ids": [dead, live[0]]])
    var pending: [Int?] = []
    for _ in 1...10 {
      try server.travel(to: sandbox.now + (pending.count < 3 ? 1000 : 8 * day), sandbox)
      try sandbox.succeed("sync", "--no-history")
      pending.append(try sandbox.status("pending"))
    }
    // The live one that Firebase never gives comes from Algolia.
    #expect(pending == [2, 2, 1, 1, 1, 1, 1, 1, 1, 0])
  }

  @Test func syncingAnIdStoresItsWholeThread() throws {
    let comment = try #require(
      items.prefix(500).last { $0.isLive && $0.parent.map { items[$0 - 1].isComment } == true })
    let root = try #require(Array(sequence(first: comment) { $0.parent.map { items[$0 - 1] } }).last)
    func thread(_ id: Int) -> [Int] {
      [id] + (items[id - 1].kids ?? []).filter { $0 <= 1000 }.flatMap(thread)
    }
    try sandbox.succeed("sync", String(comment.id))
    #expect(try sandbox.ids("show", String(root.id), "--dead", "--removed") == thread(root.id))
    #expect(try sandbox.status("items") == thread(root.id).count)
  }

  @Test func aLoopOfParentsEnds() throws {
    try server.put([.comment(5, on: 6, kids: [6, 5]), .comment(6, on: 5, kids: [5])])
    try sandbox.succeed("sync", "5")
    #expect(try sandbox.ids("show", "5") == [6, 5])
  }

  @Test func fetchGetsWhatIsMissingFirst() throws {
    let story = try #require(items.first { $0.isPost && $0.isLive && $0.kids != nil })
    #expect(try sandbox.ids("show", String(story.id), "--fetch").count > 1)
    let third = try sandbox.succeed("day", "2024-05-03", "--fetch", "--json")
    #expect(try third.ids.count == items[200..<300].count { $0.isPost && $0.isLive })
    #expect(third.errors.isEmpty)
    #expect(try sandbox.succeed("user", "author", "--fetch").output.hasPrefix("author · "))
    #expect(try sandbox.run("sync", "--user", "nobody").code == 1)
    try server.set(["down": ["firebase"]])
    let offline = try sandbox.run("show", String(story.id), "--fetch", "--json")
    #expect(offline.code == 75)
    #expect(try offline.ids.first == story.id)
  }

  @Test func aBookmarkedIdIsFetchedByTheNextSync() throws {
    try sandbox.succeed("bookmarks", "add", "2")
    try sandbox.succeed("sync", "--no-history")
    #expect(try sandbox.succeed("bookmarks", "--json").rows.first?["time"]?.integer == items[1].time)
    #expect(try sandbox.succeed("show", "2").errors == "")
  }

  @Test func proxyVariablesAreHonoured() throws {
    sandbox.environment["HNARCHIVE_FIREBASE_URL"] = "http://127.0.0.1:1/v0"
    sandbox.environment["http_proxy"] = server.origin
    try sandbox.succeed("sync", "1")
    #expect(try sandbox.ids("show", "1").first == 1)
  }

  @Test func oldFeedSnapshotsAreThinned() throws {
    // Their age is measured against the site's newest items.
    try server.put([2001, 2002].map { .story($0, time: start + 20 * day) })
    for step in [0, 900, 1800, day, day + 2 * hour, 20 * day] {
      try server.travel(to: start + 1 + step, sandbox)
      try sandbox.succeed("sync", "--no-history")
    }
    #expect(
      try sandbox.shell("sqlite3 archive.db \"SELECT count(*) FROM feed_snapshot WHERE feed = 'top'\"").output
        == "3\n")
  }
}
