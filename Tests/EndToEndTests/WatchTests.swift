import HackerNews
import Support
import Testing

struct WatchTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox(items: [
      .story(10, "Walrus of old", score: 80), .story(11, "Walrus rising", score: 3),
      .story(12, "Seal", score: 70),
    ])
    try sandbox.succeed("watch", "add", "tusks", "walrus", "points:50..")
  }

  func store(_ items: Item..., in sandbox: Sandbox) throws {
    let server = try StandIn(items)
    defer { withExtendedLifetime(server) {} }
    sandbox.environment.merge(server.variables) { $1 }
    #expect(try sandbox.run(["sync"] + items.map { String($0.id) }).code == 0)
  }

  @Test func aMatchIsReportedOnceWheneverItComesToMatch() throws {
    #expect(try sandbox.ids("watch", "check") == [])
    try store(
      .story(2, "Walrus synced late", score: 60), .story(11, "Walrus rising", score: 55),
      .story(12, "Seal, or walrus", score: 70), .story(10, "Walrus of old, edited", score: 90), in: sandbox)
    #expect(try sandbox.ids("watch", "check", "--peek") == [12, 11, 2])
    #expect(try sandbox.ids("watch", "check", "tusks", "--limit", "1") == [12])
    let rows = try sandbox.succeed("watch", "check", "--json").rows
    #expect(rows.map { $0["watch"]?.string } == ["tusks", "tusks"])
    #expect(try sandbox.ids("watch", "check") == [])
    #expect(try sandbox.ids("search", "is:read") == [])
  }

  @Test(arguments: ["date:today..", "date:today", "(date:1d OR seal)", "date:(today OR 2020)"])
  func aRelativeDateCountsFromWhenTheWatchWasAdded(filter: String) throws {
    try sandbox.succeed("watch", "add", "w", "walrus", filter)
    let afternoon = Item.story(13, "Walrus", time: sandbox.now + 15 * hour)
    let morning = Item.story(14, "Walrus", time: sandbox.now + 30 * hour)
    try sandbox.succeed("import", try sandbox.scratch.write("more.jsonl", [afternoon, morning].jsonLines))
    sandbox.now += 31 * hour
    #expect(try sandbox.succeed("watch", "add", "w", "walrus", filter).output.hasPrefix("Already"))
    #expect(try sandbox.succeed("watch").output.contains("date:2024-05-03.."))
    #expect(try sandbox.ids("watch", "check", "w") == [14, 13])
  }

  @Test func aCatchupRecordsMatchesThatAreAllMuted() throws {
    try store(.story(13, "Walrus hunt", score: 60), in: sandbox)
    try sandbox.script("hnarchive mute add hunt; hnarchive catchup --mark-read; hnarchive mute remove hunt")
    #expect(try sandbox.ids("watch", "check") == [])
  }

  @Test(arguments: [[], ["--json"], ["--format", "html"], ["--format", "markdown"], ["--format", "csv"]])
  func nothingIsPrintedWhenThereIsNothing(flags: [String]) throws {
    let outcome = try sandbox.run(["watch", "check"] + flags)
    #expect(outcome.code == 0)
    #expect(outcome.output + outcome.errors == "")
  }

  @Test func whatCouldNotBeWrittenIsNotRecorded() throws {
    try store(.story(13, "Walrus", score: 60), in: sandbox)
    try sandbox.shell("hnarchive watch check 1< /dev/null", code: 1)
    try sandbox.succeed("watch", "add", "tusks", "walrus", "points:50..")
    #expect(try sandbox.ids("watch", "check") == [13])
  }

  @Test func catchupListsThemUntilTheyAreMarked() throws {
    try store(.story(13, "Walrus", score: 60), in: sandbox)
    let rows = try sandbox.succeed("catchup", "--json").rows
    #expect(rows.map { [$0["section"]?.string, $0["watch"]?.string] } == [["watches", "tusks"]])
    #expect(try sandbox.succeed("catchup", "--format", "html", "--mark-read").output.contains("Watch tusks"))
    #expect(try sandbox.ids("watch", "check") == [])
  }

  @Test func aWatchTravelsWithWhatItHasReported() throws {
    let laptop = try Sandbox(items: [.story(10, "Walrus of old", score: 80), .story(13, "Walrus", score: 60)])
    func copy(from source: Sandbox, to target: Sandbox) throws {
      let export = try source.succeed("state", "export").output
      try target.succeed("state", "import", try target.scratch.write("state.jsonl", export))
    }
    try copy(from: sandbox, to: laptop)
    #expect(try laptop.ids("watch", "check") == [13])
    try store(.story(13, "Walrus", score: 60), in: sandbox)
    try copy(from: laptop, to: sandbox)
    #expect(try sandbox.ids("watch", "check") == [])

    laptop.now += 60
    try laptop.succeed("watch", "remove", "tusks")
    try copy(from: sandbox, to: laptop)
    try copy(from: laptop, to: sandbox)
    for machine in [sandbox, laptop] { #expect(try machine.succeed("watch", "list", "--json").output == "") }
  }
}
