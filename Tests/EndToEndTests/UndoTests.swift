import HackerNews
import Support
import Testing

struct UndoTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox(items: [.story(1, "Walrus", score: 200), .story(2, "Seal", score: 300)])
    try sandbox.succeed("bookmarks", "add", "1", "--tag", "b,a", "--note", "First")
    try sandbox.succeed("watch", "add", "tusks", "walrus")
    try add(.story(3, "Walrus again", score: 5), .story(4, "Walrus at last", score: 5))
  }

  func add(_ items: Item...) throws {
    try sandbox.succeed("import", try sandbox.scratch.write("more.jsonl", items.jsonLines))
  }

  func ownData() throws -> String {
    try sandbox.script(
      "for words in bookmarks mute watch catchup 'search is:read'; do hnarchive $words --json 2>/dev/null; done"
    )
  }

  @Test(arguments: [
    "bookmarks remove 1", "bookmarks add 1 --note Second", "bookmarks add 1 --untag b", "bookmarks add 2",
    "watch add tusks seal", "watch remove tusks", "watch check | head -1", "catchup --mark-read | cat",
    "mute add seal", "mark read 1 2", "mark read --day 2024-05-01", "show 2 --mark",
    "bookmarks import - <<< 2",
    "--db other.db bookmarks add 1 2 --note Other; hnarchive --db other.db state export | hnarchive state import -",
  ])
  func oneUndoTakesBackOneCommand(command: String) throws {
    let before = try ownData()
    try sandbox.script("hnarchive " + command)
    #expect(try ownData() != before)
    #expect(try sandbox.succeed("undo").output.hasPrefix("Undone: "))
    #expect(try ownData() == before)
    #expect(try sandbox.succeed("undo", "--list", "--json").rows.count == 2)
  }

  @Test func undoGoesBackStepByStepAndShowsANoteThatItDrops() throws {
    try sandbox.succeed("bookmarks", "add", "1", "--note", "Second")
    try sandbox.succeed("bookmarks", "remove", "1")
    #expect(
      try sandbox.succeed("undo", "--list", "--json").rows.map { $0["change"]?.string } == [
        "removed bookmark 1", "changed the note of bookmark 1", "added watch tusks", "added bookmark 1",
      ])
    try sandbox.succeed("undo")
    #expect(try sandbox.succeed("undo").output.contains("The note on 1 was: Second"))
    #expect(try sandbox.succeed("bookmarks", "--json").rows.map { $0["note"]?.string } == ["First"])
    #expect(try sandbox.succeed("undo", "--list", "-q").output.hasSuffix("the note on 1: Second\n"))
    try sandbox.script("hnarchive undo; hnarchive undo")
    let last = try sandbox.run("undo")
    #expect((last.code, last.errors) == (1, "hnarchive: there is nothing to undo\n"))
  }

  @Test func aCommandThatChangesNothingIsNoStep() throws {
    try sandbox.succeed("mark", "read", "1")
    try sandbox.script(
      "hnarchive mark read 1; hnarchive bookmarks add 1; hnarchive watch check --peek; hnarchive bookmarks remove 2"
    )
    #expect(try sandbox.succeed("undo").output == "Undone: marked item 1 as read.\n")
  }

  @Test func aChangeIsKeptFor30DaysAndThenErased() throws {
    try sandbox.succeed("bookmarks", "add", "1", "--note", "Second")
    sandbox.now += 30 * day
    #expect(try sandbox.succeed("undo", "--list", "--json").rows.count == 3)
    sandbox.now += 1
    #expect(try sandbox.run("undo").code == 1)
    sandbox.now += 1
    try sandbox.succeed("mark", "read", "1")
    #expect(try !sandbox.script("sqlite3 archive.db.state .dump").contains("First"))
  }

  @Test func anUndoneImportIsForgottenAndNotRemovedElsewhere() throws {
    try sandbox.script(
      """
      hnarchive --db other.db bookmarks add 2 --note Theirs
      hnarchive --db other.db state export --output theirs.jsonl
      hnarchive state import theirs.jsonl; hnarchive backup copy.db; hnarchive undo; hnarchive backup copy.db
      hnarchive state export | hnarchive --db other.db state import -
      """)
    #expect(try sandbox.ids("bookmarks") == [1])
    #expect(try sandbox.ids("--db", "other.db", "bookmarks") == [2, 1])
    try sandbox.succeed("state", "import", "theirs.jsonl")
    #expect(try sandbox.ids("bookmarks") == [2, 1])
  }
}
