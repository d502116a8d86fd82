import Basics
import HackerNews
import JSON
import Support
import Testing

/// Overwrites the pages of a table with text.
func damage(table: String, in file: String) -> String {
  """
  size=$(sqlite3 \(file) 'PRAGMA page_size')
  for page in $(sqlite3 \(file) "SELECT pageno FROM dbstat WHERE name = '\(table)'"); do
    head -c $size /dev/zero | tr '\\0' x | dd of=\(file) bs=$size seek=$((page - 1)) conv=notrunc status=none
  done
  """
}

struct BackupTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox(importing: "site.jsonl")
    try sandbox.succeed("bookmarks", "add", "9", "--note", "Mine")
    try sandbox.succeed("backup", "copy.db")
  }

  func names(_ prefix: String) throws -> [String] {
    try files(in: sandbox.scratch.folder).filter { $0.hasPrefix(prefix) }
  }

  @Test func aBackupHoldsBothFilesAndReplacesOnlyABackup() throws {
    try sandbox.succeed("bookmarks", "add", "5")
    try sandbox.succeed("bookmarks", "remove", "9")
    try sandbox.succeed("prune", "--comments-only")
    try sandbox.succeed("backup", "copy.db")
    #expect(try names("copy") == ["copy.db", "copy.db.state"])
    #expect(try sandbox.ids("--db", "copy.db", "bookmarks") == [5])
    try sandbox.succeed("--db", "copy.db", "verify")
    #expect(try sandbox.run("backup", "archive.db").code == 2)
    #expect(try sandbox.run("backup", try sandbox.scratch.write("notes.txt", "mine")).code == 1)
    try sandbox.succeed("backup", "own.db", "--state-only")
    #expect(try names("own") == ["own.db.state"])
  }

  @Test(arguments: [
    (damage(table: "bookmark", in: "archive.db.state"), "archive.db.state is damaged"),
    ("truncate -s 8192 archive.db.state", "archive.db.state is damaged"),
    ("rm archive.db.state", "copy.db.state has 1 bookmark that"),
    ("rm archive.db.state; hnarchive mark read 5", "copy.db.state has 1 bookmark that"),
    (
      "rm archive.db.state; HNARCHIVE_NOW=1800000000 hnarchive bookmarks add 9",
      "copy.db.state has 1 bookmark that"
    ),
    (": > archive.db.state", "copy.db.state has 1 bookmark that"),
    (damage(table: "item", in: "archive.db"), "archive.db is damaged"),
    (#"rm archive.db; echo '{"id":1}' | hnarchive import -"#, "copy.db has 28 items that"),
  ])
  func aGoodBackupIsNotReplacedByABadOne(mishap: String, message: String) throws {
    try sandbox.script(mishap)
    let outcome = try sandbox.run("backup", "copy.db")
    #expect(outcome.code == 1)
    #expect(outcome.errors.contains(message), "\(outcome.errors)")
    #expect(try names("copy") == ["copy.db", "copy.db.state"])
    #expect(try sandbox.ids("--db", "copy.db", "bookmarks", "mine") == [9])
    #expect(try sandbox.ids("--db", "copy.db", "export").count == 29)
    #expect(try sandbox.run("backup", "copy.db", "--force").code == (message.hasSuffix("damaged") ? 1 : 0))
  }

  @Test func aDamagedBackupIsReplacedAndItsStateKept() throws {
    try sandbox.script(
      damage(table: "bookmark", in: "copy.db.state") + "\n" + damage(table: "item", in: "copy.db"))
    try sandbox.succeed("backup", "copy.db")
    try sandbox.succeed("--db", "copy.db", "verify")
    #expect(try names("copy") == ["copy.db", "copy.db.damaged.state", "copy.db.state"])
  }

  @Test func aBackupThatIsBeyondRecognitionTakesForce() throws {
    try sandbox.script("echo junk > copy.db")
    #expect(try sandbox.run("backup", "copy.db").errors.contains("--force replaces it"))
    try sandbox.succeed("backup", "copy.db", "--force")
    #expect(try sandbox.run("backup", try sandbox.scratch.write("notes.txt", "mine"), "--force").code == 1)
  }

  @Test func savedArticlesCountAsData() throws {
    try sandbox.script("rm archive.db*")
    try sandbox.unpack(format: "1")
    try sandbox.succeed("backup", "old.db")
    try sandbox.script(
      "hnarchive export | hnarchive --db rescued.db import -; hnarchive restore rescued.db --archive-only --force"
    )
    #expect(try sandbox.run("backup", "old.db").errors.contains("has 1 saved article that"))
  }

  @Test func restoreLeavesWhatIsNotItsToReplace() throws {
    try sandbox.script("sqlite3 archive.db 'PRAGMA user_version = 99'; echo mine > notes.txt")
    #expect(try sandbox.run("restore", "copy.db", "--force").errors.contains("from a newer hnarchive"))
    #expect(try sandbox.run("--db", "notes.txt", "restore", "copy.db", "--force").code == 1)
    #expect(try sandbox.script("cat notes.txt") == "mine\n")
  }

  @Test func whatAStoppedBackupLeftIsRemoved() throws {
    try sandbox.script(
      """
      touch copy.db.77.partial copy.db.77.partial-journal copy.db.state.78.partial copy.db.notes.partial
      touch copy.db.79.partial
      flock copy.db.79.partial.lock hnarchive backup copy.db
      rm copy.db.79.partial.lock
      """)
    // One is still being written, and one is not ours.
    #expect(try names("copy") == ["copy.db", "copy.db.79.partial", "copy.db.notes.partial", "copy.db.state"])
  }

  @Test func restoreDropsTheLogThatAKilledWriterLeft() throws {
    let expected = try sandbox.succeed("export").output
    try sandbox.script(
      """
      for write in 'archive.db|DELETE FROM item' 'archive.db.state|DELETE FROM bookmark'; do
        sqlite3 "${write%|*}" "${write#*|}" '.shell kill -9 $PPID' || test -s "${write%|*}-wal"
      done
      """)
    try sandbox.succeed("restore", "copy.db", "--force")
    #expect(try sandbox.succeed("export").output == expected)
    #expect(try sandbox.ids("bookmarks") == [9])
    try sandbox.succeed("verify")
  }

  @Test func replacingFilesTakesForceAndKeepsTheOldState() throws {
    try sandbox.succeed("bookmarks", "add", "5")
    let refusal = try sandbox.run("restore", "copy.db")
    #expect(refusal.code == 1)
    #expect(refusal.errors.contains("--force"))
    try sandbox.succeed("restore", "copy.db", "--archive-only", "--force")
    #expect(try sandbox.ids("bookmarks") == [9, 5])

    let report = try sandbox.succeed("restore", "copy.db", "--state-only", "--force", "--json").rows[0]
    #expect(report["old_state_path"]?.string == sandbox.archivePath + ".before-restore.state")
    #expect(try sandbox.ids("bookmarks") == [9])
    try sandbox.succeed("restore", "copy.db", "--force")
    try sandbox.script("hnarchive --db archive.db.before-restore state export | hnarchive state import -")
    #expect(try sandbox.ids("bookmarks") == [9, 5])

    try sandbox.succeed("--db", "new/archive.db", "restore", "copy.db")
    #expect(try sandbox.ids("--db", "new/archive.db", "search", "is:bookmarked") == [9])
  }

  @Test func restoreReplacesFilesThatAreBeyondRecognition() throws {
    try sandbox.script("echo junk > archive.db; echo junk > archive.db.state")
    try sandbox.succeed("restore", "copy.db", "--force")
    #expect(try sandbox.ids("search", "is:bookmarked") == [9])
  }

  @Test(arguments: [
    (damage(table: "item", in: "copy.db") + "\nhnarchive", 1, "copy.db is damaged"),
    ("rm copy.db; hnarchive", 1, "--state-only restores"),
    ("flock archive.db.lock hnarchive", 75, "a sync or import is writing"),
    (
      "run() { sqlite3 archive.db.state 'SELECT 1 FROM mute' \".shell hnarchive $*; echo \\$? > code\"; exit $(<code); }; run",
      75, "is open in another program"
    ),
  ])
  func aRestoreThatCannotBeWholeTouchesNothing(prefix: String, code: Int32, message: String) throws {
    try sandbox.succeed("bookmarks", "add", "5")
    let outcome = try sandbox.shell(prefix + " restore copy.db --force", code: code)
    #expect(outcome.errors.contains(message), "\(outcome.errors)")
    #expect(try sandbox.ids("search", "is:bookmarked") == [9, 5])
    #expect(try names("archive").allSatisfy { !$0.contains("partial") })
  }
}
