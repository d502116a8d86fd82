import Archive
import Basics
import HackerNews
import Interchange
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
    try Files.write(path) {
      try StateFile.write(
        to: $0, hasWatches: archive.services.hasEverWatched(),
        forEachChange: archive.services.forEachStateChange)
    }
    return try contents(of: path)
  }

  func merge(_ text: String, into archive: TestArchive) throws {
    let state = try archive.state()
    try state.transaction {
      for change in try StateFile.read(try ByteSource(name: "file", bytes: Array(text.utf8))) {
        _ = try state.merge(change)
      }
    }
  }

  /// With `ticks`, every change has a time of its own, so the last one made must win. Without, most are ties.
  @Test(arguments: 1...3, [true, false]) func mergingInAnyOrderGivesOneState(seed: Int, ticks: Bool) throws {
    var random = Seeded(seed)
    var now = 1000
    let machines = try (1...3).map { _ in try TestArchive() }
    let states = try machines.map { try UserState($0.location) { now } }
    var (bookmarks, read, muted) = ([Int: Bookmark](), Set<Int>(), Set<String>())
    var (tags, notes) = ([Int: [String]](), [Int: String]())
    for _ in 1...150 {
      if ticks { now += 1 }
      let (state, id, isOn) = (random.pick(states), random.number(1...8), random.chance(60))
      switch random.number(1...3) {
      case 1:
        let here = try state.bookmark(id)
        var new = Bookmark(id: id, created: random.number(1...3))
        if isOn {
          new.tags = random.pick([[], ["a"], ["b", "é\""]])
          new.note = random.pick([nil, "x\n\0", "y"])
          try state.save(new)
          bookmarks[id] = new
        } else if try state.removeBookmark(id) {
          bookmarks[id] = nil
        }
        // Only a field that changed on this machine counts as written.
        if new.tags != here?.tags ?? [] { tags[id] = new.tags }
        if new.note != here?.note { notes[id] = new.note }
      case 2:
        try state.mark([id, id + 1], read: isOn)
        if isOn { read.formUnion([id, id + 1]) } else { read.subtract([id, id + 1]) }
      default:
        guard try state.setMutes([MuteRule(parsing: "word\(id)")], isOn: isOn) == [true] else { continue }
        if isOn { muted.insert("word\(id)") } else { muted.remove("word\(id)") }
      }
    }
    let files = try machines.map(exported)
    for machine in machines {
      for file in (files + files).shuffled(using: &random) { try merge(file, into: machine) }
    }
    #expect(Set(try machines.map(exported)).count == 1)
    guard ticks else { return }
    let reader = machines[0].reader
    let expected = bookmarks.values.map {
      Bookmark(id: $0.id, created: $0.created, tags: tags[$0.id] ?? [], note: notes[$0.id])
    }
    #expect(try reader.bookmarks().sorted { $0.id < $1.id } == expected.sorted { $0.id < $1.id })
    #expect(try Set((1...9).filter { try reader.entry(for: Item(id: $0)).isRead }) == read)
    #expect(try Set(states[0].muteRules().map(\.text)) == muted)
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
    ("{\"hnarchive_state\":3}\n", "newer hnarchive"), ("{\"hnarchive_state\":1}\n", "cut short"),
    ("9\n", "not from"),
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
