import HackerNews
import Import
import Support
import Testing

/// Dumps that have been through another program's hands.
struct OddDumpTests {
  func read(_ text: String, hasEscapes: Bool? = nil) throws -> (items: [Item], summary: DumpSummary) {
    var options = DumpOptions()
    options.hasEscapes = hasEscapes
    var items: [Item] = []
    let summary = try DumpReader.read(try ByteSource(name: "file", bytes: Array(text.utf8)), options: options)
    {
      if case .item(let item) = $0 { items.append(item) }
    }
    return (items, summary)
  }

  @Test func aPieceOfADumpMayStartInsideALine() throws {
    let piece = "s\",\"id\":7,\"title\",\"url\":\"x\"}\n" + [Item.story(8), .story(9)].jsonLines
    #expect(try read(piece).items.map(\.id) == [8, 9])
  }

  @Test func algoliasTagsAreReadAsPandasWritesThem() throws {
    let items = try read(
      """
      ,_tags,author,objectID,created_at_i,title,points
      0,"['job', 'author_ann', 'story_8']",ann,8,1714521600,Tide Ltd is hiring,1.0
      """
    ).items
    #expect(items.map(\.id) == [8])
    #expect(items.map(\.type) == ["job"])
  }

  @Test func aStoryJoinedToItsCommentsStaysAStory() throws {
    let (items, summary) = try read(
      """
      id,title,url,by,score,comment_id,comment_text
      8,Tide mills,https://a.example/,ann,12,9,A reply
      """)
    #expect(items.map { "\($0.id) \($0.type ?? "") \($0.text ?? "-")" } == ["8 story -"])
    #expect(summary.unreadColumns == ["comment_id", "comment_text"])
  }

  @Test func aListUnderCommentsIsNoCount() throws {
    let item = try read("id,by,title,comments\n8,ann,Tide mills,\"[11, 10]\"\n").items.first
    #expect(item?.kids == [11, 10])
    #expect(item?.descendants == nil)
  }

  @Test func aDateAndATimeOfDayAreJoined() throws {
    let items = try read("id,by,title,date,time\n8,ann,Tide mills,2024-05-01,01:00:00\n").items
    #expect(items.map(\.time) == [mayDay + hour])
  }

  @Test func backslashesInCodeStayUnlessTheFileOrTheUserSaysOtherwise() throws {
    let table = "id\tby\tparent\ttext\turl\n9\tann\t8\tprint(a\\n)\t"
    #expect(try read(table + "\n").items.map(\.text) == ["print(a\\n)"])
    #expect(try read(table + "\n", hasEscapes: true).items.map(\.text) == ["print(a\n)"])
    #expect(try read(table + "\\N\n\\.\n").items.map(\.text) == ["print(a\n)"])
  }

  @Test func rowNumbersAreDoubted() throws {
    let rows = "id,by,title,time\n1,ann,One,1714521600\n2,bob,Two,1714521700\n"
    #expect(try read(rows).summary.mayHaveRowNumbers)
  }

  @Test(arguments: [
    "id,title,score,subreddit\n8,Tide mills,12,history\n",
    "[{\"id\": 8, \"title\": \"A\", \"body\": \"Post\"}]",
    "[8, 9]",
  ])
  func anotherSitesRecordsAreRefused(text: String) {
    #expect { try read(text) } throws: { "\($0)".contains("has no Hacker News items") }
  }
}
