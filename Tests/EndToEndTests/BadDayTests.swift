import Basics
import Foundation
import HackerNews
import JSON
import Support
import Testing

private let sqlite344 = projectRoot + "/.build/sqlite-3.44/lib"

/// Whether this user can have a small disk of their own, as a tmpfs in a private mount namespace.
private let canMount =
  (try? Sandbox().shell("mkdir disk; unshare -rm mount -t tmpfs none disk", code: nil))?.code == 0

struct BadDayTests {
  @Test(arguments: ["archive.db", "archive.db.state"])
  func aFileThatAKilledFirstRunLeftIsTakenUp(name: String) throws {
    let sandbox = try Sandbox()
    try sandbox.script(
      "sqlite3 $1 'PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL'; test -s $1", name)
    #expect(try sandbox.run("status").errors.contains("no archive at"))
    try sandbox.succeed("import", fixture("site.jsonl"))
    try sandbox.succeed("bookmarks", "add", "9")
    #expect(try sandbox.ids("search", "is:bookmarked") == [9])
    try sandbox.succeed("verify")
  }

  @Test(arguments: [1, 4, 8, 12, 40, 150, 260])
  func aFirstRunThatRanOutOfSpaceCanBeRepeated(kilobytes: Int) throws {
    let sandbox = try Sandbox()
    #expect(
      try sandbox.shell(
        "ulimit -f $1; hnarchive import \"$2\"", String(kilobytes), fixture("site.jsonl"), code: nil
      )
      .code == 1)
    try sandbox.succeed("import", fixture("site.jsonl"))
    try sandbox.succeed("verify")
  }

  @Test(arguments: 1...4) func sixFirstCommandsAtOnceAllSucceed(round: Int) throws {
    let sandbox = try Sandbox()
    let commands = (1...5).map { ["bookmarks", "add", String($0)] } + [["import", fixture("site.jsonl")]]
    for outcome in try commands.map({ try sandbox.start($0) }).map({ try $0.wait() }) {
      #expect(outcome.code == 0, "\(outcome.errors)")
    }
    #expect(try sandbox.ids("search", "is:bookmarked").sorted() == [1, 2, 3, 4, 5])
    try sandbox.succeed("verify")
  }

  @Test func verifyPassesAfterAFirstBookmark() throws {
    let sandbox = try Sandbox()
    try sandbox.succeed("bookmarks", "add", "9")
    try sandbox.succeed("verify")
    #expect(try sandbox.status("bookmarks") == 1)
  }

  @Test(.enabled(if: FileManager.default.fileExists(atPath: sqlite344)))
  func aSoundArchiveIsSoundOnSQLite344() throws {
    let sandbox = try Sandbox(importing: "site.jsonl")
    sandbox.environment["LD_LIBRARY_PATH"] = sqlite344
    #expect(try sandbox.script("ldd \"$(command -v hnarchive)\"").contains(sqlite344 + "/libsqlite3"))
    try sandbox.succeed("verify")
    try sandbox.succeed("backup", "copy.db")
  }

  @Test(arguments: [1, 8192, 20 * 8192]) func anArchiveThatLacksItsEndExportsTheRest(bytes: Int) throws {
    let sandbox = try Sandbox(items: .site(count: 6000, spacing: 1))
    try sandbox.script("truncate -s -$1 archive.db", String(bytes))
    let salvage = try sandbox.run("export")
    #expect(try salvage.ids == Array(1...6000))
    #expect(try sandbox.run("verify").errors.contains("archive.db is damaged"))
  }

  @Test func anArchiveThatLacksItsLastItemsExportsTheOthers() throws {
    let sandbox = try Sandbox(items: .site(count: 6000, spacing: 1))
    try sandbox.script(
      """
      page=$(sqlite3 archive.db "SELECT max(pageno) FROM dbstat WHERE name = 'item' AND pagetype = 'leaf'")
      truncate -s $(((page - 1) * 8192)) archive.db
      """)
    let salvage = try sandbox.run("export")
    #expect(salvage.code == 1)
    #expect(salvage.errors.contains("archive.db is damaged"))
    #expect(try (5800..<6000).contains(salvage.ids.count))
  }

  /// Runs a script with the archive on a disk of 12 MB, which holds 20,000 items to begin with. In it, `leave N`
  /// fills the disk up to N kilobytes.
  func onSmallDisk(_ script: String) throws -> String {
    let sandbox = try Sandbox()
    let items = [Item].site(count: 60000, spacing: 10)
    try sandbox.scratch.write("first.jsonl", Array(items.prefix(20000)).jsonLines)
    try sandbox.scratch.write("rest.jsonl", Array(items.dropFirst(20000)).jsonLines)
    let setUp = """
      mount -t tmpfs -o size=12m none disk
      export HNARCHIVE_DB=disk/archive.db
      leave() { fallocate -l $((($(df -k --output=avail disk | tail -1) - $1) * 1024)) "$(mktemp -p disk)"; }
      hnarchive -q import first.jsonl
      hnarchive bookmarks add 1 > /dev/null

      """
    return try sandbox.script("mkdir disk; unshare -rm bash -e -o pipefail -c \"$1\"", setUp + script)
  }

  @Test(.enabled(if: canMount)) func aWriteThatFillsTheDiskLeavesRoomToGoOn() throws {
    let output = try onSmallDisk(
      """
      hnarchive import rest.jsonl 2>&1 | grep -o 'the disk is full' || true
      test ! -s disk/archive.db-wal
      hnarchive search number1 --count
      hnarchive bookmarks add 2 > /dev/null
      hnarchive -q backup copy.db
      hnarchive verify
      """)
    #expect(output == "the disk is full\n1\nThe archive is sound.\n")
  }

  @Test(.enabled(if: canMount)) func aFailedWriteDoesNotTakeTheRoomOfAnEarlierOne() throws {
    // The small import stays in the log, as a reader holds the file open, and the large one then fills the disk.
    let output = try onSmallDisk(
      """
      head -1500 rest.jsonl > few.jsonl
      sqlite3 disk/archive.db 'SELECT 1 FROM meta LIMIT 0' '.shell hnarchive -q import few.jsonl; hnarchive -q import rest.jsonl 2> errors'
      grep -o 'the disk is full' errors
      test ! -s disk/archive.db-wal
      hnarchive status --json | jq .items
      """)
    #expect(output == "the disk is full\n21500\n")
  }

  @Test(.enabled(if: canMount), arguments: [false, true])
  func aFullDiskCanBeReadAndBackedUp(hasLog: Bool) throws {
    let killedWriter =
      "sqlite3 disk/archive.db 'UPDATE item SET descendants = 77 WHERE id = 1' '.shell kill -9 $PPID' || : > disk/archive.db-shm"
    let output = try onSmallDisk(
      """
      \(hasLog ? killedWriter : "")
      leave 0
      hnarchive search number1 is:bookmarked --count
      hnarchive -q backup copy.db
      hnarchive --db copy.db bookmarks --json | jq -c '[.id, .descendants]'
      """)
    #expect(output == "1\n[1,\(hasLog ? "77" : "null")]\n")
  }

  @Test(.enabled(if: canMount), arguments: [400, 700, 1500], ["--before=2024-05-03", "--below-points=100"])
  func pruneFreesSpaceOnANearlyFullDisk(kilobytes: Int, rule: String) throws {
    let output = try onSmallDisk(
      """
      leave \(kilobytes)
      hnarchive prune \(rule) --json 2>&1 | jq '.items > 2000 and .freed_bytes > 200000'
      hnarchive verify
      """)
    #expect(output == "true\nThe archive is sound.\n")
  }

  @Test(.enabled(if: canMount)) func aPruneThatCannotStartSaysWhatItNeedsAndKeepsNoRoom() throws {
    let output = try onSmallDisk(
      """
      leave 100
      hnarchive prune --before 2024-05-03 2>&1 | grep -o 'needs about 1.0 MB free' || true
      hnarchive prune --before 2024-05-03 --dry-run --json | jq '.items > 16000'
      df -k --output=avail disk | tail -1 | tr -d ' '
      hnarchive verify
      """)
    #expect(output == "needs about 1.0 MB free\ntrue\n100\nThe archive is sound.\n")
  }
}
