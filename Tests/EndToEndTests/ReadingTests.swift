import Basics
import HackerNews
import JSON
import Support
import Testing

struct ReadingTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox(importing: "odd-items.jsonl") }

  @Test func oddItemsComeThroughImportAndSyncWhole() throws {
    let original = try contents(of: fixture("odd-items.jsonl")).lines.dropLast().compactMap {
      Item(firebase: try JSONValue(parsing: $0))
    }
    #expect(try sandbox.exported() == original)
    #expect(original.count == 34)

    let server = try StandIn(fixture: "odd-items.jsonl")
    let synced = try Sandbox(server: server)
    try synced.succeed("sync", "--all")
    // Algolia gives no reply order, and does not tell an empty link from none.
    func essence(_ item: Item) -> Item { item.with { ($0.kids, $0.url) = (nil, $0.url?.nonEmpty) } }
    #expect(try synced.exported().map(essence) == original.map(essence))
  }

  @Test func dayListsLiveStoriesByPoints() throws {
    #expect(try sandbox.ids("day", "2024-05-01", "--min-points", "300") == [34, 2])
    #expect(try sandbox.ids("day", "2024-04-30..2024-05-01", "--top", "2") == [34, 2, 1])
    #expect(
      try sandbox.ids("day", "2024-05-01", "--min-points", "40", "--sort", "time", "--limit", "3") == [
        34, 27, 18,
      ])
    #expect(try sandbox.ids("day", "2024-05-01", "--min-points", "40").suffix(3) == [12, 8, 4])
    #expect(try sandbox.ids("day", "2024-05-01", "--min-points", "300", "--tz", "Asia/Tokyo") == [1, 2])
    #expect(try sandbox.ids("day", "--min-points", "300", "--tz", "America/New_York") == [34, 1, 2])
    let outcome = try sandbox.succeed("day", "2024-05-01", "--min-points", "300")
    #expect(outcome.output.lines[0] == "Wednesday 2024-05-01")
    #expect(outcome.output.lines[2] == "    301    0  34  Last second of the first of May (example.com)")
    #expect(outcome.errors.contains("'hnarchive sync --day 2024-05-01 --stories-only'"))
  }

  @Test func showPrintsTheThreadDepthFirst() throws {
    let rows = try sandbox.succeed("show", "18", "--json").rows
    #expect(rows.map { $0["id"]?.integer } == [18, 22, 19, 20, 21, 23, 24, 26])
    #expect(rows.map { $0["depth"]?.integer } == [0, 1, 1, 1, 2, 1, 1, 1])
    #expect(rows[4]["story"]?.integer == 18)
    #expect(rows[4]["day"]?.string == "2024-05-01")
    #expect(try sandbox.ids("show", "18", "--dead").contains(25))
    #expect(try sandbox.ids("show", "18", "--depth", "0") == [18])
    #expect(try sandbox.ids("show", "https://news.ycombinator.com/item?id=21") == [18, 20, 21])
    #expect(try sandbox.ids("show", "27") == [27, 28, 29])
    let text = try sandbox.succeed("show", "18", "--width", "40").output
    for part in [
      "▌ quoted words", "/to/zebra?x=1&y=2\n", "\n      swap();\n", "[deleted]", "│ An orphan",
      "<cloud> and &lt;",
    ] {
      #expect(text.contains(part))
    }
    #expect(try sandbox.run("show", "99").errors.contains("hnarchive sync 99"))
  }

  @Test(arguments: [
    "day 2024-05-01", "show 17", "show 18", "search script", "show 17 --json", "export",
    "bookmarks export --format markdown",
  ])
  func controlCharactersNeverReachTheOutput(line: String) throws {
    try sandbox.succeed("bookmarks", "add", "17", "26")
    let output = try sandbox.run(line.split(separator: " ").map(String.init)).output
    #expect(!output.isEmpty)
    #expect(!output.unicodeScalars.contains { $0 != "\n" && $0.properties.generalCategory == .control })
  }

  @Test func readMarksAreSharedByShowMarkAndDay() throws {
    try sandbox.succeed("show", "21", "--mark")
    try sandbox.succeed("mark", "read", "22", "19", "23", "24")
    #expect(try sandbox.ids("show", "18", "--new") == [18, 26])
    try sandbox.succeed("mark", "read", "--day", "2024-05-01", "--min-points", "300")
    try sandbox.succeed("mark", "unread", "2")
    #expect(try sandbox.ids("day", "2024-05-01", "--min-points", "100", "--unread") == [2, 3])
  }

  @Test func openPassesOnlyWebLinksAndOnlyAsAnArgument() throws {
    let hostile = Item.story(40).with { $0.url = "https://a.example/$(touch${IFS}x)';\"`id`" }
    try sandbox.succeed("import", try sandbox.scratch.write("more.jsonl", [hostile].jsonLines))
    sandbox.environment["BROWSER"] = "false:echo '%s'"
    #expect(try sandbox.succeed("open", "40").output == "\(hostile.url ?? "")\n")
    #expect(try sandbox.succeed("open", "17").output == "https://news.ycombinator.com/item?id=17\n")
    #expect(
      try sandbox.succeed("open", "2", "--comments").output == "https://news.ycombinator.com/item?id=2\n")
  }

  @Test func everySearchCaseHolds() throws {
    let cases = try contents(of: fixture("search-cases.tsv")).lines.dropFirst().dropLast()
    #expect(cases.count == 32)
    for fields in cases.map({ $0.split(separator: "\t", omittingEmptySubsequences: false).map(String.init) })
    {
      let expected = fields[2].split(separator: " ").compactMap { Int($0) }
      #expect(try sandbox.ids("search", "--in", fields[0], fields[1]) == expected, "\(fields)")
    }
    #expect(try sandbox.ids("search", "rust", "-wasm") == [11])
    #expect(try sandbox.ids("search", "--prefix", "rus", "--offset", "1") == [12, 13])
    #expect(try sandbox.succeed("search", "--count", "--", "--rust").output == "2\n")
  }

  @Test func onlyPeopleGetNearMisses() throws {
    let outcome = try sandbox.succeed("search", "compilre")
    #expect(outcome.output.contains("A tiny C compiler"))
    #expect(outcome.errors.contains("Showing 'compiler'"))
    #expect(try sandbox.succeed("search", "compilre", "--json").output == "")
    #expect(try sandbox.succeed("search", "compilre", "--count").output == "0\n")
    #expect(
      try sandbox.succeed("search", "walrus", "--in", "comments").output.contains(
        "bob on: Ask HN: What breaks"))
  }

  @Test func stdinAnswersEveryLine() throws {
    let rows = try sandbox.shell(
      #"printf 'rus\n"\nby:\n\xff wal\n%01001d\n' 0 | hnarchive search --stdin --in all --limit 2"#
    ).rows
    #expect(
      rows.map { $0["hits"]?.elements?.compactMap { $0["id"]?.integer } } == [
        [13, 12], [34, 33], [34, 33], [26], [],
      ])
    #expect(rows[3]["query"]?.string == "\u{FFFD} wal")
    #expect(rows[0]["exact"]?.boolean == true)
    #expect(rows[4]["error"] != nil)
  }

  @Test func userListsStoriesAndComments() throws {
    #expect(try sandbox.ids("user", "bob", "--limit", "2") == [26, 24])
    #expect(try sandbox.succeed("user", "carol").errors.contains("sync --user carol"))
  }
}

func codeBlocks(in page: String, language: String) throws -> [String] {
  try contents(of: projectRoot + "/" + page).split(separator: "```").compactMap {
    $0.removingPrefix(language + "\n")
  }
}
