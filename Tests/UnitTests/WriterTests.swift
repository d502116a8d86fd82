import Archive
import HackerNews
import SQLite
import Support
import Testing

struct WriterTests {
  @Test func bulkWritesLeaveTheLogWhileTheWriterIsStillOpen() throws {
    let archive = try TestArchive()
    let items = [Item].site(count: 300, spacing: 10)
    try archive.writer.inBulk {
      for first in stride(from: 0, to: 300, by: 100) { try archive.store(Array(items[first..<first + 100])) }
    }
    // An immutable file is read without its log.
    let fileAlone = try Connection(path: archive.location.path, mode: .readOnly, parameters: "immutable=1")
    #expect(try fileAlone.integer("SELECT count(*) FROM item") == 300)
    #expect(try archive.location.verify() == [])
  }
}
