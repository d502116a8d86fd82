import Basics
import JSON
import Support
import Testing

struct SiteListTests {
  let server: StandIn
  let sandbox: Sandbox

  init() throws {
    server = try StandIn(fixture: "site.jsonl")
    sandbox = try Sandbox(server: server)
    sandbox.environment["HNARCHIVE_SITE_DELAY"] = "0"
  }

  func page(_ ids: [Int], more: String? = nil) -> String {
    "<html><table>" + ids.map { "<tr class='athing' id='\($0)'><td>Row" }.joined() + "</table>"
      + (more.map { "<a class=morelink href='\($0)'>More</a>" } ?? "") + "</html>"
  }

  @Test func moreLinksAreFollowedPolitelyAndOnlyWhenAskedFor() throws {
    try server.serve([
      "/active": try contents(of: fixture("pages/list.html")), "/active?p=2&n=3": page([9, 5]),
    ])
    try sandbox.succeed("sync", "--active", "--site-delay", "0.6")
    let requests = try server.pageRequests()
    #expect(try sandbox.ids("feed", "active") == [16, 9, 5])
    #expect(requests.count == 2)
    #expect(requests[1].ms - requests[0].ms > 300)
    #expect(try sandbox.succeed("feed", "active").output.contains("one SQLite file"))
    try sandbox.succeed("sync")
    #expect(try server.pageRequests().isEmpty)
  }

  @Test func aFrontPageKeepsTheSitesOrder() throws {
    try sandbox.succeed("sync", "9")
    #expect(try sandbox.succeed("day", "2024-05-01", "--front").errors.contains("sync --front 2024-05-01"))
    try server.serve([
      "/front?day=2024-05-01": page([20, 6], more: "front?day=2024-05-01&amp;p=2"),
      "/front?day=2024-05-01&p=2": page([9]),
    ])
    try sandbox.succeed("sync", "--front", "2024-05-01")
    let rows = try sandbox.succeed("day", "2024-05-01", "--front", "--min-points", "300", "--json").rows
    #expect(rows.map { [$0["rank"]?.integer, $0["id"]?.integer] } == [[2, 6], [3, 9]])
  }

  @Test func favouritesBecomeBookmarks() throws {
    try server.serve([
      "/favorites?id=user_ash": page([4, 12]), "/favorites?id=user_ash&comments=t": page([11]),
      "/favorites?id=nobody": "No such user.",
      "/favorites?id=shy": "shy hasn't added any favorite submissions yet.",
      "/favorites?id=shy&comments=t": "shy hasn't added any favorite comments yet.",
    ])
    try sandbox.succeed("sync", "--favorites", "shy")
    #expect(
      try sandbox.succeed("sync", "--favorites", "user_ash").output.hasPrefix(
        "3 favourites, 3 newly bookmarked"))
    #expect(try sandbox.ids("bookmarks") == [4, 12, 11])
    #expect(try sandbox.ids("bookmarks", "postal") == [12])
    try sandbox.succeed("bookmarks", "remove", "12")
    #expect(try sandbox.succeed("sync", "--favorites", "user_ash").output.hasPrefix("3 favourites, 0 newly"))
    let unknown = try sandbox.run("sync", "--favorites", "nobody")
    #expect(unknown.code == 1)
    #expect(unknown.errors.contains("No such user"))
  }

  @Test(arguments: [
    (#"{"body":"Sorry, we're not able to serve your requests this quickly."}"#, 75, "Sorry"),
    (#"{"status":429}"#, 75, "too many requests"),
    (#"{"status":503}"#, 75, "too many requests"),
    (#"{"body":"<table><tr class=athing id=4><tr class=athing id=5>","fault":"cut"}"#, 75, "the website"),
    (#"{"fault":"endless"}"#, 75, "too large"),
    (#"{"status":302,"headers":{"Location":"/active?p=2"}}"#, 75, "redirects"),
    (#"{"body":"<div class=story data-id=4></div>"}"#, 1, "markup may have changed"),
    (#"{"body":"<table><tr class=athing id=4></table><a class=morelink href=active>"}"#, 1, "never end"),
    (
      #"{"body":"<table><tr class=athing id=4></table><a class=morelink href=//127.0.0.1:1/>"}"#, 1,
      "leads away"
    ),
  ])
  func troubleIsAnErrorAndLeavesTheLastList(second: String, code: Int32, message: String) throws {
    try server.serve(["/active": page([16])])
    try sandbox.succeed("sync", "--active")
    try server.set([
      "pages": ["/active": ["body": page([9], more: "?p=2")] as JSONObject, "/active?p=2": RawJSON(second)]
        as JSONObject
    ])
    let outcome = try sandbox.run("sync", "--active")
    #expect(outcome.code == code, "\(outcome.errors)")
    #expect(outcome.errors.contains(message), "\(outcome.errors)")
    #expect(try sandbox.ids("feed", "active") == [16], "\(outcome.errors)")
  }
}
