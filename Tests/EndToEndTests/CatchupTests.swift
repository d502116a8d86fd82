import Basics
import HackerNews
import Support
import Testing

struct CatchupTests {
  @Test func aLateRiserAGrownThreadAndAReplyAllAppearOnce() throws {
    let start = mayDay + 10 * day
    let mine = Item.comment(5, on: 2, time: start - hour, kids: [7]).with { $0.by = "me" }
    let items: [Item] = [
      .story(1, "Before the first sync", score: 900),
      .story(2, "<b>Big</b>", score: 150, time: start - day, kids: [5, 6]),
      .story(3, "Slow", score: 40, time: start - day),
      .story(4, "Small", time: start - day), mine, .comment(6, on: 2, time: start + hour),
      .comment(7, on: 5, "&lt;i&gt;Hello", time: start + hour),
      .story(8, "Weeks later", score: 100, time: start + 30 * day),
    ]
    let server = try StandIn(items)
    let sandbox = try Sandbox(server: server)
    sandbox.environment["HNARCHIVE_USERNAME"] = "me"
    try server.travel(to: start, sandbox)
    try sandbox.succeed("sync")
    try sandbox.succeed("bookmarks", "add", "2")
    #expect(try sandbox.ids("catchup", "--since", "2024") == [2, 1])
    #expect(try sandbox.ids("catchup", "--min-points", "40") == [2, 3])
    let markdown = try sandbox.succeed("catchup", "--format", "markdown").output
    #expect(markdown.contains("## Friday 2024-05-10\n\n- [\\<b\\>Big"))
    #expect(try sandbox.ids("catchup", "--mark-read") == [2])
    #expect(try sandbox.ids("catchup") == [])

    try server.put([items[2].with { $0.score = 120 }])
    try server.travel(to: start + 31 * day, sandbox)
    try sandbox.succeed("sync")
    let rows = try sandbox.succeed("catchup", "--json").rows
    #expect(
      rows.map { "\($0["id"]?.integer ?? 0) \($0["section"]?.string ?? "")" } == [
        "7 replies", "8 stories", "3 stories", "2 bookmarks",
      ])
    #expect(rows[3]["new_comments"]?.integer == 2)
    #expect(try sandbox.succeed("catchup").output.contains("2 new comments: hnarchive show 2 --new"))
    #expect(try sandbox.succeed("catchup", "--format", "html").output.contains("&lt;i&gt;Hello"))
    #expect(try sandbox.ids("catchup", "--limit", "2", "--mark-read") == [7, 8])
    let html = try sandbox.succeed("catchup", "--format", "html", "--mark-read").output
    #expect(html.contains("Slow</a>"))
    #expect(!html.contains("Hello"))
    #expect(!html.contains("<b>"))
    #expect(!html.contains("Weeks later"))
    let quiet = try sandbox.succeed("catchup", "--format", "html")
    #expect(quiet.output == "")
    #expect(quiet.errors == "")
    #expect(try sandbox.ids("show", "2", "--new").contains(6))
  }

  @Test func mutesApplyToEveryListButNeverToBookmarks() throws {
    let server = try StandIn(fixture: "site.jsonl")
    defer { withExtendedLifetime(server) {} }
    let sandbox = try Sandbox(server: server)
    try sandbox.succeed("sync")
    try sandbox.succeed("mute", "add", "rust", "site:atlas.example.net", "by:user_oak")
    try sandbox.succeed("bookmarks", "add", "8")
    for list in [
      ["day", "2024-05-01"], ["feed", "top"], ["search", "date:2024-05-01"],
      ["catchup", "--min-points", "50"],
    ] {
      let (muted, all) = (
        try sandbox.run(list + ["--json"]), try sandbox.run(list + ["--json", "--no-mute"]).ids
      )
      let hidden = try all.filter { try !muted.ids.contains($0) }
      #expect(hidden.contains(12), "\(list)")
      #expect(hidden.contains(20), "\(list)")
      #expect(try muted.ids.contains(8), "\(list)")
      #expect(muted.errors.contains("Hid \(hidden.count) muted items"), "\(list)")
    }
    let thread = try sandbox.succeed("show", "9")
    #expect(thread.output.contains("[muted]"))
    #expect(thread.output.contains("one snapshot"))
    #expect(!thread.output.contains("machinery"))
    try sandbox.succeed("mark", "read", "--day", "2024-05-01")
    try sandbox.succeed("mute", "remove", "RUST", "by:user_oak")
    #expect(try sandbox.ids("day", "2024-05-01", "--unread") == [20])
    #expect(try sandbox.succeed("mute").output == "site:atlas.example.net\n")
  }
}

extension CatchupTests {
  @Test func aBookmarkFromAClockThatRanAheadGrowsAllTheSame() throws {
    let sandbox = try Sandbox(items: [.story(1, score: 1), .comment(2, on: 1)])
    sandbox.now += 400 * day
    try sandbox.succeed("bookmarks", "add", "1")
    #expect(try sandbox.ids("catchup") == [])
    try sandbox.succeed("import", try sandbox.scratch.write("more.jsonl", [Item.comment(3, on: 1)].jsonLines))
    #expect(try sandbox.succeed("catchup", "--json").rows.map { $0["new_comments"]?.integer } == [1])
  }
}
