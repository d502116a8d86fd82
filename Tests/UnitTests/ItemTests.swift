import Basics
import HackerNews
import JSON
import Support
import Testing

struct JSONTests {
  @Test(arguments: [
    "", "{", "[1,]", "{\"a\":1,}", "{\"a\" 1}", "[1}", "\"open", "nul", "1 2", "-", "{1:2}", "\"\\",
  ])
  func refusesBrokenJSON(text: String) {
    #expect(throws: JSONError.self) { try JSONValue(parsing: text) }
  }

  @Test func keepsWhatOtherParsersRefuse() throws {
    #expect(try JSONValue(parsing: #""a\ud83d \ud83d\ude00 \u0000\n""#).string == "a\u{FFFD} 😀 \0\n")
    #expect(try JSONValue(parsing: [0x22, 0xFF, 0x61, 0x22]).string == "\u{FFFD}a")
    let deep = String(repeating: "[", count: 50000) + String(repeating: "]", count: 50000)
    #expect(try JSONValue(parsing: deep).elements?.count == 1)
  }

  @Test func writesNoControlCharacters() throws {
    let text = "\u{1B}[1m \u{9B} \u{7F} \"é\" \\ \0"
    #expect(text.jsonText == #""\u001b[1m \u009b \u007f \"é\" \\ \u0000""#)
    #expect(try JSONValue(parsing: text.jsonBytes).string == text)
  }
}

struct ItemTests {
  @Test(arguments: [
    ("[3,1,20]", [3, 1, 20]), ("{4.0, 5.0}", [4, 5]), ("0 .7 99999999999999999999999 8", [8]), ("[]", nil),
  ])
  func aListOfIdsIsReadFromAnyText(text: String, ids: [Int]?) { #expect(Item.ids(in: text) == ids) }

  @Test func aSenselessFieldDoesNotCostTheItem() throws {
    let json = #"{"id":"7","type":"story","score":{"a":1},"kids":[1,"2",null,-3],"time":1e99,"title":"Kept"}"#
    let item = try #require(Item(firebase: try JSONValue(parsing: json)))
    #expect(item == Item(id: 7).with { ($0.type, $0.kids, $0.title) = ("story", [1, 2], "Kept") })
  }

  @Test(arguments: [
    "12", " 12", "https://news.ycombinator.com/item?id=12", "news.ycombinator.com/item?p=2&id=12#13",
  ])
  func readsIds(text: String) throws {
    #expect(try Item.id(from: text) == 12)
  }

  @Test(arguments: ["0", "-1", "1x", "99999999999999999999", "https://example.com/item?id=12", ""])
  func refusesIds(text: String) {
    #expect(throws: Failure.self) { try Item.id(from: text) }
  }

  @Test(arguments: [
    "http://www.Example.com/a/?b=1&utm_source=x#top", "https://example.com:443/a?fbclid=9&b=1",
    "https://u@example.com/a?b=1).",
  ])
  func spellingsOfAPageShareAKey(url: String) {
    #expect(WebAddress(url)?.pageKey == "example.com/a?b=1")
  }
}

struct MarkupTests {
  @Test(arguments: [
    ("", ""), (" \n ", ""), ("one", "one"), (" one \t two<p>three\n", "one two three"), ("<p>é  ü<p>", "é ü"),
  ])
  func aPlainLineHasSingleSpaces(html: String, line: String) { #expect(Markup.plainLine(html) == line) }
}
