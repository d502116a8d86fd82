import Archive
import HackerNews
import Support
import Testing

struct ThreadTests {
  func outline(_ archive: TestArchive, around id: Int) throws -> [String] {
    try #require(try archive.reader.discussion(around: id)).rows.map {
      "\($0.entry.item.id)@\($0.depth)\($0.isPlaceholder ? "?" : "")"
    }
  }

  @Test func repliesFollowTheSitesOrderAndGapsAreHeldOpen() throws {
    let archive = try TestArchive([
      .story(1, kids: [4, 2, 5]), .comment(2, on: 1).with { $0.deleted = true }, .comment(3, on: 2),
      .comment(4, on: 1),
      .comment(5, on: 1).with { $0.dead = true }, .comment(6, on: 5).with { $0.dead = true },
    ])
    #expect(try outline(archive, around: 1) == ["1@0", "4@1", "2@1?", "3@2"])
    #expect(try outline(archive, around: 3) == ["1@0", "2@1?", "3@2"])
    #expect(try archive.reader.discussion(around: 1)?.rows[2].entry.item.text == nil)
  }

  @Test func guessedOrderAndMissingRepliesAreNoticed() throws {
    let archive = try TestArchive([
      .story(1), .comment(2, on: 1, time: mayDay + 9), .comment(3, on: 1, kids: [8]),
    ])
    let discussion = try #require(try archive.reader.discussion(around: 1))
    #expect(discussion.rows.map(\.entry.item.id) == [1, 3, 2])
    #expect(discussion.hasGuessedOrder)
    #expect(discussion.lacksItems)
  }

  @Test(arguments: 1...3)
  func rootsAreFoundWhateverTheOrderOfArrival(seed: Int) throws {
    var random = Seeded(seed)
    let items = [Item].site(count: 300, spacing: 60, seed: seed)
    let archive = try TestArchive()
    for batch in items.shuffled(using: &random).chunks(of: 37) { try archive.store(Array(batch)) }
    func root(of item: Item) -> Int { item.parent.map { root(of: items[$0 - 1]) } ?? item.id }
    #expect(try items.map { try archive.reader.item($0.id)?.root } == items.map(root))
  }

  @Test func aMovedCommentTakesItsRepliesAlong() throws {
    let archive = try TestArchive([.story(1), .comment(2, on: 1), .comment(3, on: 2), .story(4)])
    try archive.store([.comment(2, on: 4)])
    #expect(try outline(archive, around: 4) == ["4@0", "2@1", "3@2"])
    #expect(try outline(archive, around: 1) == ["1@0"])
  }

  @Test func aDeepThreadAndALoopBothEnd() throws {
    let chain = (2...5001).map { Item.comment($0, on: $0 - 1) }
    let archive = try TestArchive(
      chain + [.comment(6001, on: 6002), .comment(6002, on: 6001), .comment(6003, on: 6003)])
    try archive.store([.story(1)])
    #expect(try outline(archive, around: 1).last == "5001@5000")
    #expect(try outline(archive, around: 5001).count == 5001)
    #expect(try outline(archive, around: 6001) == ["6002@1", "6001@2"])
    #expect(try outline(archive, around: 6003) == ["6003@1"])
    try archive.store([.comment(2, on: 9)])
    #expect(try outline(archive, around: 1) == ["1@0"])
    #expect(try archive.location.verify() == [])
  }
}
