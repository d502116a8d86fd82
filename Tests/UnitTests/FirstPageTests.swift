import HackerNews
import SearchText
import Services
import Support
import Testing

/// What people see first, where scripts get the exact matches alone.
struct FirstPageTests {
  func hits(_ text: String, in archive: TestArchive, bends: Bool = true) throws -> (
    ids: [Int], notices: [Notice]
  ) {
    var request = SearchRequest()
    request.text = text
    let page = try archive.services.searchHelpfully(try request.parsed(in: archive.calendar), bends: bends)
      .page
    return (page.rows.map(\.entry.item.id), page.notices)
  }

  @Test func aFarStrongerStoryWithAnotherFormLeadsManyExactHits() throws {
    let plural = (1...8).map { Item.story($0, "Mechanical keyboards", score: 10 * $0) }
    let singular = [
      Item.story(20, "A mechanical keyboard", score: 900), .story(21, "Mechanical keyboard", score: 90),
    ]
    let archive = try TestArchive(indexing: plural + singular)
    let forPeople = try hits("mechanical keyboards", in: archive)
    #expect(forPeople.ids == [20] + (1...8).reversed())
    #expect(forPeople.notices.first == .strongerStoriesLead(count: 1))
    #expect(try hits("mechanical keyboards", in: archive, bends: false).ids == (1...8).reversed())
    #expect(try hits("mechanical \"keyboards\"", in: archive).ids == (1...8).reversed())
  }

  @Test func neitherAnotherWordOfTheSameStemNorASitesNameLeads() throws {
    let archive = try TestArchive(indexing: [
      .story(1, "Booking apples"), .story(2, "Books", score: 900),
      .story(3, "A message", score: 900).with { $0.url = "https://apple.example/" },
    ])
    #expect(try hits("booking", in: archive).ids.first == 1)
    #expect(try hits("apples", in: archive).ids.first == 1)
  }

  @Test func storiesThatAreAllMutedAreNotSaidToBeMissing() throws {
    let archive = try TestArchive(indexing: [.story(1, "LLMs"), .comment(2, on: 1, "LLMs")])
    try archive.state().setMutes([MuteRule(parsing: "llm")], isOn: true)
    let page = try archive.services.searchHelpfully(try archive.request("llms")).page
    #expect((page.mutedCount, page.notices) == (1, []))
  }

  @Test func weakMatchesInTextsDoNotLead() throws {
    let texts = (1...6).map { Item.story($0, "Ask HN", score: 3).with { $0.text = "postgres vs mysql" } }
    let archive = try TestArchive(indexing: texts + [.story(9, "From MySQL to Postgres", score: 300)])
    #expect(try hits("postgres vs mysql", in: archive).ids.first == 9)
  }

  @Test func aStopWordDoesNotSteerALooseSearch() throws {
    let archive = try TestArchive(indexing: [
      .story(1, "Rust in production", score: 50), .story(2, "SQLite in Rust", score: 50),
      .story(3, "Production notes for SQLite", score: 5),
    ])
    #expect(try archive.loose("sqlite in production").ids.first == 3)
  }

  @Test func aSearchOfStoriesSaysWhenCommentsHaveFarMore() throws {
    let archive = try TestArchive(
      indexing: [.story(1, "Walrus")] + (2...10).map { .comment($0, on: 1, "walrus") })
    let told = Notice.commentsMatch(count: 10, isLowerBound: false, besideStories: true)
    #expect(
      try !hits("walrus", in: archive).notices.contains {
        if case .commentsMatch = $0 { true } else { false }
      })
    try archive.store([.comment(11, on: 1, "walrus")])
    #expect(try hits("walrus", in: archive).notices.first == told)
  }

  @Test func aLinkPutsItsItemFirstAndSoDoesABareIdForPeople() throws {
    let link = "https://news.ycombinator.com/item?id=1984"
    let archive = try TestArchive(indexing: [
      .story(1984, "Walrus"), .story(2000, "Rereading 1984", score: 500),
      .story(2001, "That thread", score: 9).with { $0.url = link },
    ])
    #expect(try hits(link, in: archive, bends: false).ids == [1984, 2001])
    #expect(try hits("1984", in: archive).ids.prefix(2) == [1984, 2000])
    #expect(try hits("1984", in: archive).notices.contains(.itemLeads(id: 1984)))
    #expect(try hits("1984", in: archive, bends: false).ids == [2000])
    try archive.store([Item.story(1984).with { $0.deleted = true }])
    #expect(try hits(link, in: archive, bends: false).ids == [2001])
  }

  @Test(arguments: [
    ("llm", "LLMs at work", true), ("tax", "New taxes", true), ("crypto currency", "Crypto currencies", true),
    ("new", "Hacker News", false), ("io", "Apps for iOS", false), ("universe", "A university", false),
    ("windows", "One window", false),
  ])
  func aMuteHidesThePluralAndNoOtherForm(rule: String, title: String, isHidden: Bool) throws {
    let archive = try TestArchive([.story(1, title)])
    try archive.state().setMutes([MuteRule(parsing: rule)], isOn: true)
    #expect(try hits("type:story", in: archive).ids == (isHidden ? [] : [1]))
  }
}
