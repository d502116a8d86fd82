import Archive
import Basics
import HackerNews
import SearchText
import Services
import Settings
import Storage
import Support
import Synchronization
import Testing

struct ServicesTests {
  let archive: TestArchive
  var services: Services { archive.services }

  /// Three stories a day for three days; on each day, the third is about crypto.
  init() throws {
    archive = try TestArchive(
      (1...9).map { id in
        .story(
          id, id % 3 == 0 ? "Crypto walrus" : "Plain walrus", score: 100 + id,
          time: mayDay + (id - 1) / 3 * day)
      })
  }

  func search(_ text: String, with services: Services? = nil) throws -> Page<Hit> {
    try (services ?? self.services).search(archive.request(text)).page
  }

  func mute(_ rule: String, isOn: Bool = true) throws {
    try archive.state().setMutes([MuteRule(parsing: rule)], isOn: isOn)
  }

  @Test func daysComeAPageAtATimeWithTheirMutedCountsAndNotices() throws {
    try mute("crypto")
    let may = try archive.calendar.days("2024-05-01..2024-05-03")
    var request = DayRequest(.days(may))
    request.limit = 3
    var pages: [Page<DayOfStories>] = []
    try services.days(request).forEachPage { pages.append($0) }
    #expect(pages.map { $0.rows.flatMap(\.stories).map(\.item.id) } == [[8, 7], [5], []])
    #expect(pages.map(\.mutedCount) == [1, 1, 0])
    let listed = try archive.calendar.days("2024-05-02..2024-05-03")
    #expect(
      pages.flatMap(\.notices) == [
        .missingStories(days: listed, dayCount: 2, heldPoints: nil), .mayHaveMore(nextOffset: nil),
      ])
    #expect(
      pages.last?.notices.first?.remedy?.command
        == "hnarchive sync --day 2024-05-02..2024-05-03 --stories-only")
  }

  @Test func aLongAnswerIsNeverHeldWhole() throws {
    try archive.store((10...2600).map { .story($0, "Seal") })
    var sizes: [Int] = []
    try search("seal").forEachPage { sizes.append($0.rows.count) }
    #expect(sizes == [1000, 1000, 591])
    #expect(try search("seal").whole().rows.map(\.entry.item.id) == (10...2600).reversed())
    #expect(try services.status(of: Day.all).rows.count == 10000)
    #expect(try services.status(of: Day.all, limit: 3).next == nil)
    #expect(try services.catchup(CatchupRequest()).rows.count == 1)
  }

  @Test func readingAheadKeepsTheOrderAndEndsAtAnErrorOnEitherSide() throws {
    @Sendable func page(_ number: Int) -> Page<Int> {
      var result = Page<Int>.empty
      result.rows = [number]
      result.next = { () throws(ServiceError) in
        guard number < 50 else { throw .invalidRequest("no more") }
        return page(number + 1)
      }
      return result
    }
    var rows: [Int] = []
    #expect(throws: ServiceError.self) { try page(1).forEachPageReadingAhead { rows += $0.rows } }
    #expect(rows == Array(1...50))
    #expect(throws: CancellationError.self) {
      try page(1).forEachPageReadingAhead { _ in throw CancellationError() }
    }
  }

  @Test func eachRequestSeesTheMutesOfItsMomentAndHasItsOwnOptions() throws {
    #expect(try search("walrus").rows.count == 9)
    try mute("crypto")
    #expect(try search("walrus").rows.count == 6)
    #expect(try search("walrus", with: services.with { $0.appliesMutes = false }).rows.count == 9)
    #expect(try search("walrus").mutedCount == 3)
    try mute("crypto", isOn: false)
    #expect(try search("walrus").mutedCount == 0)

    try archive.store([Item.story(1).with { $0.deleted = true }.redacted])
    #expect(try services.with { $0.revealsRemoved = true }.item(1).title == "Plain walrus")
    #expect(try services.item(1).title == nil)
  }

  @Test func settingsFollowTheFileWhileItIsValid() throws {
    func storyCount() throws -> Int {
      try services.days(DayRequest(.newest)).whole().rows.flatMap(\.stories).count
    }
    #expect(try storyCount() == 9)
    try archive.scratch.write(".config/hnarchive/config", "min_points = 108\n")
    #expect(try storyCount() == 2)
    try archive.scratch.write(".config/hnarchive/config", "min_points = many\n")
    #expect(try storyCount() == 2)
  }

  @Test func aStateFileThatIsReplacedIsTheOneReadAndWritten() throws {
    try services.edit(BookmarkEdit(ids: [1]))
    #expect(try services.bookmarks(BookmarksRequest()).rows.map(\.bookmark.id) == [1])
    try SideFiles(of: archive.location.statePath).removeWithDatabase()
    #expect(try services.bookmarks(BookmarksRequest()).rows.isEmpty)
    try services.edit(BookmarkEdit(ids: [2]))
    #expect(try services.bookmarks(BookmarksRequest()).rows.map(\.bookmark.id) == [2])
    #expect(try archive.state().bookmarks().map(\.id) == [2])
  }

  @Test func anIndexOfAnotherReleaseIsRebuiltUnlessAWriterIsInTheWay() throws {
    let location = ArchiveLocation(path: archive.scratch.path("other.db"))
    let other = Services(
      settings: try Settings(flags: [.db: location.path], environment: ["HOME": archive.scratch.folder]))
    var writer = try ArchiveWriter.open(location, for: .alone)
    try writer?.store([Arrival(.story(1, "Walrus"), from: .firebase)], at: 0)
    #expect(try search("walrus", with: other).rows.count == 1)
    try writer?.set(.indexVersion, to: -1)
    #expect(throws: ServiceError.busy(path: location.path)) { try search("walrus", with: other) }
    writer = nil
    let delays = Mutex<[Delay]>([])
    let patient = other.with { $0.onDelay = { delay in delays.withLock { $0.append(delay) } } }
    #expect(try search("walrus", with: patient).rows.count == 1)
    #expect(delays.withLock { $0 } == [.rebuildingIndex])
  }

  /// Each number stops the search at another point of its work.
  @Test(arguments: [0, 1, 3, 10]) func aCancelledSearchStopsAndSpoilsNoLaterOne(checksAllowed: Int) throws {
    try archive.store((10...2000).map { .story($0, "Walrus seal \($0 % 2 == 0 ? "even" : "odd")", score: 1) })
    let checks = Atomic(0)
    let impatient = services.with {
      $0.isCancelled = { checks.add(1, ordering: .relaxed).oldValue >= checksAllowed }
    }
    #expect(throws: ServiceError.cancelled) { try search("walrus seal", with: impatient) }
    #expect(try search("walrus seal even").whole().rows.count == 996)
    #expect(try search("walrus seal").whole().rows.count == 1991)
  }

  @Test func errorsSayWhatKindTheyAre() throws {
    #expect(throws: ServiceError.itemNotArchived(99)) { try services.thread(ThreadRequest(id: 99)) }
    #expect(throws: ServiceError.storyHasNoArticle(1)) { try services.article(of: services.item(1)) }
    let malformed = #expect(throws: Failure.self) {
      try SearchRequest(text: "points:many").parsed(in: archive.calendar)
    }
    #expect(malformed.map(services.classify)?.kind == .invalidRequest)
    let path = archive.scratch.path("none.db")
    let empty = Services(
      settings: try Settings(flags: [.db: path], environment: ["HOME": archive.scratch.folder]))
    #expect(throws: ServiceError.noArchive(path: path)) { try empty.status() }
  }

  @Test func repeatsInAQueryAreSearchedOnce() throws {
    let query = try Query(parsing: "t* t* a OR a -b -b t*", calendar: archive.calendar)
    let plain = try Query(parsing: "t* a -b", calendar: archive.calendar)
    #expect(query.distinctClauses.map(\.terms) == plain.clauses.map(\.terms))
  }
}
