import Basics
import FuzzTargets
import HackerNews
import SearchText
import Support
import Testing

struct QueryTests {
  let calendar = Calendar(now: mayDay)

  @Test(arguments: [
    ("Don’t call C/C++ from C#9, F# or g++!", "dont call c c++ from c# 9 f# or g++"),
    ("Notepad++ page#top Rust+WASM", "notepad ++ page top rust wasm"),
    ("AT&T R&D Barnes&Noble", "at&t r&d barnes noble"),
    ("Rust's O'Reilly", "rust s o reilly"),
    ("Łódź STRAßE Ærø İzmir cafe\u{301}", "lodz strasse aero izmir cafe"),
    ("ΟΔΌΣ Ёлка ＡＢＣ ﬁn", "οδοσ елка abc fin"), ("東京タワーのiPhone 한글 🦀", "東 京 タ ワ ー の iphone 한 글 🦀"),
    ("std::vector<T> snake_case a\0b", "std vector t snake case a b"),
  ])
  func foldsTerms(text: String, expected: String) {
    #expect(FoldedText(text).words.joined(separator: " ") == expected)
  }

  @Test(arguments: [
    "by:", "points>", "points>x", "points:5..1", "comments=>3", "type:storie", "is:red", "date:soon",
    "story:x",
  ])
  func aMalformedFilterIsRefusedOnlyOnceFinished(filter: String) throws {
    let failure = #expect(throws: Failure.self) { try Query(parsing: "rust " + filter, calendar: calendar) }
    #expect(failure?.kind == .usage)
    #expect(failure?.description.contains("'\(filter)'") == true)
    #expect(try Query(parsing: "rust " + filter, calendar: calendar, isUnfinished: true).source == "rust")
  }

  @Test func everyStartOfAQueryCanBeSearchedFor() throws {
    let archive = try TestArchive([.story(1, "Rust")])
    let text =
      #"(rust OR "a b"* -x -"y z" by:author points>=1 date:2024-05 site:a.b type:story is:unread https://a.b/c) NEAR(^x)"#
    for length in 0...text.count {
      let query = try Query(parsing: String(text.prefix(length)), calendar: calendar, isUnfinished: true)
      let found = try archive.searcher.search(.init(query, scope: .all)).ids
      #expect(length > 6 || found == [1])
    }
  }

  @Test func overlongQueriesAreRefused() throws {
    #expect(try Query(parsing: String(repeating: "a ", count: 64), calendar: calendar).clauses.count == 64)
    for text in [
      String(repeating: "a ", count: 65), String(repeating: "a", count: 1001),
      String(repeating: "a.", count: 65),
    ] {
      #expect(throws: Failure.self) { try Query(parsing: text, calendar: calendar, isUnfinished: true) }
    }
  }

  @Test(arguments: FuzzTarget.allCases)
  func savedFuzzInputsPass(target: FuzzTarget) throws {
    let names = try files(in: fixture("fuzz"))
    #expect(!names.isEmpty)
    for name in names {
      #expect(target.violation(by: try bytes(of: fixture("fuzz/" + name))) == nil, "\(name)")
    }
  }
}
