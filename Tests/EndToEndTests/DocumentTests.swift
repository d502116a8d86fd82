import Basics
import HackerNews
import JSON
import Support
import Testing

/// Text to take away.
struct DocumentTests {
  static let title = "=Walrus <script>x</script> [a](javascript:b) ../../c: \"d\""
  static let commands = [
    ["show", "1"], ["search", "walrus", "--full"], ["day", "2024-05-01"], ["user", "author"],
    ["related", "3"],
    ["catchup"],
  ]
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox(items: [
      Item.story(1, Self.title, score: 200, kids: [2]).with { $0.url = "javascript:alert(1)" },
      .comment(2, on: 1, "It&#x27;s <i>true</i><p># &lt;img src=x&gt; seal"),
      .story(3, "Walrus script", score: 150), .story(4, "Seal", score: 120, time: mayDay - day),
    ])
  }

  @Test(arguments: commands) func aTitleStaysTextInEveryFormat(words: [String]) throws {
    let escaped = "=Walrus &lt;script&gt;x&lt;/script&gt; [a](javascript:b) ../../c: &quot;d&quot;"
    let command = "hnarchive \(words.joined(separator: " ")) --format"
    for page in [
      try sandbox.script("\(command) html"), try sandbox.script("\(command) markdown | cmark --unsafe"),
    ] {
      #expect(page.contains(escaped))
      for markup in ["<script", "<img", "href=\"javascript"] { #expect(!page.contains(markup)) }
    }
    let titles = try sandbox.script(
      "\(command) csv | python3 -c 'import csv, sys; [print(r[\"title\"]) for r in csv.DictReader(sys.stdin)]'"
    )
    #expect(titles.lines.contains("'" + Self.title))
  }

  @Test func aReplyInMarkdownCanBeCitedAndKeepsItsSigns() throws {
    let reply = [Item.comment(5, on: 4, "a<i>(b)</i>c %%d%% ==e== $f$")].jsonLines
    try sandbox.succeed("import", try sandbox.scratch.write("reply.jsonl", reply))
    let markdown = try sandbox.succeed("show", "4", "--format", "markdown").output
    #expect(markdown.contains("(https://news.ycombinator.com/item?id=5)"))
    for signs in ["%%", "==", " $"] { #expect(!markdown.contains(signs)) }
    #expect(
      try sandbox.script("hnarchive show 4 --format markdown | cmark").contains(
        "a(<em>b</em>)c %%d%% ==e== $f$"))
  }

  @Test func plainTextHasNoMarkup() throws {
    let reply = try sandbox.succeed("show", "1", "--json", "--plain").rows[1]
    #expect(reply["plain_text"]?.string == "It's true\n\n# <img src=x> seal")
    #expect(try sandbox.succeed("show", "1", "--json").rows[1]["plain_text"]?.string == nil)
    let full = try sandbox.succeed("search", "true", "--in", "comments", "--full").output
    #expect(full.lines.map(\.trimmed).contains("# <img src=x> seal"))
  }

  @Test func catchupKeepsEachDaysHighest() throws {
    #expect(try sandbox.ids("catchup", "--top", "1", "--mark-read") == [1, 4])
    #expect(try sandbox.ids("catchup", "--top", "1") == [])
    #expect(try sandbox.succeed("catchup", "--format", "csv").output.hasSuffix(",\"stories\",,\r\n"))
  }

  @Test func aNotesFolderIsNamedByIdsAlone() throws {
    try sandbox.succeed("bookmarks", "add", "1", "--tag", "sea,ice", "--note", "one\n---\nid: 9")
    try sandbox.succeed("bookmarks", "add", "3", "--tag", "sea")
    #expect(
      try sandbox.succeed("bookmarks", "tags", "--json").output
        == "{\"tag\":\"sea\",\"count\":2}\n{\"tag\":\"ice\",\"count\":1}\n")
    try sandbox.succeed("bookmarks", "export", "--output-dir", "notes")
    #expect(try files(in: sandbox.scratch.path("notes")) == ["1.md", "3.md"])
    let frontMatter = try sandbox.script(
      """
      "$1"/.build/venv/bin/python -c 'import json, yaml
      print(json.dumps(next(yaml.safe_load_all(open("notes/1.md"))), default=str))'
      """, projectRoot)
    let fields = try JSONValue(parsing: frontMatter)
    #expect(fields["id"]?.integer == 1)
    #expect(fields["title"]?.string == Self.title)
    #expect(fields["note"]?.string == "one\n---\nid: 9")
    let again = try sandbox.succeed("bookmarks", "export", "--output-dir", "notes", "--json")
    #expect(try again.rows.first?["changed"]?.integer == 0)
  }
}
