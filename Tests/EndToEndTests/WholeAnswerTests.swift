import HackerNews
import Support
import Testing

/// An answer is whole, or says what it lacks.
struct WholeAnswerTests {
  let sandbox: Sandbox

  init() throws {
    let stories = (1...3).map { id in
      Item.story(id, "Walrus", score: 100 * id, time: mayDay + (id - 1) * day / 2).with {
        $0.url = "https://example.com/a"
        $0.by = "ash"
      }
    }
    sandbox = try Sandbox(items: stories + [.comment(4, on: 1), .comment(5, on: 1)])
  }

  @Test(
    arguments: [
      ("search walrus", 3), ("day 2024-05", 3), ("show 1", 3), ("related 1", 2), ("user ash", 3),
      ("bookmarks", 2),
      ("bookmarks tags", 2), ("bookmarks export", 2), ("mute", 2), ("watch", 2), ("undo --list", 4),
      ("status 2024-05-01..2024-05-02", 2), ("top authors --in all", 2),
    ], ["", "--json"])
  func aCutListSaysSoAndAWholeOneDoesNot(list: (words: String, count: Int), format: String) throws {
    try sandbox.script(
      """
      hnarchive bookmarks add 1 2 --tag a,b; hnarchive mute add seal orca
      hnarchive watch add a seal; hnarchive watch add b orca
      """)
    func errors(limit: Int) throws -> String {
      try sandbox.script("hnarchive \(list.words) \(format) --limit \(limit) 2>&1 > /dev/null")
    }
    #expect(try errors(limit: list.count - 1).contains("--limit 0"))
    #expect(try !errors(limit: list.count).contains("--limit 0"))
  }

  @Test(arguments: ["csv", "html", "markdown"]) func aCutDocumentSaysSo(format: String) throws {
    for words in [["search", "walrus"], ["day"], ["catchup"]] {
      #expect(
        try sandbox.run(words + ["--format", format, "--limit", "2"]).errors.contains("--limit 0"), "\(words)"
      )
    }
  }

  @Test func aDayThatIsCutAtItsTopSaysSo() throws {
    #expect(try sandbox.succeed("day", "--top", "1", "--json").errors.contains("--top 0"))
    #expect(try !sandbox.succeed("day", "--top", "2", "--json").errors.contains("--top 0"))
  }

  @Test(arguments: [[], ["--json"], ["--format", "csv"], ["--prefix"]])
  func hitsFromAThinArchiveComeWithAWordOfThat(flags: [String]) throws {
    let outcome = try Sandbox(items: [.story(500, "Walrus")]).run(["search", "walrus"] + flags)
    #expect(outcome.output.contains("Walrus") && outcome.errors.contains("covers too little"))
  }

  @Test func quietKeepsTheRowsAndDropsTheNotices() throws {
    let sandbox = try Sandbox(items: [.story(500, "Walrus"), .story(501, "Walrus")])
    let outcome = try sandbox.succeed("search", "walrus", "--limit", "1", "--quiet")
    #expect(outcome.output.contains("Walrus") && outcome.errors == "")
    #expect(try sandbox.succeed("search", "walrus", "--count", "-q").output == "2\n")
    try sandbox.succeed("bookmarks", "add", "500")
    #expect(try sandbox.succeed("search", "is:bookmarked").errors == "")
  }

  @Test func aStaleArchiveSaysSoWhereThatMatters() throws {
    let server = try StandIn(fixture: "site.jsonl")
    let sandbox = try Sandbox(server: server)
    try sandbox.succeed("sync", "--all")
    sandbox.now += 20 * day
    for words in [["search", "rust", "date:7d"], ["top", "sites", "date:7d"], ["catchup"]] {
      #expect(
        try sandbox.run(words + ["--json"]).errors.contains("The last sync was 20 days ago"), "\(words)")
    }
    #expect(try sandbox.succeed("search", "rust", "date:2023", "--json").errors == "")
  }

  @Test(arguments: ["America/Los_Angeles", "Asia/Tokyo"]) func noticesNameTheUsersDays(zone: String) throws {
    let sandbox = try Sandbox(items: [.story(500, "Walrus")])
    #expect(
      try sandbox.succeed("day", "2024-04-20", "--tz", zone).errors.contains(
        "for 2024-04-20; 'hnarchive sync --day 2024-04-20 "))
    #expect(
      try sandbox.succeed("search", "a", "date:2024-04-20", "--tz", zone).errors.contains(
        "0 of 1 day. 'hnarchive sync --day 2024-04-20 "))
  }

  @Test func aDigestSaysItselfWhatItLacks() throws {
    let outcome = try sandbox.succeed("catchup", "--since", "2024-05-01", "--format", "markdown")
    #expect(outcome.output.contains("may lack stories"))
    #expect(outcome.errors == "")
  }

  @Test func daysAreTheMachinesOwn() throws {
    // 19:00 on 1 May in California.
    sandbox.now = mayDay + day + 2 * hour
    sandbox.environment["TZ"] = "America/Los_Angeles"
    #expect(try sandbox.ids("day", "today") == [3, 2])
    #expect(try sandbox.ids("day", "today", "--tz", "UTC") == [3])
  }

  @Test(arguments: ["", "--plain"]) func inAPagerOnlyTheFirstScreenIsRead(flag: String) throws {
    let sandbox = try Sandbox(items: [.story(1)] + (2...101).map { .comment($0, on: 1) })
    let terminal = try Tmux(sandbox)
    try terminal.enter("PAGER='cat > /dev/null' hnarchive show 1 \(flag); echo done$((1 + 1))")
    try terminal.expect("done2")
    try terminal.expect("Only the first screen")
    let read = try sandbox.ids("search", "is:read", "--in", "all", "--sort", "oldest")
    #expect((3...12).contains(read.count) && read == Array(1...read.count))
  }
}
