import Basics
import Foundation
import HackerNews
import JSON
import Support
import Testing

struct DisturbanceTests {
  /// However the syncs before it went, one clean sync leaves the archive equal to an undisturbed one.
  @Test(arguments: 1...2)
  func noItemIsLost(seed: Int) throws {
    var random = Seeded(seed)
    let items = [Item].site(count: 1500, spacing: 300, seed: seed)
    let (calmServer, roughServer) = (try StandIn(items), try StandIn(items))
    let (calm, rough) = (try Sandbox(server: calmServer), try Sandbox(server: roughServer))
    rough.environment["HNARCHIVE_TIMEOUT"] = "0.5"
    let start = mayDay + 4 * day
    var now = start
    func advance(by seconds: Int) throws {
      now += seconds
      try calmServer.travel(to: now, calm)
      try roughServer.travel(to: now, rough)
      try calm.succeed("sync")
    }

    let mixed = #"{"error":0.1,"null":0.1,"drop":0.05,"cut":0.05,"portal":0.05,"hang":0.01}"#
    let weather = [#"{"error":0.6}"#, #"{"portal":1}"#, #"{"null":0.5}"#, mixed, mixed].shuffled(
      using: &random)
    var codes: [Int32] = []
    for (round, faults) in weather.enumerated() {
      try roughServer.set(["stalled": round >= 2, "faults": RawJSON(faults)])
      try advance(by: round == 0 ? 0 : random.number(1...4) * hour)
      for _ in 1...2 {
        let doomed = try rough.start(["sync"])
        usleep(UInt32(random.number(0...400_000)))
        doomed.send(SIGKILL)
        _ = try doomed.wait()
      }
      codes.append(try rough.run("sync").code)
      // Authors edit and delete what they have just written.
      let young = items.filter { $0.isComment && $0.isLive && (now - hour...now).contains($0.time ?? 0) }
      let edits =
        young.prefix(4).map { $0.with { $0.text = "Edited" } }
        + young.dropFirst(4).prefix(1).map { $0.with { $0.deleted = true }.redacted }
      for server in [calmServer, roughServer] where round < weather.count - 1 { try server.put(edits) }
    }
    #expect(codes.contains(75))
    #expect(codes.allSatisfy { $0 == 0 || $0 == 75 })

    try roughServer.set(["stalled": false, "faults": JSONObject()])
    // The short time-out was for the requests that hang. A calm sync must not have to beat it.
    rough.environment["HNARCHIVE_TIMEOUT"] = nil
    try advance(by: hour)
    try rough.succeed("sync")
    try rough.succeed("verify")
    func followed(by sandbox: Sandbox) throws -> [Item] {
      try sandbox.exported().filter { $0.time ?? 0 >= start - 3 * day }
    }
    let expected = try followed(by: calm)
    let actual = try followed(by: rough)
    let differing = expected.filter { !actual.contains($0) } + actual.filter { !expected.contains($0) }
    #expect(differing.map(\.firebaseJSON.jsonText) == [])
    #expect(try rough.status("pending") == 0)
    #expect(expected.map(\.id) == items.filter { (start - 3 * day...now).contains($0.time ?? 0) }.map(\.id))
  }

  /// The three days start at id 101.
  @Test(arguments: [101...101, 99...112, 1...400])
  func nullsWhereTheFirstSyncStartsLoseNothing(silent: ClosedRange<Int>) throws {
    let server = try StandIn(.site(count: 402, spacing: 864))
    let sandbox = try Sandbox(server: server)
    try server.travel(to: mayDay + 4 * day, sandbox)
    try server.set(["null_ids": Array(silent) + (silent.count > 100 ? [401] : []), "down": ["algolia"]])
    _ = try sandbox.run("sync", "--no-history")
    try server.set(["null_ids": [Int]()])
    try server.travel(to: sandbox.now + hour, sandbox)
    try sandbox.succeed("sync", "--no-history")
    #expect(try Set(101...402).subtracting(sandbox.exported().map(\.id)) == [])
  }

  @Test func withNoNetworkASyncGivesUpAndRemembersWhenItBegan() throws {
    let sandbox = try Sandbox()
    sandbox.now = mayDay + 3 * day
    let offline = try sandbox.run("sync", "--quiet")
    #expect(offline.code == 75)
    #expect(offline.errors.contains("Firebase"))
    #expect(offline.output.isEmpty)

    let server = try StandIn(.site(count: 100, spacing: 3 * hour))
    sandbox.environment.merge(server.variables) { $1 }
    try sandbox.succeed("sync")
    #expect(try sandbox.status("items") == 100)
  }

  @Test func aServerThatNeverAnswersIsGivenUp() throws {
    let server = try StandIn([.story(1)])
    try server.set(["faults": RawJSON(#"{"hang":1}"#)])
    let outcome = try Sandbox(server: server).run("sync", "--timeout", "600")
    #expect(outcome.code == 75)
    #expect(outcome.errors.contains("is the network down"))
  }

  @Test func aBadReplyCostsOnlyItsOwnItem() throws {
    let server = try StandIn([.story(1, kids: [2, 3, 4, 5])] + (2...5).map { .comment($0, on: 1) })
    let sandbox = try Sandbox(server: server)
    try server.set([
      "pages": RawJSON(
        #"{"/v0/item/2.json":{"body":"[1,"},"/v0/item/3.json":{"fault":"endless"},"/v0/item/4.json":{"body":"{\"id\":9}"}}"#
      )
    ])
    #expect(try sandbox.run("sync", "1").code == 75)
    #expect(try sandbox.ids("show", "1") == [1, 5])
    #expect(try sandbox.status("pending") == 3)
    try server.set(["pages": JSONObject()])
    try sandbox.succeed("sync")
    #expect(try sandbox.ids("show", "1") == [1, 2, 3, 4, 5])
  }
}
