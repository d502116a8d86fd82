import Basics
import HackerNews
import Import
import Support
import Testing

struct DumpTests {
  let story = Item.story(11, "Café, \"quoted\"", score: 1200, time: 1_715_610_600).with {
    ($0.by, $0.url, $0.descendants) = ("user_ash", "https://a.example/x", 1)
  }

  func read(_ bytes: [UInt8], order: Timestamp.FieldOrder? = nil) throws -> [DumpRecord] {
    var records: [DumpRecord] = []
    try DumpReader.read(try ByteSource(name: "file", bytes: bytes), options: DumpOptions(dateOrder: order)) {
      records.append($0)
    }
    return records
  }

  func read(_ text: String) throws -> [DumpRecord] { try read(Array(text.utf8)) }

  func summary(_ text: String) throws -> [String] {
    try read(text).map { record in
      switch record {
      case .item(let item): String(item.id)
      case .bad(let place, _): place
      case .badField(let place, _): "field of " + place
      }
    }
  }

  @Test(arguments: try files(in: fixture("dumps")))
  func everyFormatGivesTheSameItemsHoweverItIsSaved(name: String) throws {
    let text = try contents(of: fixture("dumps/" + name))
    let records = try read(text)
    let items = records.compactMap {
      if case .item(let item) = $0 { item.with { ($0.kids, $0.story) = (nil, nil) } } else { nil }
    }
    let comment = Item.comment(12, on: 11, "One<p>two\nlines", time: 1_715_610_660).with {
      $0.by = "user_ivy"
    }
    #expect(items.count == records.count)
    #expect(items.first == story.with { if name == "algolia-tree.json" { $0.descendants = nil } })
    #expect(
      Array(items.dropFirst()) == (name.hasPrefix("kaggle") || name.hasPrefix("hckrnews") ? [] : [comment]))

    let windows = text.lines.joined(separator: "\r\n")
    #expect(try read("\u{FEFF}" + windows + "\r\n\r\n") == records)
    #expect(
      try read([0xFF, 0xFE] + windows.utf16.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] }) == records)
  }

  @Test(arguments: [
    "My export\n\nID;Title;URL;Num Points;NUM_COMMENTS;Author;Created At\n;;;;;;\n11;\"Café, \"\"quoted\"\"\";https://a.example/x;1.200;1;user_ash;13.05.2024 14:30\n",
    "by\tid\tscore\ttitle\turl\tdescendants\ttime\ruser_ash\t11.0\t1,200\tCafé, \"quoted\"\thttps://a.example/x\t1.00\t1715610600000\r",
  ])
  func spreadsheetsChangeNothing(text: String) throws {
    #expect(try read(text) == [.item(story)])
  }

  @Test func carriageReturnsEndRowsThatHoldLineFeeds() throws {
    #expect(try read("id,text\r1,\"a\nb\"\r2,c\r") == read("id,text\n1,\"a\nb\"\n2,c\n"))
    #expect(try summary("id,text\r1,\"a\nb\"\r2,c") == ["1", "2"])
  }

  @Test func aSpreadsheetsCodePageIsRead() throws {
    let records = try read(Array("id,title\n1,Caf".utf8) + [0xE9, 0x92])
    #expect(records == [.item(Item(id: 1).with { ($0.type, $0.title) = ("story", "Café’") })])
  }

  @Test func ambiguityIsReportedNotGuessed() throws {
    let text = "id,title,time\n3,c,2016-01-01\n1,a,5/6/2016\n"
    guard case .bad("line 3", let reason) = try read(text)[1] else { throw Failure("the date was guessed") }
    #expect(reason.contains("--date-order"))
    let inJune = try read("id,title,time\n1,a,2016-06-05\n")[0]
    #expect(try read(Array(text.utf8), order: .dayFirst)[1] == inJune)
    #expect(try read(text + "2,b,25/6/2016\n")[1] == inJune)
    #expect(
      try summary("id,title,time,score\n1,a,1.16E+09,1\n2,b,42500,1\n3,c,,1.000\n4,d,,\n") == [
        "line 2", "line 3", "line 4", "4",
      ])
  }

  @Test func aBadRecordCostsOnlyItself() throws {
    #expect(
      try summary("{\"id\":1\n{\"id\":2}\n{\"name\":\"x\"}\nnull\n{\"id\":-4}\n{\"id\":5}") == [
        "line 1", "2", "line 3", "line 5", "5",
      ])
    #expect(
      try summary("[{\"id\":1},\n7,\n{\"id\":3,\"title\":\"]}\"},\n{\"id\":") == [
        "1", "line 2", "3", "line 4",
      ])
    #expect(
      try summary("id,title\n1,\"open\n2,fine\nx,bad\n4,\"a\nb\"\n5\n6,a,b\n") == [
        "line 2", "2", "line 4", "4", "line 7", "line 8",
      ])
  }

  @Test(arguments: ["just some prose\n", "a,b\n1,2\n", "<html></html>"])
  func unknownFormatsAreRefused(text: String) {
    #expect(throws: UnknownFormat.self) { try read(text) }
  }

  @Test(arguments: [
    ("null\nnull\n", "no Hacker News items"), (#"{"name":"x"}"#, "no record of file could be read"),
    ("title,url,points\nA,https://a.example,5\n", "it has no id"),
    ("id,title,slug,comment_count\n11,A,a,2\n", "'slug'"),
    ("id,title,url,points\n1,A,https://a.example,5\n2,B,https://b.example,9\n", "only counts the rows"),
  ])
  func recordsWithoutAnItemAreAFailure(text: String, reason: String) {
    #expect(#expect(throws: Failure.self) { try read(text) }?.description.contains(reason) == true)
  }

  @Test(arguments: ["", "[]", "id,title\n", #"{"hits":[],"page":3}"#]) func noRecordsAreNoFailure(
    text: String
  ) throws {
    #expect(try read(text) == [])
  }

  @Test(arguments: [
    #"{"id":1,"hn_id":11,"title":"A"}"#, #"{"story_id":"11","story_title":"A"}"#,
    #"{"id":3,"title":"A","comments":"https://news.ycombinator.com/item?id=11"}"#,
    #"{"id":1,"title":"A","url":"item?id=11","user":null}"#,
    #"{"_id":{"$numberLong":"11"},"title":"A","url":NaN}"#,
    #"{"id":11,"fetched":5,"data":{"id":11,"type":"story","title":"A"}}"#,
    #"module.exports = [{"id":11,"type":"ask","title":"A"}];"#,
    "item_id,item_json\n11,\"{\"\"id\"\":11,\"\"title\"\":\"\"A\"\"}\"\n",
    #"{"id":{"0":11},"title":{"0":"A"}}"#,
  ])
  func theSitesIdIsFoundWhereverItIs(text: String) throws {
    #expect(try read(text) == [.item(Item(id: 11).with { ($0.type, $0.title) = ("story", "A") })])
  }

  @Test func aFlatListOfRepliesIsNestedByTheirDepths() throws {
    let replies = [(12, 0), (13, 1), (14, 2), (15, 1), (16, 0)].map {
      #"{"id":\#($0),"depth":\#($1),"textPlain":"a<b\n\nc"}"#
    }
    let records = try read(
      #"{"story":{"id":11,"title":"A","by":"x"},"comments":[\#(replies.joined(separator: ","))]}"#)
    let items = records.compactMap { if case .item(let item) = $0 { item } else { nil } }
    #expect(items.map(\.parent) == [nil, 11, 12, 13, 12, 11])
    #expect(items.last?.text == "a&lt;b<p>c")
  }

  @Test func aFaultInsideAWrapperNamesItsLineAndCostsOnlyItsRecord() throws {
    let rows = [
      #"{"id":1,"by":"a"}"#, #"{"id":2,"by":}"#, #"{"id":3,"by":"a","score":"many"}"#,
      #"{"title":"A","score":5,"by":"a"}"#,
    ]
    let text = "{\n\"data\": [\n" + rows.joined(separator: ",\n")
    #expect(try summary(text + "]}") == ["1", "line 4", "3", "field of line 5", "line 6"])
    #expect(try summary("{\n\"data\": [\n\(rows[0]),\n{\"id\":") == ["1", "line 4"])
  }

  @Test func aLargeWrapperIsStreamed() throws {
    let text = String(repeating: "x", count: 1_000_000)
    let rows = (1...18).map { #"{"id":\#($0),"by":"a","text":"\#(text)"}"# }
    #expect(
      try summary(#"{"meta":[{"name":"id"}],"data":[\#(rows.joined(separator: ","))],"rows":18}"#)
        == (1...18).map(String.init))
  }

  @Test(arguments: [
    (#"C:\new"#, #"C:\new"#), (#"a\d"#, #"a\d"#), (#"it's a\\b"#, #"it's a\\b"#),
    (#"it\'s a\\b"#, #"it's a\b"#),
  ])
  func backslashesAreEscapesOnlyWhereTheFileShowsIt(written: String, title: String) throws {
    #expect(
      try read("id\ttitle\n11\t\(written)\n") == [
        .item(Item(id: 11).with { ($0.type, $0.title) = ("story", title) })
      ])
  }

  @Test func aTreeThousandsDeepIsRead() throws {
    let opening = (1...5000).map { "{\"id\":\($0),\"author\":\"a\",\"children\":[" }.joined()
    #expect(try read(opening + String(repeating: "]}", count: 5000)).count == 5000)
  }
}
