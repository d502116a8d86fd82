import Basics
import JSON
import Support
import Testing

/// The archive in other tools, as docs/sql.md describes it.
struct SQLTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox(importing: "odd-items.jsonl") }

  /// With the setting that the shells 3.42 and 3.43 start with.
  func query(_ sql: String) throws -> String {
    try sandbox.script("sqlite3 -readonly -cmd 'PRAGMA trusted_schema = OFF' archive.db \"$1\"", sql)
  }

  @Test func theExamplesRunInStockSQLite() throws {
    let results = try codeBlocks(in: "docs/sql.md", language: "sql").map(query)
    #expect(results.count >= 5)
    #expect(!results.contains(""))
    #expect(results.contains("11|50|I use Rust.\n12|40|Rust+WASM: Rust’s other home\n"))
  }

  @Test(arguments: ["items", "stories", "comments"]) func aDayIsFoundWithoutAScan(view: String) throws {
    #expect(try !query("EXPLAIN QUERY PLAN SELECT * FROM \(view) WHERE day = '2024-05-01'").contains("SCAN"))
    #expect(try query("SELECT count(*) FROM \(view) WHERE day IS NOT date(time, 'unixepoch')") == "0\n")
  }

  @Test func datasetteBrowsesAndSearchesEveryView() throws {
    try sandbox.scratch.write("metadata.json", try codeBlocks(in: "docs/sql.md", language: "json")[0])
    let recipe = try codeBlocks(in: "docs/sql.md", language: "sh")[0].trimmed
    func firstColumn(_ page: String) throws -> [Int] {
      let answer = try sandbox.script(
        """
        mkdir -p .local/share; ln -sfn "$PWD" .local/share/hnarchive; PATH=$1/.build/venv/bin:$PATH
        \(recipe) --get "$2"
        """, projectRoot, "/archive/" + page)
      return try JSONValue(parsing: answer)["rows"]?.elements?.compactMap { $0.elements?.first?.integer }
        ?? []
    }
    #expect(try firstColumn("story_search.json").count == 24)
    #expect(try firstColumn("stories.json?_search=Rust&_sort=id") == [11, 12])
    #expect(try firstColumn("comments.json?_search=walrus&day=2024-05-01") == [26])
  }
}
