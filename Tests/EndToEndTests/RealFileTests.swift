import Basics
import Documents
import HackerNews
import JSON
import Support
import Testing

/// The look-alikes of real files in `Fixtures/cases`.
struct RealFileTests {
  static let fields =
    "[.id, .type, .by, .time, .score, .descendants, .parent, .dead] | map(values) | join(\" \")"
  static let kiln = "11 story user_ash 1715610600 240"
  static let reply = "12 comment user_ivy 1715610660 11"

  func path(_ name: String) -> String { fixture("cases/" + name) }

  @Test(arguments: [
    ("json-with-author.json", ["\(kiln) 31"]), ("comments-column.csv", ["\(kiln) 31"]),
    ("bigquery-by-and-author.jsonl", ["\(kiln) 1", reply, "13 story user_oak 1715610700 1 true"]),
    ("firebase-with-children.json", ["\(kiln) 1", reply]), ("hnapi-item.json", ["\(kiln) 1", reply]),
    ("wrapped-arrays.json", [kiln, reply]),
    (
      "open-index.jsonl",
      ["11 story ash 1715610600 120 2", "12 comment ivy 1715610660 11", "13 comment oak 1715610720 11 true"]
    ),
  ])
  func aDumpLosesNoField(name: String, expected: [String]) throws {
    let sandbox = try Sandbox(importing: "cases/" + name)
    #expect(
      try sandbox.script("hnarchive export | jq -r \"$1\"", Self.fields).lines.dropLast() == expected[...])
    #expect(try sandbox.ids("day", "2024-05-13") == [11])
  }

  @Test(arguments: ["clickhouse.jsonl", "clickhouse.tsv", "clickhouse-format.json"])
  func clickHouseGivesTheSameItemsInEachFormat(name: String) throws {
    let start = 1_715_610_600
    #expect(
      try Sandbox(importing: "cases/" + name).exported() == [
        Item.story(11, "Walrus's story", score: 120, time: start, kids: [12, 13]).with {
          ($0.by, $0.url, $0.descendants) = ("ash", "https://a.example/x", 2)
        },
        Item.comment(12, on: 11, "<pre><code>one\ntwo</code></pre>", time: start + 60).with { $0.by = "ivy" },
        Item.comment(13, on: 11, "[dead]", time: start + 120).with { ($0.by, $0.dead) = ("oak", true) },
        Item.story(14, "\"Quoted\" start", score: 5, time: start + 180).with {
          ($0.by, $0.url, $0.descendants) = ("ash", "https://a.example/y", 0)
        },
      ])
  }

  @Test func aFirstLineThatIsNoJSONCostsOnlyItself() throws {
    let sandbox = try Sandbox()
    let outcome = try sandbox.run("import", path("first-line-not-json.jsonl"))
    #expect(outcome.code == 1)
    #expect(outcome.errors.contains("line 1: invalid JSON"))
    #expect(try sandbox.storedIds() == [11, 12])
  }

  @Test(arguments: ["raindrop.csv", "pocket.csv", "instapaper.csv", "pinboard.json", "other-app-ids.json"])
  func aBookmarkFileIsRefusedWithAPointer(name: String) throws {
    let sandbox = try Sandbox()
    let outcome = try sandbox.run("import", path(name))
    #expect(outcome.code == 1)
    #expect(outcome.errors.contains("'hnarchive bookmarks import'"))
    #expect(outcome.output == "Nothing was imported.\n")
    #expect(try sandbox.storedIds() == [])
  }

  @Test func aDryRunShowsHowAFileIsUnderstoodAndStoresNothing() throws {
    let sandbox = try Sandbox()
    let outcome = try sandbox.succeed("import", "--dry-run", path("hnapi-item.json"))
    #expect(outcome.output.contains("time      2024-05-13T14:30:00Z\ntitle     A kiln"))
    #expect(outcome.output.hasSuffix("Read 2 items: nothing was stored. Format: JSON.\n"))
    #expect(outcome.errors.contains("2 columns not read: time_ago, domain."))
    let report = try sandbox.succeed("import", "--dry-run", "--json", path("hnapi-item.json")).rows[0]
    #expect(report["items"]?.elements?.map { $0["parent"]?.integer } == [nil, 11])
    #expect(try sandbox.script("ls") == "runs\n")
  }

  @Test func tablesOfStoriesAndCommentsAreReadByTheirColumnsNames() throws {
    let sandbox = try Sandbox()
    try sandbox.script(
      """
      sqlite3 other.db "CREATE TABLE stories (id INTEGER PRIMARY KEY, hn_id, day AS (time / 86400), title, url, time);
        INSERT INTO stories VALUES (1, 11, 'A kiln', 'https://clay.example/', 1715610600);
        CREATE TABLE comments (id INTEGER PRIMARY KEY, hn_id, story_id, author, body);
        INSERT INTO comments VALUES (1, 12, 1, 'user_ivy', 'How hot?');
        CREATE TABLE lobsters (id, title, score); INSERT INTO lobsters VALUES (13, 'Not ours', 5)"
      """)
    let outcome = try sandbox.succeed("import", "other.db")
    #expect(outcome.output.contains("Format: SQLite (stories, comments)."))
    #expect(outcome.errors.contains("1 column not read: day. 1 table not read: lobsters."))
    #expect(
      try sandbox.script("sqlite3 archive.db 'SELECT id, type, title, url, text, story FROM items'")
        == "11|story|A kiln|https://clay.example/||\n12|comment|||How hot?|11\n")
  }

  @Test(
    arguments: [
      ("pocket.csv", "Pocket", ["sqlite", "search"], nil, 2),
      ("pocket.html", "Pocket", ["sqlite", "search"], nil, 1),
      ("pinboard.json", "Pinboard", ["sqlite", "search"], "Worth a second read", 0),
      ("instapaper.csv", "Instapaper", [], nil, 0), ("other-app-ids.json", "JSON", ["sqlite"], nil, 1),
      ("raindrop.csv", "Raindrop", ["sqlite", "search"], "Worth a second read", 1),
    ] as [(String, String, [String], String?, Int)])
  func bookmarksKeepTheirDatesTagsAndNotes(
    name: String, app: String, tags: [String], note: String?, skipped: Int
  ) throws {
    let sandbox = try Sandbox(importing: "site.jsonl")
    let report = try sandbox.succeed("bookmarks", "import", path(name), "--json").rows[0]
    #expect(report["format"]?.string == app)
    #expect([report["added"]?.integer, report["skipped"]?.integer] == [1, skipped])
    let saved = try sandbox.succeed("bookmarks", "--json").rows
    #expect(saved.map { $0["id"]?.integer } == [9])
    #expect(saved[0]["bookmarked_at"]?.integer == 1_714_564_800)
    #expect(saved[0]["tags"]?.elements?.compactMap(\.string) ?? [] == tags)
    #expect(saved[0]["note"]?.string == note)
  }

  @Test func otherLinksBookmarkTheirBestSubmissionOnRequest() throws {
    let sandbox = try Sandbox(importing: "site.jsonl")
    let worse = Item.story(900, score: 2).with { $0.url = "http://atlas.example.net/route/?utm_source=x" }
    try sandbox.succeed("import", try sandbox.scratch.write("worse.jsonl", [worse].jsonLines))
    try sandbox.succeed("mute", "add", "site:atlas.example.net")
    #expect(
      try sandbox.succeed("bookmarks", "import", path("pocket.csv")).output
        == "Read Pocket: 1 added, 0 already there, 2 skipped. With --match-links, 1 link would bookmark a story in the archive.\n"
    )
    let matched = try sandbox.succeed("bookmarks", "import", path("pocket.csv"), "--match-links")
    #expect(matched.output.hasPrefix("Read Pocket: 1 added, 1 already there, 1 skipped."))
    #expect(matched.errors.contains("line 4: no story in the archive links to that page"))
    #expect(
      try sandbox.script("hnarchive bookmarks --json | jq -c '[.id, .bookmarked_at, .tags]' | head -1")
        == "[12,1714564900,[\"maps\"]]\n")
  }

  @Test(arguments: ["site:code.example/acme", "code.example/acme"]) func aPathNarrowsASite(rule: String)
    throws
  {
    let sandbox = try Sandbox(importing: "cases/sites.jsonl")
    #expect(try sandbox.ids("search", "site:code.example/acme") == [1])
    try sandbox.succeed("mute", "add", rule)
    #expect(try sandbox.ids("day", "2024-05-13") == [2])
  }

  @Test func aPageIsFoundHoweverItsLinkIsSpelled() throws {
    let sandbox = try Sandbox(importing: "cases/urls.jsonl")
    let links = [
      "wiki.example/Baker's_dozen", "uni.example/%7Eelm/moss.html", "paper.example/2024/harbour.html",
      "youtu.be/aaaaaaaaaaa", "m.youtube.com/watch?v=aaaaaaaaaaa",
    ]
    #expect(try links.map { try sandbox.ids("search", "https://" + $0) } == [[1], [2], [3], [4], [4]])
  }

  @Test func theReaderNumbersBareLinksAndDrawsEverySpaceAsOne() throws {
    let sandbox = try Sandbox(importing: "cases/text.jsonl")
    let terminal = try Tmux(sandbox)
    try terminal.enter("LANG=C BROWSER=true hnarchive browse 1")
    try terminal.expect("Two words")
    try terminal.press("2")
    try terminal.expect("Opened http://demo.example/src")
  }

  @Test(arguments: ["markdown", "html", "csv"]) func noExportHasADirectionOverride(format: String) throws {
    let trick = "safe\u{202E}txt.exe\u{2066}"
    let story = Item.story(1, trick).with {
      ($0.url, $0.by, $0.text) = ("https://a.example/" + trick, trick, trick)
    }
    let sandbox = try Sandbox(items: [story, .comment(2, on: 1, "<pre>\(trick)</pre>")])
    try sandbox.succeed("bookmarks", "add", "1", "--tag", trick, "--note", trick)
    let text = try sandbox.succeed("bookmarks", "export", "--with-comments", "--format", format).output
    #expect(text.contains("safetxt.exe"))
    #expect(!text.unicodeScalars.contains { $0.isDirectionOverride })
  }
}
