import Support
import Testing

/// Files that earlier releases wrote. Fixtures/formats/README.md says how they were made.
struct FormatTests {
  @Test(arguments: try files(in: fixture("formats")).filter { $0 != "README.md" })
  func aReleasedFormatOpensWhole(version: String) throws {
    let sandbox = try Sandbox()
    let folder = fixture("formats/" + version)
    try sandbox.unpack(format: version)
    #expect(try sandbox.succeed("export").output == contents(of: folder + "/items.jsonl"))
    #expect(try sandbox.ids("search", "async rust") == [3, 20, 8])
    #expect(try sandbox.ids("search", "async rust", "--no-mute") == [1, 3, 20, 8])
    #expect(try sandbox.ids("bookmarks", "tag:databases backups") == [9])
    #expect(try sandbox.ids("search", "is:read") == [5])
    #expect(try sandbox.ids("search", "walrus", "--in", "articles") == [30])
    #expect(try sandbox.ids("feed", "top").contains(9))
    #expect(try sandbox.coverage("2024-05-01") == ["complete"])
    try sandbox.succeed("--db", "new.db", "state", "import", folder + "/state.jsonl")
    #expect(
      try sandbox.succeed("--db", "new.db", "state", "export").output
        == sandbox.succeed("state", "export").output)
    try sandbox.succeed(
      "import", try sandbox.scratch.write("more.jsonl", #"{"id":31,"type":"story","title":"Later"}"#))
    try sandbox.succeed("verify")
    #expect(try sandbox.succeed("export").output.hasPrefix(contents(of: folder + "/items.jsonl")))
    #expect(try sandbox.coverage("2024-05-01") == ["complete"])
  }

  private static let readFormats =
    "for name in archive.db archive.db.state; do sqlite3 $name 'PRAGMA user_version'; done"

  @Test(arguments: [["status"], ["day"], ["search", "rust"], ["catchup"], ["verify"]])
  func readingUpgradesAnOldFormat(words: [String]) throws {
    let sandbox = try Sandbox()
    try sandbox.unpack(format: "1")
    #expect(try sandbox.run(words).code == 0)
    let current = try Sandbox(importing: "site.jsonl")
    #expect(try sandbox.script(Self.readFormats) == current.script(Self.readFormats))
    try sandbox.succeed("verify")
  }

  @Test func copyingOrImportingLeavesAnOldFormatAsItIs() throws {
    let sandbox = try Sandbox()
    try sandbox.unpack(format: "1")
    let before = try sandbox.script("cksum archive.db archive.db.state")
    try sandbox.succeed("backup", "copy.db")
    try sandbox.succeed("backup", "copy.db")
    try sandbox.succeed("--db", "restored.db", "restore", "archive.db")
    try sandbox.succeed("--db", "imported.db", "import", "archive.db")
    #expect(try sandbox.script("cksum archive.db archive.db.state") == before)
    #expect(try sandbox.ids("--db", "restored.db", "bookmarks") == [9])
  }

  @Test func anOldFormatThatCannotBeWrittenSaysSo() throws {
    let sandbox = try Sandbox()
    try sandbox.unpack(format: "1")
    // The lock cannot be made, as in a read-only folder, which root could write to all the same.
    try sandbox.script("mkdir archive.db.lock")
    let outcome = try sandbox.run("day")
    #expect(outcome.code == 1)
    #expect(outcome.errors.contains("is from an older hnarchive, and has to be upgraded once"))
  }

  @Test func format1sFlagsAreNotTrusted() throws {
    let server = try StandIn(fixture: "site.jsonl")
    let sandbox = try Sandbox(server: server)
    try sandbox.unpack(format: "1")
    // As the release could leave it: comment 14 is given up, under a flag that says its day is complete.
    try sandbox.script(
      """
      sqlite3 archive.db "DELETE FROM item WHERE id = 14; INSERT INTO owed VALUES (14, NULL, 2, 12, NULL, 11);
        UPDATE coverage SET complete = 1, story_points = 0, checked = 2000000000;
        UPDATE meta SET value = 0 WHERE key = 'index_version';
        UPDATE meta SET value = value + 30 * 86400 WHERE key = 'first_sync'"
      """)
    #expect(try sandbox.coverage("2024-05-01..2024-05-02") == ["partial", "partial"])
    try sandbox.succeed("verify", "--repair")
    #expect(try sandbox.coverage("2024-05-01..2024-05-02") == ["partial", "partial"])
    #expect(try sandbox.status("absent") == 0)
    #expect(try sandbox.ids("catchup").contains(9))

    try sandbox.succeed("sync")
    #expect(try sandbox.storedIds().contains(14))
    #expect(try sandbox.coverage("2024-05-01") == ["complete"])
    try sandbox.succeed("verify")
  }

  @Test func anUpgradeThatFailsLeavesTheOldFormatWhole() throws {
    let sandbox = try Sandbox()
    try sandbox.unpack(format: "1")
    try sandbox.script("sqlite3 archive.db 'CREATE TABLE backoff (in_the_way)'")
    let before = try sandbox.script("sqlite3 archive.db .dump 'PRAGMA user_version'")
    #expect(try sandbox.run("import", fixture("site.jsonl")).code == 1)
    #expect(try sandbox.script("sqlite3 archive.db .dump 'PRAGMA user_version'") == before)
  }
}
