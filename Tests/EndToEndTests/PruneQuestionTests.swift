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

  @Test(arguments: [("n", false), ("", false), ("y", true)])
  func onATerminalItSaysWhatWouldGoAndAsks(answer: String, removes: Bool) throws {
    let sandbox = try Sandbox(items: [.story(1), .comment(2, on: 1)])
    let outcome = try sandbox.shell(
      """
      { until grep -qs 'y/n' screen; do sleep 0.05; done; echo "$1"; } |
        script -qefc 'hnarchive prune --before 2025' screen
      """, answer)
    #expect(outcome.output.contains("Remove 1 story and 1 comment from before 2025-01-01 (UTC)?"))
    #expect(outcome.code == (removes ? 0 : 1))
    #expect(try sandbox.storedIds() == (removes ? [] : [1, 2]))
  }

  @Test func withYesItDoesNotAsk() throws {
    let sandbox = try Sandbox(items: [.story(1)])
    #expect(
      try !sandbox.script("script -qec 'hnarchive prune --before 2025 --yes' /dev/null").contains("y/n"))
    #expect(try sandbox.storedIds() == [])
  }
}
