import Archive
import HackerNews
import Search
import SearchText
import Services
import Support
import Testing

struct LooseSearchTests {
  let archive: TestArchive

  init() throws {
    let titles = [
      "The NYPD was ticketing legally parked cars", "Kubernetes operators", "Dark mode everywhere",
      "Facebook at twenty",
      "Ticket prices", "SQLite internals",
    ]
    let common = (10...60).map { Item.story($0, "The site and the dark side of day \($0)", score: 500) }
    let comments = [Item.comment(70, on: 1, "They parked a walrus"), .comment(71, on: 1, "Parking walruses")]
    archive = try TestArchive(zip(1..., titles).map { .story($0, $1) } + common + comments)
    try archive.writer.refreshVocabularyIfStale()
  }

  func help(_ text: String, bends: Bool = true) throws -> Page<Hit> {
    try archive.services.searchHelpfully(try archive.request(text), bends: bends).page
  }

  @Test(arguments: [
    ("nypd parking tickets", 1), ("kuberentes", 2), ("kubrnetis operator", 2), ("darkmode", 3),
    ("face book", 4),
    ("the zzzzz price of tickets", 5), ("kuber* xylophone", 2),
  ])
  func aStoryIsFoundByOtherWords(query: String, id: Int) throws {
    let found = try archive.loose(query)
    #expect(found.ids.first == id)
    #expect(found.looseIds.contains(id))
  }

  @Test func stopWordsAloneMakeNoHit() throws { #expect(try archive.loose("the xylophone of").ids == []) }

  @Test func aQuotedWordDoesNotBend() throws {
    #expect(try archive.loose("\"ticket\" nypd prices").ids == [5])
  }

  @Test func aQuotedPhraseIsFoundBesideAWrongWord() throws {
    #expect(try archive.loose("\"dark mode\" zebra").ids == [3])
    #expect(try help("\"dark mode\" zebra").rows.map(\.entry.item.id) == [3])
  }

  @Test func aTitleWithTheSameSlipDoesNotHideTheOthers() throws {
    let spelled = (1...150).map { Item.story($0, "Kubernetes in practice \($0)") }
    let others = (200...2000).map { Item.story($0, "Something else \($0)") }
    let archive = try TestArchive(spelled + others + (151...153).map { .story($0, "Kuberentes at home") })
    try archive.writer.refreshVocabularyIfStale()
    let page = try archive.services.searchHelpfully(try archive.request("kuberentes")).page
    #expect(page.rows.count { $0.match == .loose } == 10)
    #expect(page.notices.contains(.moreLooseHits))
  }

  @Test func commentsAreFoundByOtherFormsSlipsAndSomeOfTheWords() throws {
    let found = try archive.loose("parked walrus", in: .comments)
    #expect(Set(found.ids) == [70, 71])
    #expect(found.looseIds == [71])
    #expect(try Set(archive.loose("parkd walrus", in: .comments).ids) == [70, 71])
    #expect(try Set(archive.loose("parked xylophone", in: .comments).ids) == [70, 71])
  }

  @Test func peopleGetLooseHitsAfterFewExactOnes() throws {
    let page = try help("ticket")
    #expect(page.rows.map(\.entry.item.id) == [5, 1])
    #expect(page.rows.map(\.match) == [.exact, .loose])
    #expect(try help("ticket", bends: false).rows.map(\.entry.item.id) == [5])
    #expect(try help("dark").rows.allSatisfy { $0.match == nil })
  }

  @Test func aSlipIsRespelled() throws {
    let page = try help("kuberentes operators")
    #expect(page.notices.first == .respelled(typed: "kuberentes operators", shown: "kubernetes operators"))
    #expect(page.rows.map(\.entry.item.id) == [2])
  }

  @Test func aRealWordIsNotRespelledBecauseAFilterEmptiedTheList() throws {
    try archive.state().mark([6], read: true)
    let page = try help("sqlite is:unread")
    #expect(page.rows.isEmpty)
    #expect(page.notices.first == .noMatches)
  }

  @Test func matchesInCommentsAreCounted() throws {
    #expect(
      try help("walrus").notices.first == .commentsMatch(count: 1, isLowerBound: false, besideStories: false))
  }

  @Test func aMuteHidesLooseHitsToo() throws {
    try archive.state().setMutes([MuteRule(parsing: "nypd")], isOn: true)
    let page = try help("ticket")
    #expect(page.rows.map(\.entry.item.id) == [5])
    #expect(page.mutedCount == 1)
  }
}
