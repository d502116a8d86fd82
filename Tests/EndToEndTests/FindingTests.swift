import Basics
import HackerNews
import Support
import Testing

struct FindingTests {
  @Test func looseHitsAreSetApartForPeopleAndMarkedForScripts() throws {
    let sandbox = try Sandbox(items: [.story(1, "Parking tickets"), .story(2, "They ticketed parked cars")])
    let lines = try sandbox.succeed("search", "parking", "tickets").output.lines
    #expect(lines[1].contains("Parking tickets"))
    #expect(lines[3].hasPrefix("Loose matches"))
    #expect(lines[4].contains("parked cars"))
    #expect(try !sandbox.succeed("search", "parking", "tickets", "--exact").output.contains("parked"))
    #expect(try sandbox.succeed("search", "parking", "--json").rows.map { $0["match"]?.string } == [nil])
    let rows = try sandbox.succeed("search", "parking", "--json", "--loose").rows
    #expect(rows.map { $0["match"]?.string } == ["exact", "loose"])
    #expect(try sandbox.ids("search", "--loose", "--prefix", "--offset", "1", "parking tick") == [2])
    #expect(
      try sandbox.script("echo 'car ticke' | hnarchive search --stdin --loose | jq -c '[.hits[].id]'")
        == "[2,1]\n")
  }

  @Test(arguments: [
    ["--loose", "--count"], ["--loose", "--sort", "recent"], ["--loose", "--exact"], ["OR (b"], ["title:"],
  ])
  func wrongUsageExitsWith2(words: [String]) throws {
    #expect(try Sandbox(items: [.story(1)]).run(["search", "a"] + words).code == 2)
  }

  @Test func hintsGoToStandardError() throws {
    let sandbox = try Sandbox(items: [.story(1, "Walrus"), .comment(2, on: 1, "Tusks")])
    #expect(try sandbox.succeed("search", "tusks").errors.contains("1 comment does; --in comments"))
    #expect(try sandbox.succeed("search", "from:pg", "--json").errors.contains("did you mean 'by:pg'?"))
    let counted = try sandbox.succeed("search", "walrus", "date:2024-04..2024-05", "--count")
    #expect(counted.output == "1\n")
    #expect(counted.errors.contains("covers too little"))
  }

  @Test func theReaderFetchesAThreadOnRequest() throws {
    let story = Item.story(1, "Walrus", kids: [2]).with { $0.descendants = 1 }
    let server = try StandIn([story, .comment(2, on: 1, "Tusks")])
    let sandbox = try Sandbox(server: server)
    try sandbox.succeed("import", try sandbox.scratch.write("story.jsonl", [story].jsonLines))
    let terminal = try Tmux(sandbox)
    try terminal.enter("hnarchive browse --fetch")
    try terminal.expect("[Days]")
    try terminal.press("/", "walrus", "Enter")
    try terminal.expect("F fetches the thread")
    try terminal.press("F")
    try terminal.expect("Tusks", without: "F fetches")
  }

  @Test func aLongWaitShowsProgressOnATerminal() throws {
    let sandbox = try Sandbox(items: [.story(1)])
    let terminal = try Tmux(sandbox)
    try terminal.enter("flock archive.db.lock hnarchive prune --before 2020 --yes")
    try terminal.expect("Pruning: ")
    try terminal.press("C-c")
  }
}
