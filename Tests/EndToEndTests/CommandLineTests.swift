import Basics
import HackerNews
import JSON
import Support
import Testing

struct CommandLineTests {
  @Test(arguments: [
    ("dya", "did you mean 'day'"), ("day --min-point 3", "did you mean '--min-points'"),
    ("day 01/05/2024", "ambiguous"),
    ("day --top x", "--top needs a whole number"), ("day --top", "needs a value"),
    ("day --unread=1", "takes no value"),
    ("day --sort pionts", "did you mean 'points'"), ("day --tz Mars/Base", "Mars/Base"),
    ("day --outline", "it takes --min-points"),
    ("show abc", "'abc' is not an item id"), ("show", "needs an item id"),
    ("related 1 2", "unexpected argument '2'"),
    ("feed tpo", "did you mean 'top'"), ("search", "needs a query"), ("search points>x", "points>x"),
    ("sync 1 --all", "cannot be used with --all"), ("sync --stories-only", "needs --day"),
    ("sync --max-time soon", "soon"),
    ("sync --since 2024 --until 2023", "is after"), ("sync --concurrency 0", "--concurrency"),
    ("prune", "--before"),
    ("bookmarks ad 1", "did you mean 'add'"),
    ("bookmarks add 1 --format json", "bookmarks add has no option"),
    ("mark red 1", "'read'"),
  ])
  func aMistakeExitsWithTwoAndIsNamed(line: String, message: String) throws {
    let sandbox = try Sandbox()
    let outcome = try sandbox.run(line.split(separator: " ").map(String.init))
    #expect(outcome.code == 2, "\(outcome.errors)")
    #expect(outcome.output.isEmpty, "\(outcome.errors)")
    #expect(outcome.errors.contains(message), "\(outcome.errors)")
    #expect(try files(in: sandbox.scratch.folder) == ["runs"])
  }

  @Test(arguments: [
    "day", "feed top", "show 1", "search x", "status", "export", "bookmarks", "user x", "verify",
  ])
  func readingWithoutAnArchiveSaysToSync(line: String) throws {
    let sandbox = try Sandbox()
    let outcome = try sandbox.run(line.split(separator: " ").map(String.init))
    #expect(outcome.code == 1)
    #expect(outcome.errors.contains("hnarchive sync"))
    #expect(try files(in: sandbox.scratch.folder) == ["runs"])
  }

  @Test func everyCommandHasHelpWithAnExample() throws {
    let sandbox = try Sandbox()
    let headings = try sandbox.succeed("help", "--man").output.lines.compactMap { $0.removingPrefix(".SS ") }
    let names = headings.filter { $0.allSatisfy(\.isLetter) }
    #expect(names.count > 30)
    #expect(try sandbox.succeed().output == sandbox.succeed("help").output)
    for name in names {
      let help = try sandbox.succeed("help", name).output
      #expect(help.cut(at: "Examples:")?.after.contains("hnarchive " + name) == true)
      #expect(try name == "help" || sandbox.succeed(name, "--help").output == help)
    }
    #expect(try sandbox.succeed("--version").output == "hnarchive \(programVersion)\n")
  }

  @Test func aFlagBeatsTheEnvironmentWhichBeatsTheFile() throws {
    let sandbox = try Sandbox(importing: "odd-items.jsonl")
    try sandbox.scratch.write(".config/hnarchive/config", "# mine\r\nmin_points = 299\r\ncolour = never\r\n")
    let fromFile = try sandbox.succeed("day", "2024-05-01", "--json")
    #expect(try fromFile.ids == [34, 2, 3])
    #expect(fromFile.errors.contains("line 3: unknown setting 'colour'"))
    sandbox.environment["HNARCHIVE_MIN_POINTS"] = "300"
    #expect(try sandbox.ids("day", "2024-05-01") == [34, 2])
    #expect(try sandbox.ids("--min-points=301", "day", "2024-05-01") == [34])
  }

  @Test func theArchiveDefaultsToTheDataFolder() throws {
    let sandbox = try Sandbox()
    sandbox.environment["HNARCHIVE_DB"] = nil
    try sandbox.succeed("bookmarks", "add", "5")
    #expect(
      try files(in: sandbox.scratch.path(".local/share/hnarchive")) == ["archive.db", "archive.db.state"])
    try sandbox.succeed("--db", "odd ?#% name.db", "bookmarks", "add", "5")
    #expect(try files(in: sandbox.scratch.folder).contains("odd ?#% name.db.state"))
  }

  @Test func aClosedPipeEndsQuietly() throws {
    let outcome = try Sandbox(items: .site(count: 5000, spacing: 1)).shell("hnarchive export | head -1")
    #expect(outcome.code == 0)
    #expect(outcome.errors.isEmpty)
    #expect(outcome.output.lines.count == 2)
  }

  @Test func colourIsOnlyForTerminalsUnlessAskedFor() throws {
    let sandbox = try Sandbox(importing: "odd-items.jsonl")
    #expect(try !sandbox.succeed("search", "rust").output.contains("\u{1B}"))
    #expect(
      try sandbox.succeed("search", "rust", "--color", "always").output.contains(
        "\u{1B}[1;4;36mRust\u{1B}[0m"))
  }
}
