import Basics
import HackerNews
import Support
import Testing

/// Runs docs/recipes.md.
struct RecipeTests {
  let sandbox: Sandbox
  let recipes: [String]

  init() throws {
    let book = "<a href=\"https://books.example/tides\">this</a>"
    sandbox = try Sandbox(items: [
      Item.story(1, "Ask HN: Who is hiring? (May 2024)").with { $0.by = "whoishiring" },
      .comment(2, on: 1, "Tide Ltd | Swift | Remote"), .comment(3, on: 2, "Is remote Swift work rare?"),
      .story(4, "Ask HN: Which books changed you?"), .comment(5, on: 4, book), .comment(6, on: 4, book),
      .story(7, "Rust or Golang", score: 120), .comment(8, on: 7, "Swift, remote, " + book),
    ])
    recipes = try codeBlocks(in: "docs/recipes.md", language: "sh")
    try #require(recipes.count == 6)
  }

  @Test func aTrend() throws {
    #expect(try sandbox.script(recipes[0]).contains("Its top story: Rust or Golang"))
    #expect(try contents(of: sandbox.scratch.path("languages.svg")).contains(">golang</text>"))
  }

  @Test func aKeywordByMail() throws {
    try sandbox.script(recipes[1])
    let job = recipes[2].split(separator: " ").dropFirst(5).joined(separator: " ")
    try sandbox.script("mkdir -p .local/bin; ln -s \"$(command -v hnarchive)\" .local/bin")
    #expect(try sandbox.script(job) == "")
    let news = [Item.story(9, "SQLite on a tide mill", score: 50)].jsonLines
    try sandbox.succeed("import", try sandbox.scratch.write("news.jsonl", news))
    #expect(try sandbox.script(job).contains("SQLite on a tide mill"))
    #expect(try sandbox.script(job) == "")
  }

  @Test func jobsInEveryHiringThread() throws {
    try sandbox.script(recipes[3])
    let rows = try contents(of: sandbox.scratch.path("jobs.csv")).lines.dropFirst().dropLast()
    #expect(rows.count == 1)
    #expect(rows.first?.contains("Tide Ltd | Swift | Remote") == true)
  }

  @Test func theMostCitedLinks() throws {
    #expect(try sandbox.script(recipes[4]).lines[1].trimmed == "2  https://books.example/tides")
  }

  @Test func aNotesFolder() throws {
    try sandbox.succeed("bookmarks", "add", "1")
    try sandbox.script(recipes[5])
    #expect(try contents(of: sandbox.scratch.path("notes/hn/1.md")).contains("Tide Ltd"))
  }
}
