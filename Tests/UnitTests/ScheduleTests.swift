import Archive
import HackerNews
import Support
import Sync
import Testing

struct ScheduleTests {
  @Test func anIdIsAskedForElevenTimesOverTenDaysBeforeItIsDenied() {
    let waits = (1...10).map(Schedule.wait(afterNulls:))
    #expect(waits == waits.sorted())
    #expect(waits.prefix(6).allSatisfy { $0 < hour })
    #expect(waits.reduce(0, +) / day == 9)
    #expect(!Schedule.isDenied(afterNulls: 10))
    #expect(Schedule.isDenied(afterNulls: 11))
    #expect(Schedule.wait(afterNulls: 50) == 7 * day)
  }

  @Test(arguments: [(999, false), (1000, true), (-1, true)])
  func nothingWaitsForATimeInTheFuture(elapsed: Int, hasPassed: Bool) {
    #expect(Schedule.hasPassed(1000, since: mayDay, now: mayDay + elapsed) == hasPassed)
  }

  @Test(arguments: [
    (Item.comment(2, on: 1), [121]), (Item.comment(2, on: 1).with { $0.dead = true }, [121, 1440]),
    (Item.story(1), [121, 720, 2880, 21600]), (Item.story(1).with { $0.deleted = true }, [121]),
    (Item.comment(2, on: 1, "[delayed]"), Array(stride(from: 10, through: 120, by: 10)) + [121]),
  ])
  func anItemIsReadAgainUntilItHasSettled(item: Item, agesInMinutes: [Int]) {
    let ages = sequence(first: 0) { age in Schedule.rereadDelay(for: item, age: age).map { age + $0 } }
    #expect(ages.dropFirst().prefix(20).map { $0 / 60 } == agesInMinutes)
  }

  @Test(arguments: [(hour, 5 * 60), (3 * day, day), (60 * day, 7 * day), (400 * day, 30 * day)])
  func olderDaysAreListedLessOften(age: Int, interval: Int) {
    var listing = Listing(of: Day(utc: mayDay))
    #expect(Schedule.isStale(listing, now: 0))
    let checked = listing.day.utcEnd + age
    listing.note(from: 0, asOf: checked, isAskedFor: true, now: checked)
    #expect(!Schedule.isStale(listing, now: checked + interval - 1))
    #expect(Schedule.isStale(listing, now: checked + interval))
  }

  @Test(arguments: [(hour, 6 * hour), (2 * day, 2 * day), (15 * day, nil)])
  func aBookmarkedThreadIsFetchedAtGrowingGapsUntilItCloses(age: Int, gap: Int?) throws {
    let archive = try TestArchive()
    let writer = archive.writer
    try writer.recordWholeThread(1, at: mayDay + age, siteTime: mayDay + age)
    let fetch = try #require(try writer.threadFetch(1))
    let waits = stride(from: 0, to: 100 * day, by: hour)
    #expect(waits.first { Schedule.isStale(fetch, posted: mayDay, now: fetch.fetched + $0) } == gap)
  }
}
