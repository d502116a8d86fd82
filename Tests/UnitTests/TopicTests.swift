import HackerNews
import SearchText
import Services
import Support
import Testing

@testable import Archive

/// The index of what each discussion is about.
struct TopicTests {
  static let storks = [
    Item.story(1, "Pfeilstorch"), .comment(2, on: 1, "Storks fly to Africa"),
    .comment(3, on: 1, "The stork had a spear in its neck"),
    .comment(4, on: 3, "That proved migration of storks"),
    .comment(5, on: 1, "A walrus would not"),
  ]
  static let bread = [
    Item.story(11, "Weekend project"), .comment(12, on: 11, "Sourdough needs rye"),
    .comment(13, on: 11, "My sourdough failed"), .comment(14, on: 11, "Feed the starter"),
  ]

  let archive: TestArchive

  init() throws { archive = try TestArchive(indexing: Self.storks + Self.bread) }

  func stories(about text: String) throws -> [Int] { try archive.loose(text, in: .stories).ids }

  @Test func aStoryIsFoundByWhatWasSaidAndShowsThoseWords() throws {
    #expect(try archive.search("stork spear") == [])
    let found = try archive.loose("pfeilstorch spears migrating xylophone")
    #expect(found.ids == [1])
    #expect(found.discussedWords == [1: ["spear", "migrating"]])
    #expect(try archive.reader.topics(of: 1).first == "stork")
    #expect(try archive.location.verify() == [])
  }

  @Test(arguments: ["deleted", "dead", "edited", "moved"])
  func aCommentsWordsLeaveAtOnceAndTheOthersComeBack(change: String) throws {
    #expect(try stories(about: "walrus") == [1])
    let changed = Self.storks[4].with {
      ($0.deleted, $0.dead) = (change == "deleted", change == "dead")
      if change == "edited" { $0.text = "Never mind" }
      if change == "moved" { $0.parent = 11 }
    }
    try archive.store([changed])
    #expect(try stories(about: "walrus") == [])
    #expect(try archive.location.verify() == [])
    try archive.writer.countTopics(withBacklog: false)
    #expect(try stories(about: "walrus") == (change == "moved" ? [11] : []))
    #expect(try stories(about: "stork") == [1])
    #expect(try archive.location.verify() == [])
  }

  @Test func aWordThatAThreadIsAboutIsNoSlipOfAnother() throws {
    let titles = (100...130).map { Item.story($0, "A story") }
    let tale = [Item.story(200, "Tales")] + (201...203).map { .comment($0, on: 200, "What a story") }
    let archive = try TestArchive(indexing: Self.storks + titles + tale)
    #expect(try !archive.loose("stork").ids.contains(200))
    #expect(try archive.loose("storyy").discussedWords[200] == ["story"])
  }

  @Test func erasingDeletedCommentsLeavesNoWordOfTheirsInAnyTable() throws {
    try archive.store([Self.storks[4].with { $0.deleted = true }])
    #expect(try archive.writer.eraseRemovedContent() == 1)
    try archive.writer.refreshVocabulary()
    try archive.writer.countTopics(withBacklog: false)
    let stems = try archive.writer.connection.rows("SELECT stem FROM stem_share") { $0.text(0) }
    #expect(stems.contains("stork") && !stems.contains("walrus"))
  }

  @Test func aThreadThatGrowsIsCountedAgain() throws {
    try archive.store([.comment(6, on: 2, "Ringing showed their routes")])
    try archive.writer.countTopics(withBacklog: false)
    #expect(try stories(about: "routes") == [1])
  }

  @Test func repliesThatArriveBeforeTheirStoryCount() throws {
    let archive = try TestArchive(indexing: Array(Self.storks.suffix(4)))
    try archive.store([Self.storks[0]])
    try archive.writer.countTopics(withBacklog: false)
    #expect(try archive.loose("migration").ids == [1])
  }

  @Test(arguments: [true, false]) func pruningLeavesNoWord(commentsOnly: Bool) throws {
    let rule = PruneRule(before: Day(utc: mayDay + day), belowPoints: nil, commentsOnly: commentsOnly)
    #expect(try archive.writer.prune(rule) { [11] }.comments == 4)
    #expect(try archive.reader.topics(of: 1) == [])
    #expect(try stories(about: "stork") == [])
    #expect(try stories(about: "sourdough") == [11])
    #expect(try archive.location.verify() == [])
  }

  @Test func anOlderArchiveGetsItInStepsWhileSearchAnswers() throws {
    let threads = (1...30000).flatMap { number -> [Item] in
      let story = 4 * number
      return [.story(story, "Thread")] + (1...3).map { .comment(story + $0, on: story, "word\(number)") }
    }
    let archive = try TestArchive(threads)
    try archive.writer.connection.execute(
      script: "DROP TABLE topics; DROP TABLE topic_index; DELETE FROM meta WHERE key LIKE 'topics_%'")
    #expect(try !archive.reader.isIndexCurrent)
    var request = try archive.request("word1")
    request.matching = .loose
    #expect(try archive.services.search(request).page.notices.contains(.topicsAreMissing))
    #expect(try archive.loose("word30000").ids == [])

    let hasBegun = { (try? archive.writer.value(of: .topicsBacklog)).map { $0 < .max } ?? false }
    #expect(try !archive.writer.completeIndexes(shouldStop: hasBegun))
    #expect(try archive.loose("word30000").ids == [120_000])
    #expect(try archive.reader.topics(of: 4) == [])
    #expect(try archive.location.verify() == [])

    #expect(try archive.writer.completeIndexes())
    #expect(try archive.reader.topics(of: 4) == ["word1"])
    #expect(try archive.reader.isIndexCurrent)
    #expect(try !archive.services.search(request).page.notices.contains(.topicsAreMissing))

  }

  @Test(arguments: [
    ("DELETE FROM topics WHERE story = 1", "the topics of 1 thread are missing"),
    (
      "UPDATE topics SET stems = stems || 'zebra ' WHERE story = 1",
      "the topics of 1 thread have words that no live comment has"
    ),
    (
      "INSERT INTO topic_index (topic_index) VALUES ('delete-all')",
      "the search index topic_index does not match the topics"
    ),
  ])
  func verifyFindsDamageAndRepairMendsIt(damage: String, problem: String) throws {
    try archive.writer.connection.execute(script: damage)
    let problems = try archive.location.verify()
    #expect(problems.first?.description == problem)
    try archive.writer.repair(problems)
    #expect(try archive.location.verify() == [])
    #expect(try stories(about: "stork") == [1])
  }

  @Test func relatedGoesByTheCommentsWhereATitleSaysLittle() throws {
    try archive.store([
      .story(21, "Stork migration, and a spear from Africa"), .comment(6, on: 1, "A spear from Africa"),
      .comment(7, on: 1, "Migration"),
    ])
    try archive.writer.countTopics(withBacklog: false)
    var request = RelatedRequest()
    request.id = 1
    #expect(try archive.services.related(request).page.rows.map(\.hit.entry.item.id) == [21])
  }
}
