import HackerNews
import Support
import Testing

struct PruneQuestionTests {
  @Test(arguments: [["--min-points", "100"], ["--history-min-points", "100"], ["--no-mute"]])
  func aFlagThatWouldBeIgnoredIsRefused(flag: [String]) throws {
    let sandbox = try Sandbox(importing: "site.jsonl")
    let before = try sandbox.storedIds()
    #expect(try sandbox.run(["prune", "--before", "2025"] + flag).code == 2)
    #expect(try sandbox.storedIds() == before)
  }

  @Test(arguments: [("n", false), ("", false), ("y", true)], ["", "2>/dev/null"])
  func onATerminalItSaysWhatWouldGoAndAsks(reply: (String, Bool), redirection: String) throws {
    let (answer, removes) = reply
    let sandbox = try Sandbox(items: [.story(1), .comment(2, on: 1)])
    let outcome = try sandbox.shell(
      """
      { until grep -qs 'y/n' screen; do sleep 0.05; done; echo "$1"; } |
        script -qefc 'hnarchive prune --before 2025 \(redirection)' screen
      """, answer, code: removes ? 0 : 1)
    #expect(outcome.output.contains("Remove 1 story and 1 comment from before 2025-01-01 (UTC)?"))
    #expect(try sandbox.storedIds() == (removes ? [] : [1, 2]))
  }

  @Test func withYesItDoesNotAsk() throws {
    let sandbox = try Sandbox(items: [.story(1)])
    #expect(
      try !sandbox.script("script -qec 'hnarchive prune --before 2025 --yes' /dev/null").contains("y/n"))
    #expect(try sandbox.storedIds() == [])
  }

  @Test(arguments: [["--before", "2025"], ["--below-points", "10"], ["--comments-only"]])
  func erasingIsNotCombinedWithRemovingThreads(flag: [String]) throws {
    let sandbox = try Sandbox(items: [.story(1), .comment(2, on: 1)])
    #expect(try sandbox.run(["prune", "--removed"] + flag).code == 2)
    #expect(try sandbox.storedIds() == [1, 2])
  }

  @Test func storiesWhosePointsAreUnknownOrTooFewForTheirCommentsAreSpared() throws {
    let stories = [
      Item.story(1).with { $0.score = nil }, Item.story(2).with { $0.descendants = 200 }, .story(3),
      Item.story(4, score: 3).with { $0.descendants = 12 }, Item.story(5).with { $0.deleted = true }.redacted,
    ]
    let comments = [Item.comment(6, on: 1)] + (7...26).map { Item.comment($0, on: 3) }
    let later = (27...28).map { Item.story($0, score: 50, time: mayDay + 9 * day) }
    let sandbox = try Sandbox(items: stories + comments + later)
    let preview = try sandbox.succeed("prune", "--below-points", "10", "--dry-run")
    #expect(preview.errors.contains("Spared 3 stories whose points are unknown"))
    let counts = try sandbox.succeed("prune", "--below-points", "10", "--json").rows.first
    #expect(counts?["unknown_points"]?.integer == 3)
    #expect(try sandbox.storedIds() == [1, 2, 3] + Array(6...28))
  }
}
