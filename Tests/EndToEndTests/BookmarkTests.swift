import Basics
import Foundation
import HackerNews
import Support
import Testing

struct BookmarkTests {
  static let title = "=cmd|' /C x'!A0 <script>x</script> [a](javascript:b) *c* \"d\" &amp;lt;"
  static let note = "@sum(1),\n# <b>two</b> ![x](https://a.example) `y`"
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox(importing: "site.jsonl")
    let hostile = Item.story(40, Self.title).with { $0.url = "javascript:alert(1)" }
    let reply = Item.comment(
      41, on: 40,
      #"&lt;img src=x&gt; <a href="javascript:x">y</a> <a href="https://news.ycombinator.com/item?id=4">4</a>"#
    )
    try sandbox.succeed("import", try sandbox.scratch.write("more.jsonl", [hostile, reply].jsonLines))
    for words in [
      ["9", "--tag", "SQLite", "--tag", "to read"], ["11", "--note", "Backups, explained"], ["999"],
      ["40", "--tag", "<i>\"", "--note", Self.note],
    ] {
      sandbox.now += 60
      _ = try sandbox.run(["bookmarks", "add"] + words)
    }
  }

  @Test func tagsAndNotesAreEditableAndSearchable() throws {
    #expect(try sandbox.ids("bookmarks") == [40, 999, 11, 9])
    #expect(try sandbox.ids("bookmarks", "explained") == [11])
    #expect(try sandbox.ids("search", "tag:sqlite") == [9])
    #expect(try sandbox.ids("search", "is:bookmarked", "--in", "comments") == [11])
    try sandbox.succeed("bookmarks", "add", "9", "11", "--untag", "sqlite", "--tag", "db", "--note", "")
    #expect(try sandbox.ids("bookmarks", "tag:db") == [11, 9])
    #expect(try sandbox.ids("bookmarks", "explained OR tag:sqlite") == [])
    try sandbox.succeed("bookmarks", "remove", "9")
    #expect(try sandbox.succeed("bookmarks", "export", "tag:db", "--format", "ids").output == "11\n")
  }

  @Test(arguments: ["json", "jsonl", "csv", "html", "md", "txt"], [false, true])
  func everyExportCanBeImported(ending: String, withComments: Bool) throws {
    let name = "out." + ending
    _ = try sandbox.run(
      ["bookmarks", "export", "--output", name] + (withComments && ending != "txt" ? ["--with-comments"] : [])
    )
    #expect(
      try contents(of: sandbox.scratch.path(name)).contains("less machinery")
        == (withComments && ending != "txt"))
    let first = try sandbox.succeed("--db", "new.db", "bookmarks", "import", name, "--json").rows[0]
    let again = try sandbox.succeed("--db", "new.db", "bookmarks", "import", name, "--json").rows[0]
    #expect(first["added"]?.integer == 4)
    #expect(first["skipped"]?.integer == 0)
    #expect(again["added"]?.integer == 0)
    #expect(again["already_there"]?.integer == 4)
    let fields =
      ["txt": ".id", "md": ".id, .tags, (.note // \"\" | gsub(\"\\n\"; \" \"))"][ending]
      ?? ".id, .tags, .note, .bookmarked_at"
    let listed = try ["archive.db", "new.db"].map {
      try sandbox.shell("hnarchive --db $1 bookmarks --json | jq -c \"[$2]\" | sort", $0, fields).output
    }
    #expect(listed[0] == listed[1])
    #expect(listed[0].lines.count == 5)
  }

  @Test func independentReadersFindOnlyText() throws {
    for ending in ["csv", "md", "html"] {
      try sandbox.succeed("bookmarks", "export", "--with-comments", "--output", "out." + ending)
    }
    let title = Entities.decoded(Self.title)
    let csv = try sandbox.shell(
      "python3 -c 'import csv, json; print(json.dumps(next(csv.DictReader(open(\"out.csv\", newline=\"\")))))'"
    ).rows[0]
    #expect(csv["title"]?.string == "'" + title)
    #expect(csv["note"]?.string == "'" + Self.note)
    #expect(csv["url"]?.string == "")

    let html = try sandbox.shell("cmark --unsafe out.md").output
    #expect(html.contains(">" + Entities.escaped(title) + "</a>"))
    #expect(html.contains("Note: " + Entities.escaped(Self.note.replacing("\n", with: " "))))
    #expect(!["<script", "<img", "<b>", "href=\"java"].contains(where: html.contains))

    let imported = try sandbox.shell(
      "printf 'n\\nn\\nn\\n' | buku --nostdin --tacit --import out.html >/dev/null; buku --nostdin -p -j | jq -c '.[]'"
    ).rows
    #expect(imported.compactMap { $0["uri"]?.string } == [40, 999, 11, 9].map { Item(id: $0).discussionURL })
    #expect(imported.first?["title"]?.string == title)
    #expect(imported.first?["description"]?.string?.trimmed == Self.note)
    #expect(imported.last?["tags"]?.string == "sqlite,to read")
  }

  @Test func aFailedExportOrImportChangesNothing() throws {
    try sandbox.scratch.write("out.json", "earlier")
    try sandbox.succeed("bookmarks", "add", "1", "--note", String(repeating: "long ", count: 20000))
    let full = try sandbox.shell("ulimit -f 64; hnarchive bookmarks export --output out.json", code: 1)
    #expect(full.errors.contains("out.json"))
    #expect(try contents(of: sandbox.scratch.path("out.json")) == "earlier")
    #expect(try sandbox.run("bookmarks", "import", "out.json").code == 1)
    #expect(try sandbox.status("bookmarks") == 5)
    #expect(try !files(in: sandbox.scratch.folder).contains { $0.hasSuffix("partial") })
    let skipping = try sandbox.succeed("bookmarks", "import", fixture("bookmarks/browser.html"))
    #expect(skipping.output.contains("1 added, 1 already there, 1 skipped"))
    #expect(skipping.errors.contains("line 7: it is not a link"))
  }

  @Test func aKillLosesNoBookmarkThatWasConfirmed() throws {
    var random = Seeded(1)
    var confirmed: [Int] = []
    for id in 1001...1080 {
      let child = try sandbox.start(["bookmarks", "add", String(id)])
      usleep(UInt32(random.number(0...25000)))
      if id % 10 != 0 { child.send(SIGKILL) }
      if try child.wait().output.contains("Bookmarked") { confirmed.append(id) }
    }
    #expect(confirmed.count >= 8)
    #expect(try Set(sandbox.ids("bookmarks")).isSuperset(of: confirmed))
    try sandbox.succeed("verify")
  }

  @Test func aBareBookmarkFromElsewhereKeepsTheNoteHere() throws {
    sandbox.now += 60
    try sandbox.shell(
      "hnarchive --db other.db bookmarks add 11; hnarchive --db other.db state export | hnarchive state import -"
    )
    #expect(try sandbox.ids("bookmarks", "explained") == [11])
  }

  @Test func stateTravelsBothWaysWithItsRemovals() throws {
    let carry = "hnarchive --db $1 state export | hnarchive --db $2 state import -"
    try sandbox.succeed("mute", "add", "rust")
    try sandbox.succeed("mark", "read", "5")
    try sandbox.shell(carry, "archive.db", "other.db")
    sandbox.now += 60
    try sandbox.succeed("--db", "other.db", "bookmarks", "remove", "9")
    try sandbox.succeed("--db", "other.db", "mark", "unread", "5")
    try sandbox.succeed("bookmarks", "add", "16")
    try sandbox.shell(carry, "archive.db", "other.db")
    try sandbox.shell(carry, "other.db", "archive.db")
    #expect(try sandbox.ids("bookmarks") == [16, 40, 999, 11])
    #expect(try sandbox.ids("search", "is:read") == [])
    #expect(
      try sandbox.succeed("--db", "other.db", "state", "export").output
        == sandbox.succeed("state", "export").output)
    #expect(try sandbox.succeed("--db", "other.db", "mute", "list").output == "rust\n")
  }
}
