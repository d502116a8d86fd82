import Archive
import Basics
import HackerNews
import Import
import Platform
import SearchText
import Services
import Storage
import Support
import Testing
import UserData

struct StateTests {
  func exported(_ archive: TestArchive) throws -> String {
    let path = archive.scratch.path("state.jsonl")
    try Files.write(path, fill: archive.services.exportState)
    return try contents(of: path)
  }

  func merge(_ text: String, into archive: TestArchive) throws {
    _ = try archive.services.importState(from: try archive.scratch.write("other.jsonl", text))
  }

  @Test func aLaterTagDoesNotBringAnOldNoteBack() throws {
    let (first, second) = (try TestArchive(), try TestArchive())
    try UserState(first.location) { 1 }.save(Bookmark(id: 9, created: 1, note: "Old"))
    try merge(try exported(first), into: second)
    try UserState(first.location) { 2000 }.save(Bookmark(id: 9, created: 1, note: "New"))
    try UserState(second.location) { 3000 }.save(Bookmark(id: 9, created: 1, tags: ["db"], note: "Old"))
    try merge(try exported(second), into: first)
    #expect(try first.state().bookmark(9) == Bookmark(id: 9, created: 1, tags: ["db"], note: "New"))
  }

  @Test(arguments: [
    ("{\"hnarchive_state\":4}\n", "newer hnarchive"), ("{\"hnarchive_state\":1}\n", "cut short"),
    ("9\n", "not from"),
    (
      #"{"hnarchive_state":3}\#n{"bookmark":9,"active":true,"changed":1,"note":"Edited","parts":[]}"#,
      "line 2"
    ),
    ("{\"hnarchive_state\":1}\n{\"end\":1}\n", "should have 1"),
    ("{\"hnarchive_state\":1}\n{\"read\":[1,0],\"active\":true,\"changed\":1}\n", "line 2"),
  ])
  func aDamagedFileIsRefused(text: String, reason: String) throws {
    let archive = try TestArchive()
    #expect(
      #expect(throws: Failure.self) { try merge(text, into: archive) }?.description.contains(reason) == true)
  }

  @Test(arguments: [
    ("ai", [1]), ("AI", [1]), ("site:x.com", [4, 3]), ("x.com", [4, 3]), ("by:SOMEONE", [5]),
    ("large language", [5]), ("c++", [3]), ("c", []), ("netflix", []), ("lang*", [5]), ("large lang*", [5]),
  ])
  func mutesMatchWholeWordsAndDomains(rule: String, hidden: [Int]) throws {
    let archive = try TestArchive([
      .story(1, "An AI-made film"),
      .story(2, "Rails, said large crowds").with { $0.url = "https://netflix.com/a" },
      .story(3, "C++ news").with { $0.url = "https://www.x.com/a" },
      .story(4).with { $0.url = "https://blog.x.com" },
      .story(5, "Large language models").with { $0.by = "Someone" },
    ])
    try archive.state().setMutes([MuteRule(parsing: rule)], isOn: true)
    try archive.reader.applyMutes(true)
    let searcher = archive.searcher
    var request = try archive.request("type:story")
    let shown = [5, 4, 3, 2, 1].filter { !hidden.contains($0) }
    #expect(try searcher.search(request).ids == shown)
    #expect(try searcher.search(request).mutedIds == Set(hidden))
    #expect(try searcher.count(request) == (shown.count, hidden.count))
    (request.offset, request.limit) = (1, 2)
    #expect(try searcher.search(request).ids == Array(shown[1...2]))
  }

  @Test(arguments: ["", "points>3", "-ai", "+++", "https://x.com/a?b=1", "by:a b"])
  func onlyWordsSitesAndAuthorsCanBeMuted(rule: String) {
    #expect(throws: Failure.self) { try MuteRule(parsing: rule) }
  }
}
