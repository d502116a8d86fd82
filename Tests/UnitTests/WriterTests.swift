import Archive
import HackerNews
import SQLite
import Support
import Testing

struct WriterTests {
  @Test func bulkWritesLeaveTheLogWhileTheWriterIsStillOpen() throws {
    let archive = try TestArchive()
    let items = [Item].site(count: 300, spacing: 10)
    try archive.writer.inBulk { _ in
      for first in stride(from: 0, to: 300, by: 100) { try archive.store(Array(items[first..<first + 100])) }
    }
    // An immutable file is read without its log.
    let fileAlone = try Connection(path: archive.location.path, mode: .readOnly, parameters: "immutable=1")
    #expect(try fileAlone.integer("SELECT count(*) FROM item") == 300)
    #expect(try archive.location.verify() == [])
  }

  @Test func aBookmarkThatIsMadeDuringAPruneSparesItsWholeThread() throws {
    let archive = try TestArchive([
      .story(1), .story(2), .comment(3, on: 1), .comment(4, on: 2), .comment(5, on: 3),
    ])
    var looks = 0
    let counts = try archive.writer.prune(
      PruneRule(before: Day(utc: mayDay + day), belowPoints: nil, commentsOnly: false)
    ) {
      looks += 1
      return looks > 1 ? [3] : []
    }
    #expect(try (1...5).compactMap { try archive.reader.item($0)?.id } == [1, 3, 5])
    #expect([counts.items, counts.stories, counts.comments] == [2, 1, 1])
    #expect(try archive.location.verify() == [])
  }

  @Test func aCheckpointNeverRunsBesideAnotherConnectionsWrite() throws {
    let scratch = try Scratch()
    let path = scratch.path("any.db")
    let (first, second) = (
      try Connection(path: path, mode: .create), try Connection(path: path, mode: .create)
    )
    func rowsInFileAlone() throws -> Int? {
      try Connection(path: path, mode: .readOnly, parameters: "immutable=1").integer("SELECT count(*) FROM t")
    }
    try first.execute(script: "CREATE TABLE t (x); PRAGMA journal_mode = WAL; INSERT INTO t VALUES (1)")
    try second.transaction {
      #expect(throws: DatabaseError.self) { try first.checkpoint() }
      try first.emptyLog()
      #expect(try rowsInFileAlone() == 0)
    }
    first.pagesPerCheckpoint = 1
    try first.run("INSERT INTO t VALUES (2)")
    #expect(try rowsInFileAlone() == 2)
  }
}
