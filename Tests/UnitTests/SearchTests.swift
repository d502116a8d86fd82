import Archive
import HackerNews
import Search
import SearchText
import Services
import Support
import Testing

struct SearchTests {
  @Test(arguments: [
    (".net", [2, 1]), ("asp.net", [2]), ("f#", [4]), ("f", []), ("notepad", [5]), ("notepad++", [5]),
    ("r&d", [6]),
    ("“naive set”", [7]), ("dont", [7]), ("タワー", [8]), ("京東", []), ("example.net", [9]), ("com", []),
    ("+++", []),
    ("blog.example.net/a/", [9]), ("site:ample.net", []), ("-site:example.net net", [3, 2, 1]),
    ("by:X OR f#", [4]),
  ])
  func findsProgrammersWords(query: String, expected: [Int]) throws {
    let titles = [
      ".NET 8", "ASP.NET", "Net income", "F# in use", "Notepad++", "R&amp;D", "Don’t: naïve set", "東京タワー",
    ]
    let linked = Item.story(9, "Linked").with { $0.url = "http://www.blog.example.net/a?utm_medium=x" }
    let archive = try TestArchive(zip(1..., titles).map { .story($0, $1) } + [linked])
    #expect(try archive.search(query) == expected)
  }

  @Test func titlesComeBeforeTextsAndExclusionsSeeBoth() throws {
    let archive = try TestArchive([
      .story(1, "Walrus", score: 5), .story(2, "Other", score: 900).with { $0.text = "a walrus" },
      .story(3, "Walrus", score: 7).with { $0.text = "tusk" },
    ])
    #expect(try archive.search("walrus") == [3, 1, 2])
    #expect(try archive.search("walrus -tusk") == [1, 2])
  }

  @Test func aURLFindsTheCommentsThatLinkToIt() throws {
    let archive = try TestArchive([
      .story(1),
      .comment(
        2, on: 1, #"(<a href="http:&#x2F;&#x2F;www.a.example&#x2F;x&#x2F;#y" rel="nofollow">http:...</a>)"#),
      .comment(3, on: 1, "See https://a.example/x."), .comment(4, on: 1, "https://a.example/xy"),
    ])
    #expect(try archive.search("https://a.example/x", in: .comments) == [3, 2])
  }

  @Test func relevancePutsTheRememberedTitleFirst() throws {
    let loose = (1...400).map {
      Item.story($0, "What the future may hold for all of us in programming \($0)", score: 100 + $0)
    }
    let archive = try TestArchive(loose + [.story(500, "The Future of Programming", score: 30)])
    var request = try archive.request("the future of programming", by: .relevance)
    for isTyping in [false, true] {
      request.isTyping = isTyping
      let ids = try archive.searcher.search(request).ids
      #expect(ids.first == 500)
      #expect(Set(ids).count == 401)
    }
  }

  @Test func popularCommentsGoByTheirStory() throws {
    let archive = try TestArchive([
      .story(1, score: 90), .story(2, score: 5), .comment(3, on: 1), .comment(4, on: 2), .comment(5, on: 3),
    ])
    #expect(try archive.search("reply", in: .comments, by: .popular) == [5, 3, 4])
  }

  @Test func mostDiscussedGoesAcrossTheIndexsSteps() throws {
    let counts = [nil, 9, 9, 10, 49, 2000, 1000, 0, 40000]
    let archive = try TestArchive(
      zip(1..., counts).map { id, count in .story(id).with { $0.descendants = count } })
    let expected = [9, 6, 7, 5, 4, 3, 2, 8, 1]
    var request = try archive.request("story", by: .comments)
    for limit in 1...9 {
      request.limit = limit
      #expect(try archive.searcher.search(request).ids == Array(expected.prefix(limit)))
    }
  }

  @Test(arguments: [
    ("site:github.com/microsoft", [2, 1]), ("site:GitHub.com/Microsoft/VSCode/", [1]),
    ("site:github.com/micro", []),
    ("-site:github.com/microsoft site:github.com", [3]), ("site:medium.com/@x", [4]),
    ("site:b.example/r/rust", [5]),
    ("title:github", [3]), ("github -title:github", [2, 1]),
  ])
  func aSitesPathGoesByWholeSegments(query: String, expected: [Int]) throws {
    let links = [
      "github.com/Microsoft/vscode", "gist.github.com/microsoft", "github.com/microsoftish/x",
      "medium.com/%40x/a",
      "b.example/r/rust/1", "b.example/r/rustic",
    ]
    let stories = zip(1..., links).map { id, link in
      Item.story(id, id == 3 ? "On GitHub" : "A page").with { $0.url = "https://" + link }
    }
    #expect(try TestArchive(stories).search(query) == expected)
  }

  @Test(arguments: ["medium.com/@x", "site:medium.com/@x", "https://medium.com/@X/"])
  func aMuteOfAPathHidesOnlyWhatIsBelowIt(rule: String) throws {
    let links = ["@x/a-post", "@xy/a-post", "@x"]
    let archive = try TestArchive(
      zip(1..., links).map { id, path in .story(id).with { $0.url = "https://medium.com/" + path } })
    try archive.state().setMutes([MuteRule(parsing: rule)], isOn: true)
    let request = try archive.request("story")
    #expect(try archive.services.search(request).page.rows.map(\.entry.item.id) == [2])
    #expect(try archive.services.count(request).mutedCount == 2)
  }

  /// The sizes are past those at which a filter on comments' stories becomes a set, and then asks the index.
  @Test func commentsOfVeryManyStoriesAreFilteredByTheirFacts() throws {
    let stories = (1...7000).map { id in
      Item.story(id, id % 2 == 0 ? "Walrus" : "Seal", score: id % 7 == 0 ? 50000 : id % 10).with {
        $0.url = "https://\(id % 5 == 0 ? "other" : "walrus").example/"
      }
    }
    let archive = try TestArchive(stories + stories.map { .comment($0.id + 7000, on: $0.id) })
    let cases: [(String, (Int) -> Bool)] = [
      ("thread:walrus", { $0 % 2 == 0 }), ("site:walrus.example", { $0 % 5 != 0 }),
      ("-site:walrus.example", { $0 % 5 == 0 }), ("points>4", { $0 % 7 == 0 || $0 % 10 > 4 }),
    ]
    for (query, passes) in cases {
      #expect(
        try archive.search(query, in: .comments, by: .oldest) == (1...7000).filter(passes).map { $0 + 7000 })
    }
  }

  @Test func aDateThatFallsInsideAQuarterOfAnHourIsExact() throws {
    let archive = try TestArchive([.story(1)] + (2...9).map { .comment($0, on: 1, time: mayDay + $0) })
    var request = try archive.request("reply", in: .comments)
    request.query.require(.time((mayDay + 4)...(mayDay + 5)))
    #expect(try archive.searcher.search(request).ids == [5, 4])
  }

  /// The sizes are past those at which the planner stops asking FTS5 for a prefix or reading a set whole.
  @Test func commonPrefixesAndLargeSetsTakeTheirOwnPaths() throws {
    let comments = (2...12000).map { id in
      let word = id > 11000 ? "other" : id % 1000 == 0 ? "seldom\(id)" : ["seal", "sea", "see"][id % 3]
      return Item.comment(id, on: 1, word + (id % 1000 == 0 || id > 11500 ? " marker" : ""))
    }
    let archive = try TestArchive([.story(1)] + comments)
    try archive.writer.refreshVocabularyIfStale()
    try archive.state().mark(stride(from: 2, through: 12000, by: 2), read: true)
    func search(_ text: String, approximately: Bool) throws -> SearchResult {
      var request = try archive.request(text, in: .comments)
      (request.limit, request.allowsApproximation) = (3, approximately)
      return try Searcher(archive.reader).search(request)
    }
    let (exact, quick, widened) = (
      try search("se*", approximately: false), try search("se*", approximately: true),
      try search("marker se*", approximately: true)
    )
    #expect(exact.ids == [11000, 10999, 10998])
    #expect(exact.isExact)
    #expect(quick.ids == [10999, 10998, 10997])
    #expect(!quick.isExact)
    #expect(widened.ids == [11000, 10000, 9000])
    #expect(widened.isExact)
    #expect(try search("is:read seal", approximately: false).ids == [10998, 10992, 10986])
    let ranked = try archive.searcher.search(try archive.request("-other", in: .comments, by: .relevance))
    #expect(ranked.rankedComments == 10000)
    #expect(Set(ranked.ids).count == 10999)
  }

  /// Over 3,000 stories pass each filter, too many for a set of their comments, and most comments are on others.
  @Test func aFilterOnManyStoriesKeepsItsCommentsWhileTyping() throws {
    let stories = (1...6400).map { id in
      let isWanted = id <= 3200
      var story = Item.story(id, isWanted ? "Walrus news" : "Otter news", score: isWanted ? 60 + id % 2 : 1)
      story.url = "https://\(isWanted ? "ice" : "river").example/\(id % 2 == 1 ? "odd" : "even")/\(id)"
      return story
    }
    func story(ofComment id: Int) -> Int { id % 250 == 0 ? id / 250 : 3201 + id % 3000 }
    let comments = (6401...11400).map { Item.comment($0, on: story(ofComment: $0), "seal") }
    let archive = try TestArchive(stories + comments)
    func typed(_ text: String) throws -> [Int] {
      var request = try archive.request(text, in: .comments)
      (request.limit, request.allowsApproximation) = (100, true)
      return try archive.searcher.search(request).ids
    }
    let wanted = Array(stride(from: 11250, through: 6500, by: -250))
    for filter in ["site:ice.example", "thread:walrus", "points:50.."] {
      #expect(try typed("\(filter) seal") == wanted, "\(filter)")
      #expect(try typed("\(filter) -otter") == wanted, "\(filter)")
    }
    #expect(try typed("points:61.. seal") == wanted.filter { story(ofComment: $0) % 2 == 1 })
    var risen = stories[story(ofComment: 7001) - 1]
    risen.score = 61
    try archive.store([risen])
    #expect(try typed("points:61.. seal").contains(7001))
  }

  @Test func aCountOverManyIdsIsSharedOutAndAddsUp() throws {
    let ids = Array(stride(from: 2, through: 4_000_002, by: 20000)) + [500_001, 500_003]
    let comments = ids.map { id in
      var comment = Item.comment(id, on: 1, "seal")
      if id % 3 == 0 { comment.by = "bore" }
      return comment
    }
    let archive = try TestArchive([.story(1), .comment(3, on: 2, "seal")] + comments)
    try archive.state().setMutes([MuteRule(parsing: "by:bore")], isOn: true)
    let request = try archive.request("seal is:toplevel", in: .comments)
    let page = try archive.services.count(request)
    #expect(try archive.searcher.parts(forCounting: request).count == 8)
    #expect(page.rows == [ids.count { $0 % 3 != 0 }])
    #expect(page.mutedCount == ids.count { $0 % 3 == 0 })
  }

  @Test(arguments: [
    "thread:secret", "thread:sec*", "site:hidden.example", "site:hidden.example/plan",
    "thread:secret OR by:nobody",
    "-(-site:hidden.example)",
  ])
  func noFilterSeesTheTitleOrLinkOfADeletedStory(query: String) throws {
    let story = Item.story(1, "Secret plan", score: 50).with { $0.url = "https://hidden.example/plan" }
    let archive = try TestArchive([story, .comment(2, on: 1)])
    #expect(try archive.search(query, in: .all).contains(2))
    try archive.store([story.with { $0.deleted = true }.redacted])
    #expect(try archive.search(query, in: .all) == [])
    #expect(try archive.search("-(\(query))", in: .all) == [2])
    #expect(try archive.search("points:50", in: .comments) == [2])
    archive.reader.revealsRemoved = true
    #expect(try archive.search(query, in: .comments) == [2])
    archive.reader.revealsRemoved = false
    #expect(try archive.search(query, in: .comments) == [])
  }

  @Test(arguments: [SearchOrder.popular, .comments])
  func anOldCommentOfTheTopStoryComesBeforeTenThousandNewerOnes(order: SearchOrder) throws {
    let stories = [Item.story(1, score: 900).with { $0.descendants = 900 }, .story(2, score: 5)]
    let archive = try TestArchive(stories + (3...10100).map { .comment($0, on: $0 == 3 ? 1 : 2, "kiln") })
    var request = try archive.request("kiln", in: .comments, by: order)
    request.limit = 3
    let found = try archive.services.search(request)
    #expect(found.page.rows.map(\.entry.item.id) == [3, 10100, 10099])
    #expect(!found.page.notices.contains(.onlyNewestRanked(count: 10000)))
  }

  @Test(arguments: ["site:x.com", "site:twitter.com"]) func aSiteGoesByAllOfItsNames(rule: String) throws {
    let links = ["x.com/a/1", "mobile.twitter.com/a/2", "twitter.com/b/3", "netflix.com/a/4"]
    let stories = zip(1..., links).map { id, link in Item.story(id).with { $0.url = "https://" + link } }
    let archive = try TestArchive(stories + [.comment(5, on: 1), .comment(6, on: 3), .comment(7, on: 4)])
    #expect(try archive.search(rule, in: .all, by: .oldest) == [1, 2, 3, 5, 6])
    #expect(try archive.search(rule + "/a", in: .all, by: .oldest) == [1, 2, 5])
    #expect(try archive.search("-" + rule) == [4])
    try archive.state().setMutes([MuteRule(parsing: rule)], isOn: true)
    #expect(try archive.services.search(archive.request("story")).page.rows.map(\.entry.item.id) == [4])
  }

  @Test func wordsThatDifferOnlyInHowTheyAreComposedAreKeptApart() throws {
    let (composed, decomposed) = ("b\u{622}x", "b\u{627}\u{653}x")
    let archive = try TestArchive(
      [(1, composed), (2, decomposed)].flatMap { id, word in
        [Item.story(id, word).with { $0.url = "https://a.example/" + word }, .comment(id + 2, on: id)]
      })
    try archive.writer.refreshVocabularyIfStale()
    var joined = try archive.request(composed + decomposed)
    joined.matching = .loose
    #expect(try archive.searcher.search(joined).loosePhrases.contains(Phrase(words: [composed, decomposed])))
    for filter in ["", "title:", "site:a.example/", "https://a.example/"] {
      #expect(try archive.search(filter + composed) == [1])
      #expect(try archive.search(filter + decomposed) == [2])
      #expect(try archive.search("\(filter)\(composed) OR \(filter)\(decomposed)") == [2, 1])
    }
    #expect(try archive.search("site:a.example/" + composed, in: .comments) == [3])
    #expect(try archive.search("site:a.example/" + decomposed, in: .comments) == [4])
  }

  @Test func aPageByTimeHasStraysAndUndatedItemsInTheirPlaces() throws {
    var items = (1...200).map { Item.story($0, time: mayDay + $0 / 3 * 400) }
    (items[4].time, items[150].time, items[190].time) = (mayDay + 9 * day, nil, mayDay - 900 * day)
    let archive = try TestArchive(items)
    let paged = try stride(from: 0, to: 210, by: 7).flatMap {
      try archive.searcher.pageByTime($0..<($0 + 7), of: archive.request("")).ids
    }
    #expect(paged == items.map { ($0.time ?? 0, $0.id) }.sorted(by: >).map(\.1))
  }
}
