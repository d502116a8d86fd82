import Basics
import HackerNews
import JSON
import Support
import Testing

struct FileTests {
  @Test(arguments: [
    ("echo 'my notes' > archive.db", "archive.db is not an hnarchive archive"),
    (
      "sqlite3 archive.db 'PRAGMA journal_mode = WAL; CREATE TABLE items (id)'",
      "archive.db is another program's"
    ),
    (
      "hnarchive mark read 1; sqlite3 archive.db 'PRAGMA user_version = 99'",
      "archive.db is from a newer hnarchive"
    ),
    (
      "hnarchive mark read 1; sqlite3 archive.db.state 'PRAGMA user_version = 99'",
      "archive.db.state is from a newer"
    ),
  ])
  func aFileThatIsNotOursIsRefusedAndLeftUntouched(setUp: String, message: String) throws {
    let sandbox = try Sandbox()
    try sandbox.shell(setUp)
    let before = try sandbox.shell("cksum archive.db*").output
    for words in [["status"], ["sync"], ["bookmarks", "add", "1"], ["import", fixture("site.jsonl")]] {
      let outcome = try sandbox.run(words)
      #expect(outcome.code == 1, "\(outcome.errors)")
      #expect(outcome.errors.contains(message), "\(outcome.errors)")
    }
    #expect(try sandbox.shell("cksum archive.db*").output == before)
  }

  @Test func importReadsGzipPipesAndOtherArchivers() throws {
    let sandbox = try Sandbox(importing: "site.jsonl")
    let expected = try sandbox.succeed("export").output
    let made = try sandbox.shell(
      """
      gzip -c "$1" > items.gz; jq -s . "$1" > array.json
      sqlite3 fetcher.db "CREATE TABLE hn_items (id, item_json BLOB, time TEXT);
        INSERT INTO hn_items SELECT value ->> 'id', CAST(value AS BLOB), 'local' FROM json_each(CAST(readfile('array.json') AS TEXT))"
      columns=$(for name in id type by time title text url score descendants parent kids poll parts dead deleted; do
        printf ", item ->> '%s' AS [%s]" $name $name; done)
      sqlite3 dogsheep.db "ATTACH 'fetcher.db' AS f; CREATE TABLE items AS SELECT ${columns#,} FROM (SELECT CAST(item_json AS TEXT) AS item FROM hn_items)"
      """, fixture("site.jsonl"))
    try #require(made.code == 0, "\(made.errors)")
    for command in [
      "import items.gz", "import - < items.gz", "import fetcher.db", "import dogsheep.db",
      "import - < dogsheep.db",
    ] {
      #expect(
        try sandbox.shell("rm -f new.db*; hnarchive --db new.db -q \(command); hnarchive --db new.db export")
          .output == expected, "\(command)")
    }
    let again = try sandbox.succeed("import", "items.gz", "--json").rows[0]
    #expect(again["added"]?.integer == 0)
    #expect(again["updated"]?.integer == 0)
  }

  @Test func badInputIsReportedAndTheRestKept() throws {
    let sandbox = try Sandbox()
    try sandbox.scratch.write("all.jsonl", [Item].site(count: 3000, spacing: 1).jsonLines)
    let cut = try sandbox.shell(
      "gzip all.jsonl; head -c 20000 all.jsonl.gz > cut.gz; hnarchive import cut.gz", code: 1)
    #expect(cut.errors.contains("cut short"))
    #expect(try sandbox.status("items") ?? 0 > 1000)
    let huge = try sandbox.shell(
      #"(echo '{"id":5001}'; printf '{"id":5002,"text":"'; head -c 70000000 /dev/zero | tr '\0' x; echo '"}'; echo '{"id":5003}') | hnarchive import - nowhere.csv --json"#,
      code: 1)
    #expect(huge.errors.contains("line 2: the record is larger than 64 MB"))
    #expect(huge.errors.contains("nowhere.csv"))
    #expect(try huge.rows[0]["added"]?.integer == 2)
    #expect(try huge.rows[0]["bad"]?.integer == 1)
  }

  @Test(arguments: [["stories.csv", "comments.csv"], ["comments.csv", "stories.csv"]])
  func parentsAreTakenFromKids(order: [String]) throws {
    let sandbox = try Sandbox()
    try sandbox.scratch.write("stories.csv", "id,type,title,kids\n1,story,Title,\"[3, 2]\"\n")
    try sandbox.scratch.write(
      "comments.csv", "id,type,text,kids\n2,comment,a,[4]\n3,comment,b,\n4,comment,c,\n")
    for name in order { try sandbox.succeed("import", name) }
    #expect(try sandbox.ids("show", "1") == [1, 3, 2, 4])
  }

  @Test func aFullDiskLosesNothingCommitted() throws {
    let sandbox = try Sandbox(importing: "site.jsonl")
    let before = try sandbox.exported()
    try sandbox.scratch.write(
      "big.jsonl", Array([Item].site(count: 20000, spacing: 1).dropFirst(100)).jsonLines)
    let outcome = try sandbox.shell("ulimit -f 600; hnarchive import big.jsonl", code: 1)
    #expect(outcome.errors.contains("full"), "\(outcome.errors)")
    #expect(try sandbox.exported() == before)
    try sandbox.succeed("verify")
  }

  @Test func aReadOnlyFolderCanBeReadAndSaysWhyItCannotBeWritten() throws {
    let sandbox = try Sandbox(importing: "site.jsonl")
    // Permissions do not bind root, so root gives up the capabilities that lift them.
    let outcome = try sandbox.shell(
      """
      mkdir ro; cp archive.db archive.db.state ro; chmod -R a-w ro; trap 'chmod u+w ro' EXIT
      [ $UID != 0 ] || bound='setpriv --bounding-set -dac_override,-dac_read_search'
      $bound hnarchive --db ro/archive.db search lighthouse --count
      $bound hnarchive --db ro/archive.db bookmarks add 1
      """, code: 1)
    #expect(outcome.output == "1\n", "\(outcome)")
    #expect(outcome.errors.contains("read-only"), "\(outcome)")
  }

  @Test(arguments: [
    "UPDATE item SET title = 'Changed behind its back' WHERE id = 9", "DELETE FROM item WHERE id = 27",
    "UPDATE item SET story = 1 WHERE id = 11", "DELETE FROM comment_by_id_data WHERE id > 10",
  ])
  func verifyFindsAndRepairsWhatIsDerived(sql: String) throws {
    let sandbox = try Sandbox(importing: "site.jsonl")
    try sandbox.shell("sqlite3 archive.db \"$1\"", sql)
    #expect(try sandbox.run("verify").code == 1)
    try sandbox.succeed("verify", "--repair")
    #expect(try sandbox.succeed("verify", "--json").rows[0]["ok"]?.boolean == true)
  }

  @Test func anIndexFromAnotherReleaseIsRebuilt() throws {
    let sandbox = try Sandbox(importing: "site.jsonl")
    try sandbox.shell(
      "sqlite3 archive.db \"UPDATE meta SET value = -1 WHERE key = 'index_version'; DROP TABLE story_by_points\""
    )
    #expect(try sandbox.ids("search", "lighthouse") == [5])
  }

  @Test func aDamagedFileIsNamed() throws {
    let sandbox = try Sandbox(items: .site(count: 3000, spacing: 1))
    try sandbox.shell("head -c 300000 /dev/zero | tr '\\0' x | dd of=archive.db bs=8192 seek=3 conv=notrunc")
    for command in ["verify", "export"] {
      let outcome = try sandbox.run(command)
      #expect(outcome.code == 1, "\(outcome.errors)")
      #expect(outcome.errors.contains("archive.db is damaged"), "\(outcome.errors)")
    }
  }

  @Test func exportSavesWhatADamagedFileStillHolds() throws {
    let sandbox = try Sandbox(items: .site(count: 6000, spacing: 1))
    try sandbox.shell(
      """
      page=$(sqlite3 archive.db "SELECT pageno FROM dbstat WHERE name = 'item' AND pagetype = 'leaf' LIMIT 1 OFFSET 9")
      dd if=/dev/zero of=archive.db bs=8192 count=1 seek=$((page - 1)) conv=notrunc
      """)
    let salvage = try sandbox.run("export")
    #expect(salvage.code == 1)
    #expect(try (5800..<6000).contains(salvage.ids.count))
    #expect(try salvage.ids.last == 6000)
  }

  @Test func pruningSparesBookmarksFreesSpaceAndStaysDone() throws {
    let items = [Item].site(count: 4000, spacing: 100)
    let server = try StandIn(items)
    let sandbox = try Sandbox(server: server)
    try sandbox.succeed("sync", "--all")
    try sandbox.succeed("sync")
    let comment = try #require(items.first { $0.isComment && $0.isLive }).id
    let story = String(try sandbox.ids("show", String(comment))[0])
    let thread = try sandbox.ids("show", story)
    try sandbox.succeed("bookmarks", "add", String(comment))
    let size = try sandbox.status("bytes") ?? 0

    let planned =
      try sandbox.succeed("prune", "--before", "2024-05-05", "--dry-run", "--json").rows[0]["items"]?.integer
      ?? 0
    #expect(try sandbox.status("items") == 4000)
    #expect(planned > 3000)
    try sandbox.succeed("prune", "--before", "2024-05-05")
    #expect(try sandbox.status("items") == 4000 - planned)
    #expect(try sandbox.status("bytes") ?? .max < size / 2)
    try sandbox.succeed("prune", "--below-points", "100")
    try sandbox.succeed("prune", "--comments-only")
    let kept = try sandbox.exported().map(\.id)
    #expect(try sandbox.ids("search", "type:comment -story:" + story) == [])
    let rising = items.filter { $0.isPost && $0.time ?? 0 > mayDay + 3998 * 100 - SiteTime.settling }.map(
      \.id)
    #expect(try Set(sandbox.ids("search", "points<100 -story:" + story, "--limit", "0")).isSubset(of: rising))

    try server.travel(to: sandbox.now + 2 * day, sandbox)
    try sandbox.succeed("sync")
    #expect(try sandbox.exported().map(\.id) == kept)
    #expect(try sandbox.ids("show", story).sorted() == thread.sorted())
    try sandbox.succeed("verify")
    try sandbox.succeed("sync", "--all")
    #expect(try sandbox.status("items") == 4000)
  }
}
