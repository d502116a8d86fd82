import Archive
import HackerNews
import SQLite
import Storage
import Support
import Testing

struct PointsTests {
  let days = Day(utc: mayDay)...Day(utc: mayDay + day)

  func unsettled(_ items: [Item], from source: Source = .dump) throws -> [Bool] {
    let archive = try TestArchive()
    try archive.store(items, from: source)
    try archive.writer.judgeDumpedPoints()
    return try archive.reader.coverage(of: days).map(\.hasUnsettledPoints)
  }

  @Test func aDayWithoutASuccessfulStoryLooksFrozenInADumpOnly() throws {
    let stories = (1...24).map {
      Item.story($0, score: $0 == 24 ? 80 : 1, time: mayDay + ($0 - 1) * 2 * hour)
    }
    #expect(try unsettled(stories) == [true, false])
    #expect(try unsettled(stories, from: .algolia) == [false, false])
    #expect(try unsettled(Array(stories.prefix(3))) == [false, false])
  }

  @Test(arguments: [(1, true), (25, false)])
  func aDayLooksFrozenIfItsCommentsFarOutnumberTheirCount(count: Int, isFrozen: Bool) throws {
    let story = Item.story(1, score: 12).with { $0.descendants = count }
    #expect(try unsettled([story] + (2...31).map { .comment($0, on: 1) }) == [isFrozen, false])
  }

  @Test(arguments: [(2, false), (3, true)])
  func healthyStoriesDoNotHideSeveralFrozenOnes(frozenCount: Int, isFrozen: Bool) throws {
    let healthy = Item.story(1, score: 400).with { $0.descendants = 0 }
    let frozen = (1...frozenCount).map { Item.story(1 + $0).with { $0.descendants = 0 } }
    let comments = ([healthy] + frozen).flatMap { story in
      (1...12).map { Item.comment(100 * story.id + $0, on: story.id) }
    }
    #expect(try unsettled([healthy] + frozen + comments) == [isFrozen, false])
  }

  @Test func anUpgradeFindsTheFrozenDays() throws {
    let archive = try TestArchive()
    let stories = (1...24).map {
      Item.story($0, score: $0 == 24 ? 80 : 1, time: mayDay + ($0 - 1) * 2 * hour)
    }
    try archive.store(stories, from: .dump)
    let copy = ArchiveLocation(path: archive.scratch.path("old.db"))
    try Connection(path: archive.location.path, mode: .readWrite).run("VACUUM INTO ?", copy.path)
    try Connection(path: copy.path, mode: .readWrite).execute(
      script:
        "DROP TABLE unsettled_day; DROP TABLE open_day; DROP TABLE rise; DROP TABLE dumped_day; PRAGMA user_version = 2"
    )
    #expect(try ArchiveReader(copy).coverage(of: days).map(\.hasUnsettledPoints) == [true, false])
  }

  @Test func aRiseIsDatedByTheSitesTimeWhenItWasSeen() throws {
    let archive = try TestArchive([.story(1, score: 10), .story(2, score: 10), .story(3, score: 200)])
    func advance(days: Int, raising story: Item) throws {
      try archive.store([story] + [0, 1].map { .story(10 * days + $0, time: mayDay + days * day) })
    }
    try advance(days: 2, raising: .story(1, score: 150))
    try advance(days: 3, raising: Item.story(2, score: 60).with { $0.descendants = 9 })
    func matches(_ points: Int, comments: Int = 0) throws -> [[Int]] {
      try archive.reader.lateMatches(minPoints: points, minComments: comments).map {
        [$0.id, ($0.time - mayDay) / day]
      }
    }
    #expect(try matches(100) == [[1, 2]])
    #expect(try matches(50) == [[2, 3], [1, 2]])
    #expect(try matches(0, comments: 5) == [[2, 3]])
    #expect(try matches(10) == [])
  }

  @Test(arguments: [(40, true), (8, false)])
  func aRareStoryWithSomePointsDoesNotHideAFrozenDay(rarity: Int, isFrozen: Bool) throws {
    let stories = (1...80).map { Item.story($0, score: $0.isMultiple(of: rarity) ? 7 : 1 + $0 % 3) }
    #expect(try unsettled(stories) == [isFrozen, false])
  }

  @Test(arguments: [(1, true), (90, false)])
  func aFewStoriesADayAreJudgedWithTheDaysAround(laterPoints: Int, isFrozen: Bool) throws {
    let stories = (0..<21).map {
      Item.story($0 + 1, score: $0 < 18 ? 1 : laterPoints, time: mayDay + $0 * 8 * hour)
    }
    #expect(try unsettled(stories) == [isFrozen, isFrozen])
  }
}
