import HackerNews
import Support
import Testing

/// Files whose ids are not the site's.
struct ForeignDumpTests {
  let items = [Item].site(count: 200, spacing: 900)
  let foreign = (1...40).map { id in
    Item.story(id, "Scraped \(id)", score: 900, time: mayDay + 400 * day + id).with {
      ($0.by, $0.url, $0.text) = ("stranger", "https://scraped.example/\(id)", "Scraped words")
    }
  }

  func shown(_ items: [Item]) -> [Item] { items.map { $0.redacted.with { $0.kids = nil } } }

  @Test func aFileThatContradictsTheArchiveIsRefusedWhole() throws {
    let sandbox = try Sandbox(items: Array(items[20...]))
    let outcome = try sandbox.run("import", try sandbox.scratch.write("scraped.jsonl", foreign.jsonLines))
    #expect(outcome.code == 1)
    #expect(
      outcome.errors.contains("its ids are not the site's: id 21 is a story by stranger of 2025-06-05 here"))
    #expect(try sandbox.exported() == Array(items[20...]))
    #expect(try sandbox.run("import", "scraped.jsonl", "--dry-run").code == 1)
  }

  @Test func aFileIsHeldAgainstTheOnesBeforeItAndSparesTheOnesAfter() throws {
    let sandbox = try Sandbox()
    let files = [Array(items[20..<100]), foreign, Array(items[100...])]
    let paths = try files.enumerated().map { try sandbox.scratch.write("\($0).jsonl", $1.jsonLines) }
    #expect(try sandbox.run(["import"] + paths).code == 1)
    #expect(try sandbox.exported() == Array(items[20...]))
  }

  @Test func oneRecordThatContradictsTheArchiveIsABadRecord() throws {
    let sandbox = try Sandbox(items: Array(items[..<30]))
    let file = try sandbox.scratch.write("mixed.jsonl", ([foreign[0]] + items[1...]).jsonLines)
    let outcome = try sandbox.run("import", file, "--json")
    #expect(outcome.code == 1)
    #expect(try outcome.rows.first?["bad"]?.integer == 1)
    #expect(try sandbox.exported() == items)
  }

  @Test func idsThatDoNotFitBetweenTheSitesOwnAreRefused() throws {
    let server = try StandIn(items)
    let sandbox = try Sandbox(server: server)
    try server.travel(to: mayDay + 3 * day, sandbox)
    try sandbox.succeed("sync", "--day", "2024-05-02")
    let before = try sandbox.exported()
    let outcome = try sandbox.run("import", try sandbox.scratch.write("scraped.jsonl", foreign.jsonLines))
    #expect(outcome.errors.contains("but the site gave out id"))
    #expect(try sandbox.exported() == before)
  }

  @Test func rowNumbersThatDoNotFollowTimeAreRefusedByAnEmptyArchive() throws {
    let sandbox = try Sandbox()
    let rows = (1...40).map { "\($0),Scraped,https://a.example/\($0),9,ann,\(mayDay - $0 * hour)\n" }
    let file = try sandbox.scratch.write("scraped.csv", "id,title,url,points,author,time\n" + rows.joined())
    let outcome = try sandbox.run("import", file)
    #expect(outcome.code == 1)
    #expect(outcome.errors.contains("they run 1, 2, 3"))
    #expect(try sandbox.storedIds() == [])
  }

  @Test func commentsFarBelowTheirStoryAreRefused() throws {
    let sandbox = try Sandbox(importing: "cases/first-items.jsonl")
    let before = try sandbox.exported()
    try sandbox.script("sqlite3 x.db < \"$1\"", fixture("cases/row-numbers.sql"))
    let outcome = try sandbox.run("import", "x.db")
    #expect(outcome.code == 1)
    #expect(outcome.errors.contains("its id, 1, is far below that of its story, 43000100"))
    #expect(try sandbox.exported() == before)
  }

  @Test(arguments: [["--all"], ["--day", "2024-05-01"], ["--day", "2025-06-05"]])
  func aRefreshMendsAnArchiveThatTookThemFirst(range: [String]) throws {
    let later = (201...204).map { Item.story($0, time: mayDay + 402 * day + $0) }
    let server = try StandIn(items + later)
    let sandbox = try Sandbox(server: server)
    try server.travel(to: mayDay + 403 * day, sandbox)
    try sandbox.succeed("import", try sandbox.scratch.write("scraped.jsonl", foreign.jsonLines))
    #expect(try sandbox.run(["sync", "--refresh"] + range).code == 0)
    #expect(try shown(sandbox.exported()).prefix(40) == shown(items).prefix(40))
    #expect(try sandbox.ids("search", "scraped") == [])
    try sandbox.succeed("verify")
  }

  @Test func aRefreshMendsWhatAnEarlierReleaseBlended() throws {
    let server = try StandIn(items)
    let sandbox = try Sandbox(server: server)
    try server.travel(to: mayDay + 3 * day, sandbox)
    try sandbox.succeed("sync", "--all")
    try sandbox.script(
      """
      sqlite3 archive.db "UPDATE item SET title = coalesce(title, 'Scraped'), url = 'https://scraped.example/',
        text = coalesce(text, 'Scraped words'), score = 900 WHERE id <= 40 AND NOT dead AND NOT deleted"
      hnarchive verify --repair
      """)
    try sandbox.succeed("sync", "--all", "--refresh")
    #expect(try shown(sandbox.exported()) == shown(items))
  }

  @Test func theTimeOfPostingWinsOverThatOfTheScrape() throws {
    #expect(try Sandbox(importing: "cases/scrape-time.csv").exported().map(\.time) == [1_740_859_875])
  }

  @Test func aTableOfKidsGivesTheOrderOfReplies() throws {
    let sandbox = try Sandbox()
    try sandbox.script("sqlite3 x.db < \"$1\"", fixture("cases/kids-table.sql"))
    #expect(try sandbox.succeed("import", "x.db").errors == "")
    #expect(try sandbox.ids("show", "40000011") == [40_000_011, 40_000_013, 40_000_012])
  }

  @Test(arguments: [12, 40, 280], [false, true])
  func rowNumbersInFirebasesShapeAreRefusedToo(count: Int, isShuffled: Bool) throws {
    let sandbox = try Sandbox()
    let rows = (1...count).map {
      Item.story($0, time: isShuffled ? mayDay + $0 * 23 % 29 * day : mayDay - $0 * 20)
    }
    let outcome = try sandbox.run("import", try sandbox.scratch.write("rows.jsonl", rows.jsonLines))
    #expect(outcome.code == 1)
    #expect(outcome.errors.contains("they run 1, 2, 3"))
    #expect(try sandbox.storedIds() == [])
  }

  @Test(arguments: [12, 40])
  func aFewRedatedStoriesAreNoRowNumbers(count: Int) throws {
    let rows = (1...count).map { Item.story($0, time: mayDay + ([1, 2, 5, 9].contains($0) ? 2 * day : $0)) }
    #expect(try Sandbox(items: rows).storedIds() == Array(1...count))
  }

  @Test(arguments: [
    ("author,time,published_at", 2), ("author,timestamp,posted", 2), ("author,timestamp,created_utc", 2),
    ("by,time,published_at", 1), ("by,time,posted_at", 1),
  ])
  func aTimeNamedForPostingWinsExceptOverFirebasesOwn(columns: String, winner: Int) throws {
    let sandbox = try Sandbox()
    let table = "id,title,points,\(columns)\n43000100,Kiln,9,ann,\(mayDay + 1),\(mayDay + 2)\n"
    try sandbox.succeed("import", try sandbox.scratch.write("times.csv", table))
    #expect(try sandbox.exported().map(\.time) == [mayDay + winner])
  }
}
