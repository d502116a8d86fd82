import HackerNews
import SQLite
import SearchText
import Services
import Support
import Synchronization
import Testing

/// MCP, the reader and `serve` all cancel through `Services.Options.isCancelled`.
struct CancellationTests {
  private static let words = ["walrus", "seal", "otter", "narwhal"]

  /// SQLite asks whether to go on once in so many of a statement's steps, counted over all of its runs.
  @Test func anInterruptNeverLeavesATransactionOpen() throws {
    let connection = try Connection(path: nil, mode: .create)
    connection.interrupt { true }
    let openCount = (1...1000).count { _ in
      _ = try? connection.snapshot { try connection.integer("SELECT 1") }
      return !connection.isAtRest
    }
    #expect(openCount == 0)
  }

  @Test func aStatementThatStandsOnARowIsNoRest() throws {
    let connection = try Connection(path: nil, mode: .create)
    try connection.execute(script: "CREATE TABLE numbers (n); INSERT INTO numbers VALUES (1), (2)")
    let numbers = try connection.statement("SELECT n FROM numbers")
    #expect(try numbers.step() && !connection.isAtRest)
    #expect(withExtendedLifetime(numbers.reset()) { connection.isAtRest })
  }

  @Test(arguments: 1...2) func theRequestAfterACancelledOneSeesTheLatestWrite(seed: Int) throws {
    var random = Seeded(seed)
    let items: [Item] = (1...300).map { id in
      let text = "\(random.pick(Self.words)) \(random.pick(Self.words))"
      return id % 10 == 1 ? .story(id, text, score: id) : .comment(id, on: id - (id - 1) % 10, text)
    }
    let archive = try TestArchive(items)
    let services = archive.services
    var cancelledCount = 0
    for id in 301...550 {
      let request = try archive.request(
        random.pick(Self.words), in: random.pick([.stories, .comments]), by: random.pick([.popular, .recent]))
      let checksLeft = Atomic(random.chance(40) ? 0 : random.number(1...8))
      let impatient = services.with {
        $0.isCancelled = { checksLeft.subtract(1, ordering: .relaxed).oldValue <= 0 }
      }
      do throws(ServiceError) {
        switch random.number(0...4) {
        case 0: _ = try impatient.count(request)
        case 1: _ = try impatient.thread(ThreadRequest(id: 1))
        case 2: _ = try impatient.days(DayRequest(.newest, minPoints: 0)).whole()
        default: _ = try impatient.searchHelpfully(request)
        }
      } catch {
        #expect(error == .cancelled)
        cancelledCount += 1
      }
      #expect(try ids(of: request, from: services) == archive.searcher.search(request).ids)

      try archive.store([.story(id, "New\(id)")])
      try services.mark([id], read: true)
      try #require(try services.highestId() == id)
      try #require(try ids(of: archive.request("new\(id) is:read"), from: services) == [id])
    }
    #expect(cancelledCount > 50)
    let isLogInUse = try Connection(path: archive.location.path, mode: .readWrite)
      .integer("PRAGMA wal_checkpoint(TRUNCATE)")
    #expect(isLogInUse == 0)
  }

  private func ids(of request: ParsedSearch, from services: Services) throws -> [Int] {
    try services.search(request).page.whole().rows.map(\.entry.item.id)
  }
}
