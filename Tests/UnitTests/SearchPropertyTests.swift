import Archive
import HackerNews
import SearchText
import Support
import Testing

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

  @Test(arguments: 1...4)
  func searchAgreesWithAScan(seed: Int) throws {
    var random = Seeded(seed)
    let archive = try TestArchive()
    let state = try archive.state()
    var items: [Int: Item] = [:]
    var read: Set<Int> = []
    for _ in 1...8 {
      let changes = (1...40).map { _ in item(random.number(1...120), &random) }
      try archive.store(changes)
      for change in changes { items[change.id] = change }
      let marked = (1...10).map { _ in random.number(1...120) }
      try state.mark(marked, read: true)
      read.formUnion(marked)

      for _ in 1...40 {
        let (text, test) = all(&random, depth: 0, items: items, read: read)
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
        #expect(try archive.search(text, in: .all, by: .recent) == found.map(\.id), "\(text)")
        #expect(try archive.search(text, in: .all, by: .oldest) == found.reversed().map(\.id), "\(text)")
        let discussed = found.filter(\.isPost).sorted {
          ($0.descendants ?? 0, $0.id) > ($1.descendants ?? 0, $1.id)
        }
        #expect(try archive.search(text, in: .stories, by: .comments) == discussed.map(\.id), "\(text)")
        #expect(try archive.search(text, in: .stories, by: .popular) == popular.map(\.id), "\(text)")
        #expect(
          try archive.searcher.count(try archive.request(text, in: .all)).shown == found.count, "\(text)")

        var page = try archive.request(text, in: .all, by: random.pick([.popular, .relevance, .comments]))
        let whole = try archive.searcher.search(page).ids
        #expect(whole.sorted(by: >) == found.map(\.id), "\(text)")
        (page.offset, page.limit) = (random.number(0...9), 4)
        #expect(
          try archive.searcher.search(page).ids == Array(whole.dropFirst(page.offset).prefix(4)), "\(text)")
      }
    }
    #expect(try archive.location.verify() == [])
  }

  @Test(arguments: 1...2) func aLooseHitBreaksNoFilterPhraseOrExclusion(seed: Int) throws {
    var random = Seeded(seed)
    let stored = (1...300).map { item($0, &random) }
    let archive = try TestArchive(stored)
    try archive.writer.refreshVocabularyIfStale()
    let items = Dictionary(uniqueKeysWithValues: stored.map { ($0.id, $0) })
    let read = Set((1...100).map { _ in random.number(1...300) })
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
  @Test(arguments: 1...2, [SearchRequest.Scope.stories, .comments])
  func typingChangesNoAnswer(seed: Int, scope: SearchRequest.Scope) throws {
    var random = Seeded(seed)
    let archive = try TestArchive((1...900).map { item($0, &random) })
    for _ in 1...25 {
      let text = (1...3).map { _ in
        random.chance(60) ? random.pick(words) : term(&random, items: [:], read: []).text
      }.joined(separator: " ")
      let order = random.pick([SearchRequest.Order.popular, .recent, .oldest])
      for length in 1...text.count {
        var request = SearchRequest(
          try Query(parsing: String(text.prefix(length)), calendar: archive.calendar, isUnfinished: true),
          scope: scope, order: order)
        request.limit = random.pick([3, 3, 10, 400])
        #expect(
          try archive.searcher.search(request).ids == Searcher(archive.reader).search(request).ids,
          "\(text.prefix(length))")
      }
    }
  }

  /// Every third id is a story. Storing an id again edits, retitles, moves, kills, deletes or revives it.
  private func item(_ id: Int, _ random: inout Seeded) -> Item {
    func sentence() -> String {
      (1...random.number(1...4)).map { _ in random.pick(words) }.joined(separator: " ")
    }
    let time = mayDay + id * 5 * hour + random.number(-9...9) * hour
    var item = Item.story(id, sentence(), score: random.pick([0, 2, 3, 9, 10, 60, 100, 5000]), time: time)
    if id % 3 == 1 {
      (item.url, item.descendants) = (
        "https://\(random.pick(hosts))\(random.pick(paths))/x", random.pick([0, 1, 10, 30])
      )
      if id % 2 == 0 { item.text = sentence() }
    } else {
      item = .comment(id, on: random.number(1...(id - 1)), sentence(), time: time)
    }
    (item.by, item.dead, item.deleted) = (random.pick(authors), random.chance(10), random.chance(8))
    return item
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
    func story(of item: Item) -> Item? {
      item.isPost ? item : item.parent.flatMap { items[$0] }.flatMap(story)
    }
    func has(_ needle: String) -> Test {
      { item, titleOnly in
        [item.title, titleOnly ? nil : item.text].contains { " \($0 ?? "") ".contains(needle) }
      }
    }
    let (word, other, author, host) = (
      random.pick(words), random.pick(words), random.pick(authors), random.pick(hosts)
    )
    let path = random.pick(paths)
    let start = String(word.prefix(random.number(1...word.count)))
    let (low, id, date) = (
      random.pick([0, 3, 5, 10, 100]), random.number(0...30) * 3 + 1, random.number(0...25)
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
      ("story:\(id)", { item, _ in story(of: item)?.id == id }),
      ("is:read", { item, _ in read.contains(item.id) }),
      ("is:dead", { item, _ in item.dead }), ("type:story", { item, _ in item.isPost }),
    ]
    let chosen = random.pick(choices)
    return random.chance(20) ? ("-" + chosen.text, { item, _ in !chosen.test(item, false) }) : chosen
  }
}
