import HackerNews
import SearchText
import Services
import Support
import Testing

@testable import Archive
@testable import Search

/// Holds search against a plain scan that shares no code with it.
struct SearchPropertyTests {
  typealias Test = (_ item: Item, _ titleOnly: Bool) -> Bool

  let words = [
    "rust", "rusty", "ruby", "go", "gopher", "type", "types", "a", "internationalization",
    "internationalizing",
  ]
  let authors = ["ann", "Bob", "c_d"]
  let hosts = ["one.example", "sub.one.example", "next.example"]
  let paths = ["/r", "/r/ab", "/r/abc", "/longer/ab"]

  @Test(arguments: 1...6)
  func searchAgreesWithAScan(seed: Int) throws {
    let shrinks = seed > 2
    var random = Seeded(seed)
    let archive = try TestArchive()
    let state = try archive.state()
    var items: [Int: Item] = [:]
    var read: Set<Int> = []
    var taken: Set<Shortcut> = []
    archive.searcher.cache.onShortcut = { taken.insert($0) }
    for round in 1...8 {
      let changes = (1...40).map { _ in item(random.number(1...120), &random) }
      try archive.store(changes)
      // The vocabulary may lag behind.
      if round % 3 == 1 { try archive.writer.refreshVocabulary() }
      for change in changes { items[change.id] = change }
      let marked = (1...10).map { _ in id(random.number(1...120)) }
      try state.mark(marked, read: true)
      read.formUnion(marked)

      for _ in 1...40 {
        if shrinks { archive.searcher.cache.thresholds = shrunkThresholds(&random) }
        let (text, test) = query(&random, items: items, read: read)
        let showsDead = text.split(separator: " ").contains("is:dead")
        func matches(_ item: Item, titleOnly: Bool = false) -> Bool {
          !item.deleted && (showsDead || !item.dead) && test(item, titleOnly)
        }
        let found = items.values.filter { matches($0) }.sorted { $0.id > $1.id }
        let popular = found.filter(\.isPost).sorted {
          (matches($0, titleOnly: true) ? 1 : 0, $0.score ?? 0, $0.id) > (
            matches($1, titleOnly: true) ? 1 : 0, $1.score ?? 0, $1.id
          )
        }
        try checkLists(of: text, in: archive, found: found, popular: popular, &random)
        try checkComments(of: text, in: archive, found: found.filter(\.isComment), among: items, &random)
        try checkDeepPages(of: text, in: archive, found: found, popular: popular, &random)
      }
    }
    #expect(try archive.location.verify() == [])
    if shrinks { #expect(Set(Shortcut.allCases).subtracting(taken) == []) }
  }

  private func checkLists(
    of text: String, in archive: TestArchive, found: [Item], popular: [Item], _ random: inout Seeded
  ) throws {
    #expect(try archive.search(text, in: .all, by: .recent) == found.map(\.id), "\(text)")
    #expect(try archive.search(text, in: .all, by: .oldest) == found.reversed().map(\.id), "\(text)")
    let discussed = found.filter(\.isPost).sorted {
      ($0.descendants ?? 0, $0.id) > ($1.descendants ?? 0, $1.id)
    }
    #expect(try archive.search(text, in: .stories, by: .comments) == discussed.map(\.id), "\(text)")
    #expect(try archive.search(text, in: .stories, by: .popular) == popular.map(\.id), "\(text)")
    #expect(try archive.searcher.count(try archive.request(text, in: .all)).shown == found.count, "\(text)")

    var page = try archive.request(text, in: .all, by: random.pick([.popular, .relevance, .comments]))
    let whole = try archive.searcher.search(page).ids
    #expect(whole.sorted(by: >) == found.map(\.id), "\(text)")
    (page.offset, page.limit) = (random.number(0...9), 4)
    #expect(try archive.searcher.search(page).ids == Array(whole.dropFirst(page.offset).prefix(4)), "\(text)")
  }

  /// An approximate answer may leave hits out, but must say so, and must not spoil the exact one that follows it.
  private func checkComments(
    of text: String, in archive: TestArchive, found: [Item], among items: [Int: Item], _ random: inout Seeded
  ) throws {
    func sorted(by number: (Item) -> Int?) -> [Int] {
      found.map { (story(of: $0, among: items).flatMap(number) ?? 0, $0.id) }.sorted(by: >).map(\.1)
    }
    let orders: [(SearchOrder, [Int])] = [
      (.recent, found.map(\.id)), (.oldest, found.reversed().map(\.id)), (.popular, sorted(by: \.score)),
      (.comments, sorted(by: \.descendants)),
    ]
    for (order, expected) in orders.shuffled(using: &random) {
      var request = try archive.request(text, in: .comments, by: order)
      request.limit = random.pick([1, 2, 5, 30])
      for isKeystroke in [true, false] {
        // Without the last walk, the search has to find its own way.
        if random.chance(70) { archive.searcher.cache.walks = [:] }
        request.allowsApproximation = isKeystroke
        let result = try archive.searcher.search(request)
        #expect(result.isExact || isKeystroke)
        let listed = result.isExact ? expected : expected.filter(result.ids.contains)
        #expect(result.ids == Array(listed.prefix(request.limit)), "\(text) by \(order)")
        #expect(result.ids.count == min(request.limit, expected.count), "\(text) by \(order)")
      }
    }
    let all = try archive.request(text, in: .comments)
    let counts = try archive.searcher.parts(forCounting: all).map {
      try archive.searcher.count(all, in: $0).shown
    }
    #expect(counts.reduce(0, +) == found.count, "\(text)")
  }

  private func checkDeepPages(
    of text: String, in archive: TestArchive, found: [Item], popular: [Item], _ random: inout Seeded
  ) throws {
    let request = try archive.request(text, in: .all)
    let start = random.number(0...(found.count + 1))
    let places = start..<(start + random.number(1...5))
    let pages = [
      (try archive.searcher.page(places, of: request), popular + found.filter(\.isComment)),
      (
        try archive.searcher.pageByTime(places, of: request),
        found.sorted { ($0.time ?? 0, $0.id) > ($1.time ?? 0, $1.id) }
      ),
    ]
    for (page, expected) in pages {
      #expect(page.ids == expected.dropFirst(start).prefix(places.count).map(\.id), "\(text) at \(places)")
      #expect(page.reach == min(found.count, places.upperBound), "\(text) at \(places)")
    }
  }

  @Test(arguments: 1...2) func aLooseHitBreaksNoFilterPhraseOrExclusion(seed: Int) throws {
    var random = Seeded(seed)
    let stored = (1...300).map { item($0, &random) }
    let archive = try TestArchive(indexing: stored)
    let items = Dictionary(uniqueKeysWithValues: stored.map { ($0.id, $0) })
    let read = Set((1...100).map { _ in id(random.number(1...300)) })
    try archive.state().mark(read, read: true)
    var looseHits = 0
    for _ in 1...200 {
      let strict = term(&random, items: items, read: read)
      guard strict.text.contains(where: "\":-<>".contains) else { continue }
      let text = "\(random.pick(["rusts", "gophr", "typing"])) \(strict.text) \(random.pick(words))"
      var request = try archive.request(text, in: .all)
      let exact = try archive.searcher.search(request).ids
      request.matching = .loose
      let found = try archive.searcher.search(request)
      #expect(
        found.ids.allSatisfy { items[$0].map { strict.test($0, false) && !$0.deleted } == true }, "\(text)")
      #expect(Set(found.ids).subtracting(found.looseIds) == Set(exact), "\(text)")
      (request.offset, request.limit) = (random.number(0...9), 4)
      #expect(
        try archive.searcher.search(request).ids == Array(found.ids.dropFirst(request.offset).prefix(4)))
      looseHits += found.looseIds.count
    }
    #expect(looseHits > 1000)
  }

  @Test(arguments: 1...2, [ParsedSearch.Matching.loose, .close, .answers])
  func aRankedHitBreaksNoFilterPhraseExclusionOrMute(seed: Int, matching: ParsedSearch.Matching) throws {
    var random = Seeded(seed)
    let stored = (1...300).map { item($0, &random) }
    let archive = try TestArchive(indexing: stored)
    let items = Dictionary(uniqueKeysWithValues: stored.map { ($0.id, $0) })
    try archive.state().setMutes(
      [MuteRule(parsing: "by:ann"), MuteRule(parsing: "site:next.example")], isOn: true)

    var hitCount = 0
    for _ in 1...150 {
      let strict = (1...2).map { _ in term(&random, items: items, read: []) }.filter {
        $0.text.contains(where: "\":-<>".contains)
      }
      let text = ([random.pick(["rusts", "gophr", "typing"])] + strict.map(\.text) + [random.pick(words)])
        .joined(separator: " ")
      var request = try archive.request(text, in: matching == .answers ? .comments : .all)
      request.matching = matching
      for hit in try archive.services.search(request).page.whole().rows.compactMap({ items[$0.entry.item.id] }
      ) {
        #expect(strict.allSatisfy { $0.test(hit, false) }, "\(text): \(hit.id)")
        #expect(
          hit.by != "ann" && hit.url?.contains("next.example") != true && !hit.deleted, "\(text): \(hit.id)")
        #expect(!hit.dead || strict.contains { $0.text == "is:dead" }, "\(text): \(hit.id)")
        hitCount += 1
      }
    }
    #expect(hitCount > 1000)
  }

  @Test(arguments: ["rust", "type rust", "go OR ruby", "rus*"])
  func aFirstPageOfCommentsIsTheStartOfTheWholeRanking(text: String) throws {
    var random = Seeded(text.count)
    let pieces =
      words + ["-", "<p>", "<i>a</i>", "<a href=\"https://a.example\" rel=\"no follow\">x y</a>", "&amp;"]
    let stories = (1...20).map { Item.story($0, score: random.number(1...900)) }
    let comments = (21...900).map { id in
      let text = (0...random.number(0...30)).map { _ in random.pick(pieces) }.joined(separator: " ")
      return Item.comment(id, on: random.number(1...20), text)
    }
    let archive = try TestArchive(stories + comments)
    var request = try archive.request(text, in: .comments, by: .relevance)
    let whole = try archive.searcher.search(request).ids
    request.limit = 20
    #expect(whole.count > 100)
    #expect(try archive.searcher.search(request).ids == Array(whole.prefix(20)))
  }

  /// A searcher that has seen the keystrokes before must answer as a new one does.
  @Test(arguments: 1...2, [SearchScope.stories, .comments])
  func typingChangesNoAnswer(seed: Int, scope: SearchScope) throws {
    var random = Seeded(seed)
    let archive = try TestArchive((1...900).map { item($0, &random) })
    try archive.writer.refreshVocabulary()
    for _ in 1...25 {
      if seed == 2 { archive.searcher.cache.thresholds = shrunkThresholds(&random) }
      let text = (1...3).map { _ in
        random.chance(60) ? random.pick(words) : term(&random, items: [:], read: []).text
      }.joined(separator: " ")
      let order = random.pick([SearchOrder.popular, .recent, .oldest])
      for length in 1...text.count {
        var request = ParsedSearch(
          try Query(parsing: String(text.prefix(length)), calendar: archive.calendar, isUnfinished: true),
          scope: scope, order: order)
        request.limit = random.pick([3, 3, 10, 400])
        #expect(
          try archive.searcher.search(request).ids == Searcher(archive.reader).search(request).ids,
          "\(text.prefix(length))")
      }
    }
  }

  /// Ten ids share a block of facts, and blocks that are far apart share a place in the cache.
  private func id(_ number: Int) -> Int { number + number / 10 * 32000 }

  /// Every third is a story. Storing a number again edits, retitles, moves, kills, deletes or revives its item.
  private func item(_ number: Int, _ random: inout Seeded) -> Item {
    func sentence() -> String {
      (1...random.number(1...4)).map { _ in random.pick(words) }.joined(separator: " ")
    }
    let time = mayDay + number * 5 * hour + random.number(-9...9) * hour
    var item = Item.story(
      id(number), sentence(), score: random.pick([0, 2, 3, 9, 10, 60, 100, 5000]), time: time)
    if number % 3 == 1 {
      (item.url, item.descendants) = (
        "https://\(random.pick(hosts))\(random.pick(paths))/x", random.pick([0, 1, 10, 30])
      )
      if number % 2 == 0 { item.text = sentence() }
    } else {
      item = .comment(id(number), on: id(random.number(1...(number - 1))), sentence(), time: time)
    }
    (item.by, item.dead, item.deleted) = (random.pick(authors), random.chance(10), random.chance(8))
    return item
  }

  /// What is left of a deleted one has no title or link.
  private func story(of item: Item, among items: [Int: Item]) -> Item? {
    guard !item.isPost else { return item.with { if $0.deleted { ($0.title, $0.url) = (nil, nil) } } }
    return item.parent.flatMap { items[$0] }.flatMap { story(of: $0, among: items) }
  }

  private func shrunkThresholds(_ random: inout Seeded) -> SearchThresholds {
    var small = SearchThresholds()
    small.smallSet = random.pick([0, 0, 8])
    small.smallSetWhileTyping = small.smallSet * 3
    small.members = random.pick([(0, 0), (0, 0), (20, 40)])
    small.storiesReadBeforeListing = random.number(0...6)
    small.rememberedStories = 8
    small.commentsBeforeSieving = random.number(0...6)
    small.sievedStories = random.pick([10, 1000])
    small.sieveBits = random.pick([64, 1024])
    small.cheapPrefixItems = random.pick([0, 0, 30])
    small.firstPrefixReads = random.number(1...4)
    small.entriesPerRead = random.pick([2, 20])
    small.completions = random.number(1...3)
    small.mergedPrefixes = random.pick([0, 1, 3])
    small.rememberedMatches = 10
    small.sortedComments = random.pick([2, 10])
    small.topThreads = (random.pick([3, 40]), 1_000_000)
    small.idsToShare = 1
    small.rowsBeforeReadingAhead = 1 + small.firstPrefixReads
    small.selectiveFilter = small.firstPrefixReads > 1 ? 0 : 25
    return small
  }

  /// A third are what people type most: an unfinished word, perhaps after something else.
  private func query(_ random: inout Seeded, items: [Int: Item], read: Set<Int>) -> (text: String, test: Test)
  {
    guard random.chance(33) else { return all(&random, depth: 0, items: items, read: read) }
    let lead: (text: String, test: Test) =
      random.chance(50) ? term(&random, items: items, read: read) : ("", { _, _ in true })
    let start = String(random.pick(words).prefix(random.number(1...4)))
    let word = !lead.text.isEmpty && random.chance(50) ? random.pick(words) : nil
    let needles = [" " + start] + (word.map { [" \($0) "] } ?? [])
    return (
      "\(lead.text) \(word ?? "") \(start)*",
      { item, titleOnly in lead.test(item, titleOnly) && needles.allSatisfy { has($0)(item, titleOnly) } }
    )
  }

  private func has(_ needle: String) -> Test {
    { item, titleOnly in
      [item.title, titleOnly ? nil : item.text].contains { " \($0 ?? "") ".contains(needle) }
    }
  }

  /// Clauses that must all hold. Some have alternatives, and some of those are groups.
  private func all(_ random: inout Seeded, depth: Int, items: [Int: Item], read: Set<Int>) -> (
    text: String, test: Test
  ) {
    let clauses = (1...random.number(1...(depth == 0 ? 3 : 2))).map { _ in
      let count = random.chance(25) ? 2 : 1
      return (1...count).map { _ -> (text: String, test: Test) in
        guard depth < 2, random.chance(20) else {
          // Asking for dead items is what shows them, which is simple to say only outside groups.
          let chosen = term(&random, items: items, read: read)
          return depth > 0 && chosen.text.hasSuffix("is:dead")
            ? ("type:story", { item, _ in item.isPost }) : chosen
        }
        let inner = all(&random, depth: depth + 1, items: items, read: read)
        if count > 1, random.chance(60) { return ("(\(inner.text))", inner.test) }
        return ("-(\(inner.text))", { item, _ in !inner.test(item, false) })
      }
    }
    let text = clauses.map { $0.map(\.text).joined(separator: " OR ") }.joined(separator: " ")
    return (text, { item, titleOnly in clauses.allSatisfy { $0.contains { $0.test(item, titleOnly) } } })
  }

  private func term(_ random: inout Seeded, items: [Int: Item], read: Set<Int>) -> (text: String, test: Test)
  {
    func story(of item: Item) -> Item? { self.story(of: item, among: items) }
    let (word, other, author, host) = (
      random.pick(words), random.pick(words), random.pick(authors), random.pick(hosts)
    )
    let path = random.pick(paths)
    let start = String(word.prefix(random.number(1...word.count)))
    let (low, storyId, date) = (
      random.pick([0, 3, 5, 10, 100]), id(random.number(0...30) * 3 + 1), random.number(0...25)
    )
    let days = (Day(utc: mayDay + date * day), Day(utc: mayDay + (date + random.pick([0, 3, 20])) * day))
    let choices: [(text: String, test: Test)] = [
      (word, has(" \(word) ")), (word.uppercased(), has(" \(word) ")), (start + "*", has(" " + start)),
      ("\"\(other) \(word)\"", has(" \(other) \(word) ")),
      ("\"\(other) \(start)\"*", has(" \(other) \(start)")),
      ("by:" + author.lowercased(), { item, _ in item.by == author }),
      ("site:" + host, { item, _ in story(of: item)?.url?.contains(host + "/") ?? false }),
      ("site:" + host + path, { item, _ in story(of: item)?.url?.contains(host + path + "/") ?? false }),
      ("title:" + word, { item, _ in has(" \(word) ")(item, true) }), ("title:next", { _, _ in false }),
      ("title:\"\(other) \(start)\"*", { item, _ in has(" \(other) \(start)")(item, true) }),
      (
        "thread:" + word,
        { item, _ in item.isComment && story(of: item).map { has(" \(word) ")($0, true) } == true }
      ),
      ("is:toplevel", { item, _ in item.parent.flatMap { items[$0] }?.isPost == true }),
      ("points>=\(low)", { item, _ in story(of: item)?.score.map { $0 >= low } ?? false }),
      (
        "points:\(low)..\(low + 9)",
        { item, _ in story(of: item)?.score.map((low...(low + 9)).contains) ?? false }
      ),
      ("comments<\(low)", { item, _ in story(of: item)?.descendants.map { $0 < low } ?? false }),
      ("date:\(days.0)..\(days.1)", { item, _ in (days.0...days.1).contains(Day(utc: item.time ?? 0)) }),
      ("story:\(storyId)", { item, _ in story(of: item)?.id == storyId }),
      ("is:read", { item, _ in read.contains(item.id) }),
      ("is:dead", { item, _ in item.dead }), ("type:story", { item, _ in item.isPost }),
    ]
    let chosen = random.pick(choices)
    return random.chance(20) ? ("-" + chosen.text, { item, _ in !chosen.test(item, false) }) : chosen
  }
}
