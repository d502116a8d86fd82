import Basics
import HackerNews
import Support
import Testing

struct DiscussionTests {
  static let formats = ["--color=never", "--plain", "--format=markdown", "--format=html"]
  static let long = "&gt; A quotation<p>Storks " + String(repeating: "fly far ", count: 40) + "indeed"
  static let thread = [
    Item.story(1, "Pfeilstorch", score: 50, kids: [2, 3]), .comment(2, on: 1, long),
    .comment(3, on: 1, "A spear, too"),
    .comment(4, on: 3, "Storks survive").with { $0.dead = true }, .comment(5, on: 4, "Storks do"),
    .comment(6, on: 3, "=Storks, \"really\""),
  ]

  @Test func anOutlineHasEachBranchsFirstWordsAndSize() throws {
    let sandbox = try Sandbox(items: Self.thread)
    let rows = try sandbox.succeed("show", "1", "--outline", "--json").rows
    #expect(rows.map { $0["id"]?.integer } == [1, 2, 3])
    #expect(rows.map { $0["replies"]?.integer } == [nil, 0, 2])
    #expect(try sandbox.ids("show", "1", "--outline", "--sort", "replies") == [1, 3, 2])
    #expect(try sandbox.ids("show", "1", "--sort", "replies") == [1, 3, 4, 5, 6, 2])
    for format in Self.formats {
      let text = try sandbox.succeed("show", "1", "--outline", format).output
      #expect(["Storks fly far", "A spear, too", "2 replies"].allSatisfy(text.contains), "\(text)")
      #expect(!["quotation", "indeed", "really"].contains(where: text.contains), "\(text)")
    }
  }

  @Test func aCommentHitHasItsStorysTitleAndItsReplies() throws {
    let sandbox = try Sandbox(items: Self.thread)
    let row = try #require(try sandbox.succeed("search", "spear", "--in", "comments", "--json").rows.first)
    #expect((row["story_title"]?.string, row["replies"]?.integer) == ("Pfeilstorch", 2))
    for words in ["search spear --in comments", "answers spear --limit 1"] {
      let csv = try sandbox.script("hnarchive \(words) --format csv").lines.map(\.trimmed)
      #expect(csv[0].hasSuffix(",story_title,replies"))
      #expect(csv[1].hasSuffix(",\"Pfeilstorch\",2"))
    }
  }

  @Test func answersAreQuotedInFullWithTheirSources() throws {
    let sandbox = try Sandbox(items: Self.thread)
    for format in Self.formats {
      let outcome = try sandbox.succeed("answers", "how", "far", "do", "storks", "fly?", format)
      let parts = ["Pfeilstorch", "replier", "2024-05-01", "item?id=2", "indeed"]
      #expect(parts.allSatisfy(outcome.output.contains), "\(outcome.output)")
      #expect(!outcome.output.contains("survive"))

    }
    let all = try sandbox.ids("answers", "storks")
    #expect(try sandbox.ids("answers", "storks", "--offset", "1", "--limit", "2") == Array(all[1...2]))
  }

  @Test func aQuestionThatCannotBeAskedGetsItsReason() throws {
    let sandbox = try Sandbox(items: Self.thread)
    let tooLong = (1...2000).map { "word\($0)" }.joined(separator: " ")
    for (question, reason) in [
      ("what is it?", "no word that says what it is about"), (tooLong, "longer than 1,000 characters"),
    ] {
      let outcome = try sandbox.run("answers", question)
      #expect(outcome.code == 2)
      #expect(outcome.errors.contains(reason), "\(outcome.errors)")
    }
  }

  @Test func syncKeepsTheDiscussionsWordsCurrent() throws {
    let server = try StandIn(Self.thread)
    let sandbox = try Sandbox(server: server)
    try sandbox.succeed("sync")
    #expect(
      try sandbox.succeed("search", "--loose", "spears").output.contains("Its comments are about: spear"))
    try server.put([Self.thread[2].with { $0.deleted = true }.redacted])
    try sandbox.succeed("sync", "1")
    #expect(try sandbox.ids("search", "--loose", "spears") == [])
    #expect(try sandbox.ids("search", "--loose", "storks") == [1])
    try sandbox.succeed("verify")
  }

  @Test(arguments: ["1", "2"]) func aReleasedArchiveGetsThemFromReindex(format: String) throws {
    let sandbox = try Sandbox()
    try sandbox.unpack(format: format)
    #expect(try sandbox.succeed("status").output.contains("hnarchive reindex"))
    try sandbox.succeed("reindex")
    #expect(try !sandbox.succeed("status").output.contains("hnarchive reindex"))
    let rows = try sandbox.succeed("search", "--loose", "snapshot", "--json").rows
    #expect(rows.contains { $0["id"]?.integer == 9 && $0["discussed"] != nil })
  }

  @Test func catchupGroupsAWatchsCommentsByThread() throws {
    let sandbox = try Sandbox(items: [.story(1, "First"), .story(2, "Second")])
    try sandbox.succeed("watch", "add", "birds", "stork", "--in", "comments")
    let comments = (3...6).map { Item.comment($0, on: 1 + $0 % 2, "A stork", time: sandbox.now) }
    try sandbox.succeed("import", try sandbox.scratch.write("more.jsonl", comments.jsonLines))
    #expect(try sandbox.ids("catchup") == [6, 4, 5, 3])
    #expect(try sandbox.succeed("catchup").output.lines.count { $0.contains("First") } == 1)
  }
}
