import HackerNews
import Support
import Testing

struct TwoMachinesTests {
  let first: Sandbox
  let second: Sandbox

  init() throws {
    first = try Sandbox(items: [.story(1, "Walrus of old"), .story(2, "Walrus, older")])
    second = try Sandbox(items: [.story(1, "Walrus of old")])
    second.now += hour
  }

  func exchange() throws {
    let files = try [first, second].map { machine in
      try machine.scratch.write("state.jsonl", try machine.succeed("state", "export").output)
    }
    try first.succeed("state", "import", files[1])
    try second.succeed("state", "import", files[0])
    #expect(try first.succeed("state", "export").output == second.succeed("state", "export").output)
  }

  func add(_ items: [Item], to machines: Sandbox...) throws {
    for machine in machines {
      try machine.succeed("import", try machine.scratch.write("more.jsonl", items.jsonLines))
    }
  }

  func expectBookmark(tags: [String], note: String) throws {
    for machine in [first, second] {
      let row = try machine.succeed("bookmarks", "--json").rows.first
      #expect(row?["tags"]?.elements?.compactMap(\.string) == tags)
      #expect(row?["note"]?.string == note)
    }
  }

  @Test func tagsMergeOneByOneAndBothNotesAreKept() throws {
    try first.succeed("bookmarks", "add", "1", "--tag", "old,both", "--note", "Shared")
    try exchange()
    try first.succeed("bookmarks", "add", "1", "--tag", "a", "--untag", "old", "--note", "Mine")
    try second.succeed("bookmarks", "add", "1", "--tag", "b", "--note", "Yours")
    try exchange()
    try expectBookmark(tags: ["both", "a", "b"], note: "Mine\n\nYours")
    try first.succeed("bookmarks", "add", "1", "--note", "Ours")
    try exchange()
    try expectBookmark(tags: ["both", "a", "b"], note: "Ours")
  }

  @Test(arguments: [-day, day]) func anEditBringsARemovedBookmarkBackWhole(clockError: Int) throws {
    try first.succeed("bookmarks", "add", "1", "--tag", "a", "--note", "Mine")
    try exchange()
    second.now += clockError
    try first.succeed("bookmarks", "remove", "1")
    try second.succeed("bookmarks", "add", "1", "--tag", "b")
    try exchange()
    try expectBookmark(tags: ["a", "b"], note: "Mine")
  }

  @Test func aRemovedMuteTakesItsOlderSpellings() throws {
    try first.succeed("mute", "add", "large-language")
    try second.script("hnarchive mute add 'large language'; hnarchive mute remove 'large language'")
    try exchange()
    #expect(try [first, second].map { try $0.succeed("mute", "--json").output } == ["", ""])
  }

  @Test func aWatchThatIsAddedTwiceIsOneAndKeepsWhatWaits() throws {
    try first.succeed("watch", "add", "w", "walrus")
    try add([.story(3, "Walrus news", time: first.now + 60)], to: first, second)
    try second.succeed("watch", "add", "w", "walrus")
    try exchange()
    try add([.story(2, "Walrus, older")], to: second)
    #expect(try second.succeed("watch", "--json").rows.count == 1)
    #expect(try first.ids("watch", "check", "--peek") == [3])
    #expect(try second.ids("watch", "check") == [3])
    try exchange()
    #expect(try first.ids("watch", "check") == [])
  }

  @Test func anEarlierWatchOnASmallerArchiveMakesNothingNew() throws {
    second.now -= day
    for machine in [first, second] { try machine.succeed("watch", "add", "w", "walrus") }
    try exchange()
    #expect(try first.ids("watch", "check") == [])
  }

  @Test func twoSearchesUnderOneNameAreBothKept() throws {
    try first.succeed("watch", "add", "w", "walrus")
    try second.succeed("watch", "add", "w", "seal")
    try exchange()
    #expect(try first.succeed("watch").output == "w    seal  (in stories)\nw-2  walrus  (in stories)\n")
    try second.succeed("watch", "remove", "w-2")
    try exchange()
    #expect(try first.succeed("watch").output == "w  seal  (in stories)\n")
  }

  @Test func anOldExportTakesNothingBackAndItsRemovalsHold() throws {
    let export = fixture("formats/2/state.jsonl")
    try first.succeed("state", "import", export)
    try first.succeed("bookmarks", "add", "9", "--untag", "databases", "--tag", "new", "--note", "Later")
    #expect(try first.succeed("state", "import", export).output == "Merged 0 changes.\n")
    let stale = """
      {"hnarchive_state":2}
      {"bookmark":5,"active":true,"changed":1,"created":1,"tags":["old"],"tags_changed":1}
      {"watch":"gone","active":true,"changed":1,"query":"rust","in":"stories"}
      {"end":2}
      """
    try second.succeed("state", "import", try second.scratch.write("stale.jsonl", stale))
    try exchange()
    try expectBookmark(tags: ["new"], note: "Later")
    #expect(try second.ids("bookmarks") == [9])
    #expect(try second.succeed("watch", "--json").rows.map { $0["name"]?.string } == ["files"])
  }
}
