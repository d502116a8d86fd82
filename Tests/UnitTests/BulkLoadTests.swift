import Basics
import HackerNews
import JSON
import Support
import Testing

@testable import Archive
@testable import Import

/// The ways of a large load, taken by a small one.
struct BulkLoadTests {
  let archive: TestArchive

  init() throws {
    archive = try TestArchive()
    (archive.writer.bulkThresholds.largeLoad, archive.writer.bulkThresholds.tellingArchive) = (1, 1)
    archive.writer.bulkThresholds.threadSpan = 0
  }

  func store(_ items: some Sequence<Item>, as load: BulkLoad) throws {
    try load.storeDumped(items.map { Arrival($0, from: .dump) }) { _ in }
  }

  func segmentCount() throws -> Int? {
    try archive.writer.connection.integer("SELECT count(DISTINCT segid) FROM comment_by_id_idx")
  }

  @Test(arguments: [false, true])
  func mergingIsPutOffUntilTheEndOrTheNextSync(isStopped: Bool) throws {
    try archive.writer.inBulk { load in
      for batch in [Item].site(count: 600, spacing: 10).chunks(of: 20).reversed() {
        try store(batch, as: load)
      }
      #expect(try segmentCount() == 30)
      try load.finish { isStopped }
    }
    #expect(try archive.writer.isMergingPutOff == isStopped)
    #expect(try archive.location.verify() == [])
    try archive.writer.completeIndexes()
    #expect(try segmentCount() == 1)
    let automerge = "SELECT v FROM comment_by_id_config WHERE k = 'automerge'"
    #expect(try archive.writer.connection.integer(automerge) == 8)
  }

  @Test func topicsAreCountedOnTheWayButNotThoseThatABatchSpoils() throws {
    try archive.writer.inBulk { load in
      try store(TopicTests.storks + TopicTests.bread, as: load)
      let deleted = TopicTests.storks[4].with { $0.deleted = true }
      try store(Array(repeating: deleted, count: 20), as: load)
      #expect(try archive.reader.topics(of: 11).first == "sourdough")
      #expect(try archive.reader.topics(of: 1) == [])
      #expect(try archive.location.verify() == [])
      try load.finish()
    }
    let topics = try archive.reader.topics(of: 1)
    #expect(topics.contains("stork") && !topics.contains("walrus"))
  }

  @Test func theQuickReadingOfFirebasesShapeAgreesWithTheThoroughOne() throws {
    let members = [
      "id": ["7", "0", "\"7\"", "7.0"], "type": ["\"story\"", "\"comment\"", "\"job\"", "\"Story\""],
      "by": ["\"ivy\"", "\"\"", "\"N/A\"", "3"], "time": ["1714521600", "20240513", "1714521600000", "0"],
      "title": ["\"T\"", "\" \"", "\"null\""], "text": ["\"x\"", "\"\"", "{}"], "parent": ["3", "7", "0"],
      "url": ["\"https://a.example/\"", "\"item?id=9\"", "\"\""], "score": ["5", "0", "-1", "1e99"],
      "descendants": ["0", "-1", "\"3\""], "kids": ["[9,8]", "[]", "[0]", "[{\"id\":9}]"],
      "dead": ["true", "false", "null"], "deleted": ["true", "1"],
    ].sorted { $0.key < $1.key }
    var random = Seeded(1)
    var quickCount = 0
    for _ in 1...4000 {
      let fields = (members + [random.pick(members)]).compactMap { name, values -> String? in
        guard random.chance(["id", "type", "time"].contains(name) ? 95 : 25) else { return nil }
        return "\"\(name)\":" + (random.chance(60) ? values[0] : random.pick(values))
      }
      let line = "{\(fields.joined(separator: ","))}"
      guard let quick = Item(plain: try JSONValue(parsing: line)) else { continue }
      quickCount += 1
      var records: [DumpRecord] = []
      try DumpReader.read(ByteSource(name: "file", bytes: Array(line.utf8)), options: DumpOptions()) {
        records.append($0)
      }
      #expect(records == [.item(quick)], "\(line)")
    }
    #expect(quickCount > 300)
  }
}
