import Basics
import HackerNews
import JSON
import Support
import Testing

struct OwnDataTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox(importing: "site.jsonl") }

  @Test(arguments: [
    "rm archive.db", "echo junk > archive.db", "truncate -s 16384 archive.db",
    damage(table: "item", in: "archive.db"),
  ])
  func yourOwnDataNeedsNoArchive(mishap: String) throws {
    try sandbox.succeed("bookmarks", "add", "9", "--note", "Mine")
    try sandbox.script(mishap)
    let archive = try sandbox.shell("[ ! -e archive.db ] || cksum archive.db").output
    try sandbox.succeed("bookmarks", "add", "5", "--tag", "sea")
    try sandbox.succeed("mute", "add", "crypto")
    try sandbox.succeed("mark", "read", "7")
    let listed = try sandbox.succeed("bookmarks", "mine", "--json")
    #expect(try listed.ids == [9])
    #expect(listed.errors.contains("bookmarks have no titles"))
    #expect(try sandbox.succeed("bookmarks", "export", "--format", "ids").output == "9\n5\n")
    #expect(try sandbox.succeed("mute", "list").output == "crypto\n")
    try sandbox.succeed("backup", "own.db", "--state-only")
    #expect(try sandbox.run("backup", "copy.db").code == (mishap.hasPrefix("rm") ? 0 : 1))
    for backup in ["own.db", "copy.db"] {
      #expect(
        try sandbox.succeed("--db", backup, "state", "export").output
          == sandbox.succeed("state", "export").output)
    }
    #expect(try sandbox.shell("[ ! -e archive.db ] || cksum archive.db").output == archive)

    try sandbox.script("rm -f archive.db; hnarchive import \"$1\"", fixture("site.jsonl"))
    #expect(try sandbox.ids("search", "is:bookmarked") == [9, 5])
  }

  @Test(arguments: [["bookmarks"], ["day"], ["verify"], ["state", "export"], ["prune", "--comments-only"]])
  func aDamagedStateFileIsNamed(words: [String]) throws {
    try sandbox.succeed("bookmarks", "add", "9")
    try sandbox.script(damage(table: "bookmark", in: "archive.db.state"))
    let outcome = try sandbox.run(words)
    #expect(outcome.code == 1)
    #expect(outcome.errors.contains("archive.db.state is damaged"), "\(outcome.errors)")
    #expect(try sandbox.storedIds().count == 29)
  }

  @Test(arguments: [
    ["bookmarks"], ["mute", "add", "x"], ["prune", "--comments-only"], ["backup", "copy.db"],
  ])
  func aStateFileOnAMissingDiskIsNotTakenForAnEmptyOne(words: [String]) throws {
    try sandbox.script("rm archive.db.state; ln -s unmounted/archive.db.state archive.db.state")
    let outcome = try sandbox.run(words)
    #expect(outcome.code == 1)
    #expect(outcome.errors.contains("is its disk mounted?"), "\(outcome.errors)")
  }

  /// Which of the archive and the link have a state file beside them, each with a bookmark of its own.
  @Test(arguments: [["archive.db"], ["link.db"], ["archive.db", "link.db"]], ["archive.db", "link.db"])
  func everyNameOfAnArchiveHasOneState(owners: [String], prunedThrough name: String) throws {
    let bookmarks = ["archive.db": 9, "link.db": 16]
    for owner in owners {
      try sandbox.script(
        "hnarchive --db other.db bookmarks add $1; mv other.db.state $2.state", "\(bookmarks[owner] ?? 0)",
        owner)
    }
    try sandbox.script("ln -s archive.db link.db")
    // Nothing leads from the archive to a link until the link has been used.
    if name == "archive.db" { try sandbox.succeed("--db", "link.db", "status") }
    try sandbox.succeed("--db", name, "prune", "--comments-only")
    for (owner, story) in bookmarks {
      #expect(try (sandbox.ids("show", String(story)).count > 1) == owners.contains(owner))
    }

    try sandbox.succeed("--db", "link.db", "bookmarks", "add", "1")
    try sandbox.succeed("--db", "archive.db", "bookmarks", "add", "2")
    try sandbox.script("rm archive.db")
    for path in bookmarks.keys {
      #expect(
        try Set(sandbox.ids("--db", path, "bookmarks")) == Set([1, 2] + owners.compactMap { bookmarks[$0] }))
    }
  }
}
