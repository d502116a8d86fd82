import HackerNews
import Support
import Testing

struct PrivacyTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox(items: [.story(1, "Walrus", score: 9), .story(12, "Seal")]) }

  @Test func everyFileWithTheUsersDataIsPrivate() throws {
    let readable = try sandbox.script(
      """
      umask 022; mkdir own own/notes; cd own; export HNARCHIVE_DB=$PWD/archive.db
      touch old.json
      {
        hnarchive bookmarks add 1 --note Secret; hnarchive backup copy.db; hnarchive restore copy.db --force
        hnarchive state export --output state.jsonl; hnarchive bookmarks export --output old.json
        hnarchive bookmarks export --output-dir notes
      } > /dev/null
      grep -rl Secret . | sort; echo; find . -type f -perm /077 -exec grep -l Secret {} + || true
      """)
    #expect(
      readable.split(separator: "\n", omittingEmptySubsequences: false) == [
        "./archive.db.before-restore.state", "./archive.db.state", "./copy.db.state", "./notes/1.md",
        "./old.json",
        "./state.jsonl", "", "",
      ])
  }

  @Test func filesThatAreThereBecomePrivate() throws {
    try sandbox.unpack(format: "2")
    let modes = try sandbox.script(
      """
      cp archive.db.state archive.db.merged.state; chmod 644 *.state
      hnarchive day > /dev/null; find . -name '*.state' -perm 600 | sort
      """)
    #expect(modes == "./archive.db.merged.state\n./archive.db.state\n")
  }

  @Test func aFolderOfNotesKeepsWhatTheUserWrote() throws {
    func note(_ id: Int) throws -> String { try contents(of: sandbox.scratch.path("notes/\(id).md")) }
    try sandbox.succeed("bookmarks", "add", "1", "2", "12")
    try sandbox.scratch.write("notes/12.md", "My twelfth essay\n")
    try sandbox.succeed("bookmarks", "export", "--output-dir", "notes")
    try sandbox.script("echo 'A thought' >> notes/2.md")
    let edited = try note(2)
    try sandbox.succeed("bookmarks", "add", "1", "2", "12", "--note", "Later")
    let outcome = try sandbox.succeed("bookmarks", "export", "--output-dir", "notes")
    #expect(outcome.errors.contains("left 2 files alone") && outcome.errors.contains("12.md, 2.md"))
    #expect(try note(1).contains("Later"))
    #expect(try [note(2), note(12)] == [edited, "My twelfth essay\n"])
  }
}
