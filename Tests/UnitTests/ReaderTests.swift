import Archive
import HackerNews
import Reader
import SearchText
import Support
import Testing
import UserData

struct ReaderTests {
  /// Ten top-level comments, 2, 4 and so on, each with one reply.
  let thread: [Item] =
    [Item.story(1, "The story", score: 200).with { $0.url = "https://a.example/" }]
    + (2...21).map { id in
      Item.comment(id, on: id % 2 == 0 ? 1 : id - 1, "Words \(id).", time: mayDay + id).with {
        $0.by = id == 3 ? "author" : "user\(id)"
      }
    }

  let days = (0..<200).flatMap { age in
    [50, 150, 600].enumerated().map {
      Item.story(1000 - age * 3 - $0, "Age \(age) at \($1)", score: $1, time: mayDay - age * day)
    }
  }

  @Test func daysScrollWithoutEndAndBothWaysFromADate() throws {
    let reader = try TestReader(days)
    #expect(reader.text.contains("Wednesday 2024-05-01"))
    #expect(reader.selection.contains("Age 0 at 600"))
    reader.type(String(repeating: "j", count: 301))
    #expect(reader.selection.contains("Age 100 at 150"))
    reader.type("d2024-04-21\n")
    #expect(reader.selection.contains("Age 10 at 600"))
    reader.type("k")
    #expect(reader.selection.contains("Age 9 at 50"))
    reader.type("nn")
    #expect(reader.selection.contains("Age 11 at 600"))
    reader.type("G")
    #expect(reader.selection.contains("Age 199 at 50"))
    reader.type("d1/2/2024\n")
    #expect(reader.text.contains("ambiguous"))
    reader.type("gttj")
    #expect(reader.selection.contains("Age 1 at 600"))
    #expect(!reader.text.contains("at 150"))
    reader.type("f9")
    try reader.restart()
    #expect(reader.text.contains("[Bookmarks]"))
    #expect(reader.selection.contains("★"))
    reader.type("1")
    #expect(reader.text.contains("300+"))
  }

  @Test func threadsFoldAndMoveByStructure() throws {
    let reader = try TestReader(thread)
    reader.type("\nnj")
    #expect(reader.selection.contains("author [OP]"))
    reader.type("ph")
    #expect(reader.selection.contains("user2"))
    #expect(reader.selection.contains("+1 reply"))
    #expect(!reader.text.contains("Words 3."))
    reader.type("nnN")
    #expect(reader.selection.contains("user4"))
    reader.type("/words 3\n")
    #expect(reader.selection.contains("[OP]"))
    #expect(reader.text.contains("Match 1 of 1"))
    reader.press(.escape, "H")
    #expect(reader.selection.contains("folded"))
    #expect(reader.text.contains("Words 4."))
    #expect(reader.text.contains("Words 5."), "A folded comment keeps its first words.")
  }

  @Test func onlyWhatWasOnScreenIsReadAndALateCommentIsNew() throws {
    let reader = try TestReader(thread, rows: 12)
    reader.type("\n")
    #expect(try reader.readIds(among: 1...30) == [1, 2, 3])
    reader.type("q")
    #expect(reader.selection.contains("✓"))
    #expect(reader.text.contains("18 unread"))
    reader.type("\n" + String(repeating: " ", count: 9) + "u q")
    #expect(try reader.readIds(among: 1...30) == Array(1...20))
    try reader.archive.store([Item.comment(30, on: 4, "Late", time: mayDay).with { $0.by = "latecomer" }])
    reader.type("r")
    #expect(reader.text.contains("1 new"))
    reader.type("\ng\t")
    #expect(reader.selection.contains("latecomer"))
    #expect(reader.selection.contains("new"))
  }

  @Test func aThreadReopensAsItWasLeft() throws {
    let reader = try TestReader(thread, rows: 12)
    reader.type("\nnhnnnj")
    reader.press(.control("e"))
    func body() -> [String] { reader.show().dropFirst().map { $0.text.replacing(" · unread", with: "") } }
    let before = body()
    try reader.restart(at: .thread(1))
    #expect(body() == before)
    #expect(reader.selection.contains("user9"))
    reader.type("g")
    #expect(reader.text.contains("folded"))
  }

  @Test func linksAreNumberedAndThoseToItemsOpenInside() throws {
    let links =
      #"<a href="https://b.example/x">b</a> <a href="https://news.ycombinator.com/item?id=8">8</a> <a href="javascript:x">j</a>"#
    let reader = try TestReader(thread + [thread[0].with { $0.text = links }])
    reader.type("\n1ocy3")
    #expect(reader.text.contains("[1]https://b.example/x"))
    #expect(reader.text.contains("from 1 to 2"))
    let page = "https://news.ycombinator.com/item?id=1"
    #expect(
      reader.effects == [
        .browse("https://b.example/x"), .browse("https://a.example/"), .browse(page), .copy(page),
      ])
    reader.type("2")
    #expect(reader.selection.contains("user8"))
    reader.type("@")
    #expect(reader.text.contains("sync --user user8"))
    #expect(reader.text.contains("Words 8."))
  }

  @Test func aStaleAnswerIsNeverDrawn() throws {
    let reader = try TestReader([
      .story(1, "Rust"), .story(2, "Ruby"), .story(3, "Old rust", time: mayDay - 400 * day),
      .comment(4, on: 2, "Rusty nails"),
    ])
    reader.type("/ru")
    try reader.answer()
    #expect(reader.text.contains("Ruby"))
    reader.type("bx")
    try reader.answer(behind: 1)
    #expect(!reader.text.contains("Ruby"))
    #expect(reader.text.contains("Searching"))
    reader.press(.control("w"), .paste("rust\n"), .control("t"), .control("t"), .control("t"))
    try reader.answer()
    #expect(reader.text.contains("past month"))
    #expect(reader.selection.contains("Rust"))
    #expect(!reader.text.contains("Old"))
    #expect(reader.show().flatMap(\.spans).contains { $0.text == "Rust" && $0.style.contains(.underline) })
    reader.press(.tab, .enter)
    try reader.answer()
    #expect(reader.selection.contains("replier"))
    #expect(reader.text.contains("1/1"))
    reader.press("q", .escape, "/", .up)
    #expect(reader.text.hasPrefix(" Search: rust"))
  }

  @Test func theBoxHasTheUsualEditingKeys() {
    var editor = LineEditor("one two e\u{301}")
    for key in [
      .backspace, .wordLeft, .control("k"), .home, .control("y"), .delete, "O", .end, .left, .control("u"),
      .control("y"), "!",
    ] as [Key] {
      editor.handle(key)
    }
    #expect(editor.text == "two One! ")
  }

  @Test func mutesApplyAndABookmarksNoteIsNotLostToOneKey() throws {
    let reader = try TestReader(thread + [.story(40, "Crypto", score: 900)])
    let state = try reader.archive.state()
    for rule in ["crypto", "by:user2"] { try state.setMutes([MuteRule(parsing: rule)], isOn: true) }
    try state.save(Bookmark(id: 1, created: mayDay, note: "Mine"))
    try reader.restart()
    #expect(reader.text.contains("1 muted"))
    #expect(!reader.text.contains("Crypto"))
    #expect(reader.text.contains("Catch-up"))
    reader.type("9/min\nfy")
    #expect(reader.selection.contains("The story"))
    #expect(!reader.selection.contains("★"))
    try state.save(Bookmark(id: 1, created: mayDay, note: "Mine"))
    reader.type("1fn\n")
    #expect(try state.bookmark(1) != nil)
    #expect(reader.text.contains("[muted]"))
    #expect(!reader.text.contains("Words 2."))
  }

  @Test func findScrollsToAMatchDeepInATallComment() throws {
    let reader = try TestReader([
      .story(1), .comment(2, on: 1, (1...60).map { "Paragraph \($0)." }.joined(separator: "<p>")),
    ])
    reader.type("\n/paragraph 35\n")
    #expect(reader.text.contains("Paragraph 35."))
    #expect(try reader.readIds(among: 1...2) == [1])
  }

  @Test func catchUpIsMarkedReadOnlyOnceConfirmed() throws {
    let reader = try TestReader(thread)
    reader.type("0Mx")
    #expect(try reader.readIds(among: 1...21) == [])
    reader.type("My")
    #expect(try reader.readIds(among: 1...21) == [1])
    #expect(reader.text.contains("caught up"))
  }

  @Test func anEmptyArchiveSaysWhatToRun() throws {
    #expect(try TestReader([]).text.contains("hnarchive sync"))
  }

  @Test(arguments: 1...4) func anyKeysAtAnySizeStayWithinTheScreen(seed: Int) throws {
    var random = Seeded(seed)
    let texts = [
      "東京🦀e\u{301}👩‍👩‍👧 ", "word ", "<p>&gt; quote ",
      "<pre><code>\(String(repeating: "wide", count: 40))</code></pre>", "\u{1B}[2J",
    ]
    let deep = (22...62).map { id in
      Item.comment(id, on: id - 1, (0...random.number(0...20)).map { _ in random.pick(texts) }.joined())
    }
    let stories = (100...160).map { id in
      Item.story(
        id, String(repeating: random.pick(texts), count: 9), score: id * 3, time: mayDay - id % 9 * day)
    }
    let reader = try TestReader(thread + deep + stories, isCompact: seed % 2 == 0)
    let keys: [Key] =
      "jjkk  bgGhlHLnNpftudrMsa@?/q10192w][D#emF".unicodeScalars.map(Key.character)
      + [
        .enter, .enter, .enter, .escape, .tab, .backTab, .up, .down, .pageDown, .backspace, .control("d"),
        .control("o"), .control("r"), .paste("東 w"),
      ]
    var size = (columns: 80, rows: 24)
    for _ in 1...1500 {
      if reader.isFinished || random.chance(1) {
        try reader.restart(at: random.pick([.lists, .thread(1), .thread(60)]), isCompact: seed % 2 == 0)
      }
      if random.chance(3) {
        size = random.pick([(40, 10), (80, 24), (200, 50), (41, 3), (7, 2), (1, 1)])
        reader.resize(columns: size.columns, rows: size.rows)
      }
      reader.press(random.pick(keys))
      if random.chance(70) { try reader.answer() }
      let lines = reader.show()
      try #require(lines.count == size.rows)
      try #require(lines.allSatisfy { $0.width <= size.columns })
      try #require(!lines.contains { $0.text.contains("\u{1B}") })
      try #require(!lines.contains { $0.text.contains("SQLite code") })
    }
  }

  @Test func whenTypingPausesTheExactHitsFollowAndTheChoiceStays() throws {
    let comments = (2...9000).map { id in
      Item.comment(id, on: 1, id > 8700 ? "other" : id == 8700 ? "kilowatt" : "kiln \(id)")
    }
    let reader = try TestReader([.story(1)] + comments)
    try reader.archive.writer.refreshVocabularyIfStale()
    reader.type("/kil")
    reader.press(.tab)
    try reader.answer(typingPauses: false)
    #expect(reader.text.contains("first hits") && !reader.text.contains("kilowatt"))
    reader.press(.down)
    try reader.answer()
    #expect(reader.selection.contains("kiln 8698") && reader.text.contains("kilowatt"))
    reader.press(.backspace, "l")
    try reader.answer()
    #expect(reader.selection.contains("kilowatt") && !reader.text.contains("first hits"))
  }

  @Test func anOutlineShowsEachBranchsFirstWordsAndTheBiggestCanLead() throws {
    let reader = try TestReader([
      .story(1, kids: [2, 3]),
      .comment(2, on: 1, "Small branch<p>" + String(repeating: "and on ", count: 30) + "end"),
      .comment(3, on: 1, "Large branch"), .comment(4, on: 3, "Below"),
    ])
    try reader.restart(at: .thread(1))
    reader.type("O")
    #expect(["Small branch", "Large branch", "+1 reply"].allSatisfy(reader.text.contains))
    #expect(!reader.text.contains("Below") && !reader.text.contains("on end"))
    reader.type("B")
    #expect(reader.show().map(\.text).first { $0.contains(" branch") }?.contains("Large") == true)
    #expect(!reader.text.contains("Below"))
    reader.type("O")
    #expect(reader.text.contains("Below"))
  }

  @Test func theLastScopeAnswersAQuestion() throws {
    let reader = try TestReader([
      .story(1, "Podman"), .comment(2, on: 1, "It replaced docker"), .comment(3, on: 2),
    ])
    reader.type("/")
    reader.press(.backTab)
    reader.type("does podman replace docker ")
    try reader.answer()
    #expect(["answers", "Podman", "It replaced docker", "1 reply"].allSatisfy(reader.text.contains))
  }
}
