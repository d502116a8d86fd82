import Basics
import FuzzTargets
import HackerNews
import SearchText
import Support
import Testing

struct QueryTests {
  let calendar = LocalCalendar(now: mayDay)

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
    "story:x", "title:", "thread:++", "is:top",
  ])
  func aMalformedFilterIsRefusedOnlyOnceFinished(filter: String) throws {
    let failure = #expect(throws: Failure.self) { try Query(parsing: "rust " + filter, calendar: calendar) }
    #expect(failure?.kind == .usage)
    #expect(failure?.description.contains("'\(filter)'") == true)
    #expect(try Query(parsing: "rust " + filter, calendar: calendar, isUnfinished: true).source == "rust")
  }

  @Test(arguments: [
    ("a OR (b c", "'(b c'"), ("-(a b", "'-(a b'"), ("a b) OR c", "'b)'"), ("a OR ()", "'()'"),
    ("x -(a (b) c", "'-(a (b) c'"),
  ])
  func aMalformedGroupIsRefusedOnlyOnceFinished(text: String, named: String) throws {
    let failure = #expect(throws: Failure.self) { try Query(parsing: text, calendar: calendar) }
    #expect(failure?.kind == .usage)
    #expect(failure?.description.contains(named) == true)
    #expect(try !Query(parsing: text, calendar: calendar, isUnfinished: true).clauses.isEmpty)
  }

  @Test(arguments: [
    ("foo() OR bar()", "foo OR bar"), ("rust (2020)", "rust 2020"), ("a (b", "a b"), ("a) b", "a b"),
    ("(by:x OR by:y) c", "by:x OR by:y c"), (":) OR a", "a"), ("Thread: a", "thread a"),
    ("(a) OR (b)", "a OR b"),
    ("(https://a.example/x_(y) b) OR c", "( https://a.example/x_(y) b ) OR c"),
  ])
  func otherParenthesesArePunctuation(text: String, equivalent: String) throws {
    #expect(try Query(parsing: text, calendar: calendar) == Query(parsing: equivalent, calendar: calendar))
  }

  @Test(arguments: [
    ("by:(x OR y) c", "by:x OR by:y c"),
    ("-site:(a.example OR b.example)", "-(site:a.example OR site:b.example)"),
    ("title:(a -b) c", "title:a -title:b c"),
    ("(type:( ask OR show ) a) OR b", "(type:ask OR type:show a) OR b"),
    ("thread:(\"who is\" OR b)", "thread:\"who is\" OR thread:b"), ("site:a.example/b/*", "site:a.example/b"),
  ])
  func aFilterSpreadsOverItsGroup(text: String, equivalent: String) throws {
    #expect(try Query(parsing: text, calendar: calendar) == Query(parsing: equivalent, calendar: calendar))
  }

  @Test func theDeepestAndLongestQueryFitsTheIndexsParser() throws {
    let words = (1...55).map { "w\($0)*" }.joined(separator: " ")
    let nested =
      String(repeating: "-(a ", count: Query.depthLimit) + "b"
      + String(repeating: ")", count: Query.depthLimit)
    let archive = try TestArchive([.story(1, "w10 " + words)])
    #expect(try archive.search(words + " " + nested, in: .all) == [1])
    #expect(throws: Failure.self) { try Query(parsing: "-(\(nested))", calendar: calendar) }
  }

  @Test(
    arguments: [
      ("domain:a.example x", "site:a.example"), ("-from:pg", "-by:pg"), ("a NOT b", "-b"), ("a AND b", nil),
      ("after:2024", "date:2024.."),
    ] as [(String, String?)])
  func foreignSyntaxGetsAHint(text: String, replacement: String?) {
    #expect(SyntaxHint.all(in: text).map(\.replacement) == [replacement])
  }

  @Test(arguments: ["\"a AND b\"", "a and not b", "From: a letter", "from::string"])
  func plainWordsGetNoHint(text: String) { #expect(SyntaxHint.all(in: text).isEmpty) }

  @Test(arguments: [
    ("2w", "2024-03-18"), ("1m", "2024-03-01"), ("6M", "2023-10-01"), ("1y", "2023-04-01"),
    ("99y", "1970-01-01"),
  ])
  func recentPeriodsEndToday(text: String, first: String) throws {
    #expect(try LocalCalendar(now: mayDay - 31 * day).days(text).spelled == first + "..2024-03-31")
  }

  @Test func everyStartOfAQueryCanBeSearchedFor() throws {
    let archive = try TestArchive([.story(1, "Rust")])
    let text =
      #"(rust OR "a b"* -x -"y z" by:author points>=1 date:2024-05 site:a.b type:story is:unread https://a.b/c) NEAR(^x) -(title:"a b" (c d) OR (thread:e -f)) site:a.b/c"#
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
