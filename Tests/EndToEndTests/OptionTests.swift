import Basics
import Foundation
import Support
import Testing

struct OptionTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox(importing: "site.jsonl") }

  @Test(arguments: [
    ("bookmarks rm 9", "unknown action 'rm'; did you mean 'remove'?"),
    ("mute del crypto", "unknown action 'del'; did you mean 'remove'?"),
    ("search rust -n 2", "search has no option '-n'; write --limit 2"),
    ("search rust -n2", "search has no option '-n'; write --limit 2"),
    ("search rust -in comments", "search has no option '-in'; write --in comments"),
    ("day -json", "day has no option '-json'; write --json"),
    ("sync 2024-05-01", "'2024-05-01' is a date, not an item id; write --day 2024-05-01"),
    ("show yesterday", "'yesterday' is a date, not an item id; 'hnarchive day yesterday' lists its stories"),
    ("thread 9", "unknown command 'thread'; did you mean 'show'?"),
    ("unmute rust", "unknown command 'unmute'; did you mean 'mute remove'?"),
    ("sync all", "'all' is not an item id; write --all"),
    (
      "sync --day 2024-05-01 --day 2024-05-02",
      "--day can be given only once; a range is written 2024-05-01..2024-05-02"
    ),
    ("bookmarks add 9 --note a --note b", "--note can be given only once"),
    ("search rust -o x.csv", "search has no option '-o'; write --output x.csv"),
    ("search rust -s recent", "search has no option '-s'; write --sort recent"),
    ("bookmarks tag 9 foo", "unknown action 'tag'; write: bookmarks add 9 --tag TAG"),
    ("bookmarks export --format csv --json", "--json cannot be used with --format"),
    ("watch add w rust -n 2", "watch add has no option '-n'; it takes --in, --json"),
    ("serve --port 8080", "serve has no option '--port'; write --listen 127.0.0.1:8080"),
    ("config set foo 1", "unknown setting 'foo'; see 'hnarchive help settings'"),
    ("mark 9", "unknown mark '9'; use one of: read, unread"),
    ("9", "unknown command '9'; did you mean 'show 9'?"),
    ("search rust --tag db", "search has no option '--tag'; write tag:db in the query"),
    ("search rust --user pg", "search has no option '--user'; write by:pg in the query"),
    ("bookmarks --tag db", "bookmarks list has no option '--tag'; write tag:db in the query"),
    ("trend rust --min-points 5", "trend has no option '--min-points'; write points:5.. in the query"),
    ("day --since 2024", "day has no option '--since'; give the days as a range: hnarchive day 2024.."),
    ("search rust --top 3", "search has no option '--top'; write --limit 3"),
    ("article 1 --depth 1", "article has no option '--depth'; it takes --json"),
    ("status --min-points 5", "status has no option '--min-points'; it takes --limit, --json"),
    ("mute add x --limit 1", "mute add has no option '--limit'; it takes --json"),
    ("status --limit 1", "--limit needs a date"),
    ("mark read 1 --min-points 5", "--min-points needs --day"),
    ("mark read 1 --day today", "an item id cannot be used with --day"),
    ("sync 1 --no-history", "--no-history cannot be used with an item id"),
    ("search rust --count --limit 2", "--limit cannot be used with --count"),
    ("search rust --fetch", "--fetch needs --interactive"),
    ("bookmarks --plain", "--plain needs --json"),
    (
      "day --output day.pdf",
      "the ending of day.pdf names no format; add --format markdown|html|epub|csv|json"
    ),
    (
      "bookmarks add",
      "bookmarks add needs an item id, as in: hnarchive bookmarks add 8863 --tag startups --note 'The famous comment'"
    ),
  ])
  func aSlipIsAnsweredWithWhatToType(line: String, message: String) throws {
    let outcome = try sandbox.run(line.split(separator: " ").map(String.init))
    #expect(outcome.code == 2)
    #expect(outcome.errors == "hnarchive: \(message)\n")
    #expect(outcome.output == "")
  }

  @Test func aMinusStillExcludesAWord() throws {
    #expect(try sandbox.ids("search", "rust", "-n") == sandbox.ids("search", "rust"))
    #expect(try sandbox.ids("search", "rust", "-async") == sandbox.ids("search", "rust -async"))
    #expect(try !sandbox.ids("search", "rust", "-async").contains(1))
  }

  @Test(arguments: ["show 9", "user user_ivy", "related 1", "export", "verify", "bookmarks", "undo --list"])
  func onlySettingsAreValidEverywhere(line: String) throws {
    let words = line.split(separator: " ").map(String.init)
    #expect(try sandbox.run(words + ["--min-points", "5"]).code == 2)
    #expect(
      try sandbox.run(words + ["--db", sandbox.archivePath, "--color", "never", "--timeout", "5"]).code == 0)
  }

  @Test(arguments: [
    ("search the", "popular", "points"), ("search the", "recent", "time"), ("day", "points", "popular"),
    ("day", "time", "recent"), ("top sites", "points", "popular"),
  ])
  func anOrderHasBothOfItsNames(line: String, name: String, synonym: String) throws {
    let expected = try sandbox.script("hnarchive \(line) --json --sort \(name)")
    #expect(!expected.isEmpty)
    #expect(try sandbox.script("hnarchive \(line) --json --sort \(synonym)") == expected)
  }

  @Test(arguments: [
    "day", "search rust", "show 9", "user user_ivy", "related 1", "catchup --since 2024", "top sites",
    "trend rust",
  ])
  func everyFormatGoesToAFileAsItIsPrinted(line: String) throws {
    let json = try sandbox.script("hnarchive \(line) --json")
    #expect(!json.isEmpty)
    #expect(try sandbox.script("hnarchive \(line) --format json") == json)
    for (file, option) in [("a.jsonl", "--json"), ("a.csv", "--format csv"), ("a.txt", "")] {
      #expect(try sandbox.script("hnarchive \(line) --output \(file)") == "Wrote \(file).\n")
      #expect(try contents(of: sandbox.scratch.path(file)) == sandbox.script("hnarchive \(line) \(option)"))
    }
  }

  @Test func aCountHasAFormatAndAFileToo() throws {
    let count = try sandbox.ids("search", "rust").count
    #expect(try sandbox.script("hnarchive search rust --count --format json") == "{\"count\":\(count)}\n")
    #expect(try sandbox.script("hnarchive search rust --count -q --output n.txt; cat n.txt") == "\(count)\n")
  }

  @Test func aFileThatCannotBeWrittenMarksNothingAndTheArchiveIsNoOutput() throws {
    let before = try sandbox.ids("catchup", "--since", "2024")
    try sandbox.shell("hnarchive catchup --since 2024 --mark-read --output nowhere/a.html", code: 1)
    try sandbox.shell("hnarchive day --format csv --output archive.db", code: 2)
    #expect(try sandbox.ids("catchup", "--since", "2024") == before)
    #expect(
      try sandbox.script("hnarchive catchup -q --output a.html; ls -l a.html | cut -c 1-10") == "-rw-------\n"
    )
  }

  @Test func idsComeFromStandardInput() throws {
    try sandbox.shell(
      #"printf '\xef\xbb\xbf1 9\r\n\r\nhttps://news.ycombinator.com/item?id=12\r\n' | hnarchive bookmarks add -"#
    )
    #expect(try sandbox.ids("bookmarks").sorted() == [1, 9, 12])
    try sandbox.shell("hnarchive bookmarks --json | hnarchive mark read -")
    #expect(try sandbox.ids("search", "is:read").sorted() == [1, 9, 12])
    #expect(try sandbox.shell("echo 9 1 | hnarchive show - --depth 0 --json").ids == [9, 1])
    #expect(try sandbox.shell("echo 999 9 | hnarchive show - --depth 0 --json", code: 1).ids == [9])
    let refused = try sandbox.shell(#"printf '1\nnine\n' | hnarchive bookmarks remove -"#, code: 2)
    #expect(refused.errors.hasPrefix("hnarchive: standard input, line 2: "))
    try sandbox.shell("echo 9 | hnarchive bookmarks remove - 12")
    #expect(try sandbox.ids("bookmarks") == [1])
  }

  @Test func noIdsAreNoPlainSync() throws {
    let server = try StandIn(.site(count: 20, spacing: 1))
    let empty = try Sandbox(server: server)
    try empty.shell("hnarchive sync - </dev/null; test ! -e archive.db")
    try empty.shell("echo 1 | hnarchive sync -")
    #expect(try empty.storedIds().contains(1))
  }

  @Test(arguments: ["80", "100"]) func theOverviewIsShortAndNamesEveryCommand(width: String) throws {
    let overview = try sandbox.succeed("help", "--width", width).output
    #expect(overview.lines.count <= 60)
    #expect(!overview.contains("--algolia-rate"))
    let commands = try sandbox.succeed("help", "--man").output.lines.compactMap { $0.removingPrefix(".SS ") }
      .filter { $0.allSatisfy(\.isLetter) }
    let words = Set(overview.split { !$0.isLetter }.map(String.init))
    #expect(commands.count > 30)
    #expect(words.isSuperset(of: commands))
    #expect(try sandbox.succeed("help", "settings").output.contains("--algolia-rate"))
  }
}
