import HackerNews
import Reader
import Services
import Support
import Testing

struct ReaderActionTests {
  let stories = [
    Item.story(1, "Walrus one", score: 600).with { $0.url = "https://a.example/1" },
    Item.story(2, "Walrus two", score: 200).with { ($0.url, $0.descendants) = ("https://b.example/2", 1) },
    Item.story(3, "Walruses", score: 150).with {
      $0.text = "See (http://c.example/try) or http://c.example/a_(b)."
    },
    Item.story(4, "Earlier walrus", score: 110, time: mayDay - day),
  ]
  let reader: TestReader

  init() throws {
    reader = try TestReader(stories)
    try reader.archive.writer.refreshVocabularyIfStale()
  }

  @Test func keysInOneBurstActOnTheirTextsHits() throws {
    reader.type("/walrus ")
    reader.press(.down, .down, .enter, "f", "o")
    #expect(reader.effects == [])
    try reader.answer()
    #expect(reader.text.hasPrefix(" Earlier walrus"))
    #expect(try reader.archive.services.bookmarks(BookmarksRequest()).rows.map(\.bookmark.id) == [4])
    #expect(reader.effects == [.browse(stories[3].discussionURL)])
  }

  @Test func undoTakesBackKeysButNotScrolling() throws {
    reader.press("f", "m", .enter, .enter, "q")
    #expect(
      try reader.archive.services.steps().map(\.summary) == [
        "added mute 'site:a.example'", "added bookmark 1",
      ])
    reader.press("U", "U")
    #expect(reader.text.contains("Undone: added bookmark 1."))
    #expect(try reader.archive.services.bookmarks(BookmarksRequest()).rows.map(\.bookmark.id) == [])
    #expect(try reader.archive.search("is:read") == [1])
  }

  @Test func aNoteThatChangedDuringTheEditIsKept() throws {
    reader.press("e")
    reader.type("Mine")
    try reader.archive.state().save(Bookmark(id: 1, created: 1, note: "Newer"))
    reader.press(.enter)
    #expect(try reader.archive.services.bookmark(1)?.note == "Newer\n\nMine")
  }

  @Test func listsAndSearchesSayThatTheArchiveIsThin() throws {
    let reader = try TestReader([.story(500, "Earlier walrus")])
    #expect(reader.text.contains("partly archived"))
    reader.type("/walrus")
    try reader.answer()
    #expect(reader.text.contains("Earlier walrus") && reader.text.contains("partly archived"))
  }

  @Test func aKeyListsAStorysOtherSubmissions() throws {
    try reader.archive.store([Item.story(5, "Tusks again", score: 2).with { $0.url = stories[0].url }])
    reader.press(.enter)
    #expect(reader.text.contains("1 other submission"))
    reader.press("R")
    #expect(reader.selection.contains("Tusks again"))
  }

  @Test func watchesHaveAListThatCanBeMarkedAsSeen() throws {
    var watch = WatchRequest()
    (watch.name, watch.query) = ("tusks", "walrus")
    _ = try reader.archive.services.add(watch)
    try reader.archive.store([.story(5, "A new walrus")])
    reader.press("W")
    #expect(reader.selection.contains("A new walrus"))
    reader.press("M", "y")
    #expect(reader.text.contains("nothing new"))
    #expect(try reader.readIds(among: 1...5) == [])
  }

  @Test func escapeDropsKeysThatWait() throws {
    reader.type("/walrus")
    reader.press(.enter, .escape)
    try reader.answer()
    #expect(reader.text.contains("[Days]"))
  }

  @Test func hitsHaveDatesAndLooseOnesAHeading() throws {
    reader.type("/walrus ")
    try reader.answer()
    let lines = reader.show().map(\.text)
    #expect(lines[4].contains("Earlier walrus"))
    #expect(lines[4].contains("2024-04-30"))
    #expect(lines[5].contains("Loose matches"))
    reader.press(.down, .down, .down)
    #expect(reader.selection.contains("Walruses"))
  }

  @Test func aStoryFilterSwitchesToComments() throws {
    try reader.archive.store([.comment(5, on: 2, "Tusks")])
    try reader.restart(at: .search("story:2", scope: .stories, order: nil))
    try reader.answer()
    #expect(reader.selection.contains("Tusks"))
  }

  @Test func tagsAndANoteAreWrittenAndChanged() throws {
    reader.type("#Seals, ice\neLook again\n")
    #expect(try reader.archive.services.bookmark(1)?.tags == ["seals", "ice"])
    reader.press("#", .control("w"), .enter)
    #expect(try reader.archive.services.bookmark(1)?.tags == ["seals"])
    #expect(try reader.archive.services.bookmark(1)?.note == "Look again")
  }

  @Test func aMuteTakesEffectAtOnce() throws {
    reader.type("jm\n")
    #expect(try reader.archive.services.mutes().map(\.text) == ["site:b.example"])
    #expect(!reader.text.contains("Walrus two"))
    #expect(reader.selection.contains("Walruses"))
  }

  @Test func markingADayReadCanBeTakenBack() throws {
    reader.type("ujD")
    #expect(try reader.readIds(among: 1...4) == [1, 2, 3])
    reader.type("D")
    #expect(try reader.readIds(among: 1...4) == [1])
  }

  @Test func aThreadLeadsToItsListsNext() throws {
    reader.type("\n]]]")
    #expect(reader.text.hasPrefix(" Earlier walrus"))
    reader.type("]")
    #expect(reader.text.contains("the list's last"))
    reader.type("[q")
    #expect(reader.selection.contains("Walruses"))
    #expect(reader.text.contains("[Days]"))
  }

  @Test func openingALinkMarksItsStoryRead() throws {
    reader.type("jo")
    #expect(try reader.readIds(among: 1...4) == [2])
  }

  @Test func catchUpHasAThreshold() throws {
    reader.type("0")
    #expect(reader.text.contains("Walrus two"))
    reader.type("t")
    #expect(!reader.text.contains("Walrus two"))
    #expect(reader.text.contains("Walrus one"))
  }

  @Test func bareAddressesAreLinks() throws {
    reader.type("jj\n12")
    #expect(reader.effects == [.browse("http://c.example/try"), .browse("http://c.example/a_(b)")])
  }

  @Test func aThreadIsFetchedOnOpeningOnlyIfThatIsAsked() throws {
    reader.type("j\n")
    #expect(reader.effects == [])
    try reader.restart(fetchesOnOpening: true)
    reader.type("j\n")
    #expect(reader.effects == [.fetchThread(around: 2)])
  }

  @Test func aKeyFetchesAThread() throws {
    try reader.restart(at: .thread(2))
    #expect(reader.text.contains("F fetches"))
    reader.type("FF")
    #expect(reader.effects == [.fetchThread(around: 2)])
    try reader.archive.store([.comment(5, on: 2, "Tusks")])
    reader.finishFetch(of: 2)
    #expect(reader.text.contains("Tusks"))
  }
}
