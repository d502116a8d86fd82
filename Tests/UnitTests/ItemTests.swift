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

struct MergeRuleTests {
  let story = Item.story(1, "Real title", score: 10, kids: [3, 2]).with {
    ($0.url, $0.text) = ("https://a.example", "Real")
  }

  @Test func firebaseDecidesStateButBlanksKeepContent() {
    let flagged = Item(id: 1).with {
      ($0.dead, $0.title, $0.text, $0.score) = (true, "[flagged]", "[dead]", 4)
    }
    let merged = story.merging(flagged, from: .firebase, storedSource: .firebase)
    #expect(merged == story.with { ($0.dead, $0.score, $0.kids) = (true, 4, nil) })
    #expect(merged.merging(story, from: .firebase, storedSource: .firebase) == story)
  }

  @Test(arguments: [Source.algolia, .dump])
  func othersNeverOverrideFirebase(source: Source) {
    let other = Item.story(1, "Other", score: 50, kids: [9]).with {
      ($0.dead, $0.parent, $0.descendants) = (true, 5, 3)
    }
    #expect(
      story.merging(other, from: source, storedSource: .firebase)
        == story.with { ($0.score, $0.descendants) = (50, 3) })
    #expect(story.merging(other.with { $0.score = 2 }, from: source, storedSource: .firebase).score == 10)
  }

  @Test func delayedTextIsReplacedAndNeverComesBack() {
    let (delayed, real) = (Item.comment(2, on: 1, "[delayed]"), Item.comment(2, on: 1, "Words"))
    #expect(delayed.merging(real, from: .algolia, storedSource: .firebase) == real)
    #expect(real.merging(delayed, from: .firebase, storedSource: .firebase) == real)
  }

  @Test func erasedContentIsNotFilledBackIn() {
    let erased = story.with { $0.deleted = true }.redacted
    #expect(erased.merging(story, from: .algolia, storedSource: .firebase) == erased)
  }
}

struct MarkupTests {
  @Test(arguments: [
    ("", ""), (" \n ", ""), ("one", "one"), (" one \t two<p>three\n", "one two three"), ("<p>é  ü<p>", "é ü"),
  ])
  func aPlainLineHasSingleSpaces(html: String, line: String) { #expect(Markup.plainLine(html) == line) }
}
