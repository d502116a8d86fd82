import HackerNews
import SQLite
import SearchText
import Services
import Storage
import Support
import Testing

@testable import Archive

struct IndexUpgradeTests {
  static func story(_ id: Int, score: Int = 1) -> Item {
    .story(id, "Walrus", score: score).with { $0.url = "https://m.a.example/part/%7E\(id % 1000)" }
  }

  /// An archive whose index has the first release's terms. Most items are short comments, as those are quick to store.
  func outdatedArchive(count: Int) throws -> TestArchive {
    let archive = try TestArchive()
    try archive.writer.connection.execute(
      script: "UPDATE index_state SET version = name != 'item_facts', next_version = name != 'item_facts'")
    try archive.store(
      (1...count).map { id in
        id % 1000 == 1 ? Self.story(id) : .comment(id, on: 1, id % 1000 == 2 ? "https://youtu.be/abc" : "")
      })
    return archive
  }

  @Test func anUpgradeCanBeStoppedAndSearchesAndWritesGoOnMeanwhile() throws {
    let archive = try outdatedArchive(count: 31500)
    func checkAnswers(stories: Int) throws {
      #expect(try archive.search("walrus site:a.example/part").count == stories)
      #expect(try archive.search("https://m.a.example/part/%7E1").count == stories)
      #expect(try archive.search("https://youtu.be/abc is:toplevel").count == 32)
      #expect(try archive.location.verify() == [])
    }
    try checkAnswers(stories: 32)
    #expect(try archive.search("https://a.example/part/~1") == [])
    let request = try archive.request("https://a.example/part/~1")
    #expect(try archive.services.search(request).page.notices == [.indexIsOutdated])

    let hasBegun = { (try? archive.writer.connection.indexStates.upgradedThrough) != 0 }
    #expect(try !archive.writer.upgradeIndex(shouldStop: hasBegun))
    #expect(try archive.search("https://a.example/part/~1").count == 30)
    try archive.store([Self.story(1, score: 9), Self.story(31001, score: 9), Self.story(32001)])
    try checkAnswers(stories: 33)

    #expect(try archive.writer.upgradeIndex())
    try checkAnswers(stories: 33)
    #expect(try archive.search("https://a.example/part/~1").count == 33)
    #expect(try archive.search("https://www.youtube.com/watch?v=abc", in: .comments).count == 32)
    #expect(try archive.services.search(request).page.notices == [])
  }

  @Test func anIndexThatIsCurrentIsLeftAlone() throws {
    let archive = try TestArchive([Self.story(1), .comment(2, on: 1, "https://youtu.be/abc")])
    let connection = archive.writer.connection
    let pages = "SELECT group_concat(hex(block)) FROM story_by_id_data"
    let before = try connection.rows(pages) { $0.text(0) }
    try connection.execute(
      script: """
        INSERT INTO comment_by_id (comment_by_id) VALUES ('delete-all');
        UPDATE index_state SET version = 0, next_version = 0 WHERE name = 'comment_by_id'
        """)
    try archive.writer.upgradeIndex()
    #expect(try archive.search("abc", in: .comments) == [2])
    #expect(try connection.rows(pages) { $0.text(0) } == before)
  }

  @Test func aSearchForALinkSaysThatTheIndexIsOldUntilItIsUpgraded() throws {
    let archive = try outdatedArchive(count: 3)
    let request = try archive.request("https://a.example/part/~1")
    #expect(try archive.services.count(request).notices.contains(.indexIsOutdated))
    try archive.writer.upgradeIndex()
    #expect(try archive.services.count(request).rows == [1])
  }

  @Test func wrongFactsAreFoundAndRepaired() throws {
    let archive = try TestArchive([Self.story(1), .comment(2, on: 1)])
    try archive.writer.connection.execute(script: "UPDATE item_facts SET cells = substr(cells, 9)")
    let problems = try archive.location.verify()
    #expect(problems.map(\.description) == ["the search index item_facts does not match the items"])
    try archive.writer.repair(problems)
    #expect(try archive.location.verify() == [])
  }

  @Test func entitiesThatAnOlderIndexHasAsTheyWereWrittenAreFoundAfterItsUpgrade() throws {
    let archive = try TestArchive()
    try archive.writer.connection.execute(
      script: "UPDATE index_state SET version = 2, next_version = 2 WHERE name != 'item_facts'")
    let link = #"<a href="https://a.example/&aring;">&Aring;se</a>"#
    try archive.store([
      .story(1, "M&uuml;ller &amp; caf&eacute;"), .comment(2, on: 1, "M&uuml;ller " + link),
      .story(3, "&Ouml;l"),
    ])
    #expect(try archive.search("uuml", in: .all, by: .oldest) == [1, 2])
    #expect(try archive.search("cafe") == [1])
    try archive.store([.story(3, "Oil")])
    #expect(try archive.search("ouml") == [])
    let readOnly = archive.services.with { $0.mayWrite = false }
    #expect(try readOnly.search(archive.request("müller")).page.notices.contains(.indexIsOutdated))
    #expect(
      try !readOnly.search(archive.request("https://a.example/")).page.notices.contains(.indexIsOutdated))

    try archive.writer.upgradeIndex()
    let hits = try archive.services.search(archive.request("müller", in: .all, by: .oldest)).page.rows
    #expect(hits.map(\.snippet) == ["Müller & café", "Müller Åse https://a.example/å"])
    #expect(try archive.search("uuml OR aring", in: .all) == [])
    #expect(try archive.location.verify() == [])
  }

  @Test(arguments: [
    "UPDATE meta SET value = value + 1 WHERE key = 'index_version'",
    "UPDATE index_state SET version = version + 1 WHERE name = 'comment_by_id'",
    "UPDATE index_state SET next_version = version + 1, through = 1 WHERE name = 'item_facts'",
  ])
  func theIndexOfANewerReleaseIsRefusedAndLeftAlone(change: String) throws {
    let archive = try TestArchive([Self.story(1)])
    let connection = archive.writer.connection
    try connection.execute(script: change)
    let before = try connection.integer("PRAGMA data_version")
    let refusal =
      "the search index of \(archive.location.path) is from a newer hnarchive; it was left untouched"
    #expect(throws: ServiceError.failed(refusal)) { try archive.services.search(archive.request("walrus")) }
    #expect(throws: UnusableFile.self) { try ArchiveWriter.open(archive.location, for: .shortFetch) }
    #expect(try connection.integer("PRAGMA data_version") == before)
    #expect(try archive.reader.item(1)?.title == "Walrus")
  }
}
