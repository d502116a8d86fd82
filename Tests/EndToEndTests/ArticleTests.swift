import Basics
import Foundation
import HackerNews
import JSON
import Support
import Testing

struct ArticleTests {
  let server: StandIn
  let sandbox: Sandbox
  let html: String

  /// Story N links to /N on the test's own server.
  init() throws {
    server = try StandIn([.story(1)])
    let origin = server.origin
    let stories = (1...12).map { id in
      Item.story(id, "Story \(id)", score: id == 4 ? 5 : 200 - id, time: mayDay + (id == 5 ? -3 : 1) * day)
        .with { $0.url = "\(origin)/\(id)" }
    }
    sandbox = try Sandbox(
      items: stories + [.comment(20, on: 5), .story(21, "Text only", score: 100, time: mayDay + day)])
    sandbox.environment["HNARCHIVE_ARTICLES_ALLOW_PRIVATE"] = "true"
    html = try contents(of: fixture("pages/article.html"))
  }

  func status(of id: Int) throws -> String {
    try sandbox.run("article", String(id), "--json").rows.first.map {
      ($0["reason"] ?? $0["status"])?.string ?? ""
    } ?? "none"
  }

  @Test func aLimitCountsThePagesThatAreFetched() throws {
    try server.serve(["/1": html, "/2": html, "/3": html])
    try sandbox.succeed("sync", "--articles", "--limit", "1")
    try sandbox.succeed("sync", "--articles", "--limit", "1")
    #expect(try (1...3).map(status) == ["saved", "saved", "none"])
  }

  @Test func aProxyIsUsedOrTheFetchIsRefused() throws {
    let proxy = try StandIn([.story(1)])
    try proxy.serve([server.origin + "/1": html])
    sandbox.environment["http_proxy"] = proxy.origin
    let refused = try sandbox.run("sync", "--articles", "1", "--articles-allow-private", "false")
    #expect(refused.code == 1)
    #expect(refused.errors.contains("http_proxy is set"))
    #expect(try status(of: 1) == "none")
    try sandbox.succeed("sync", "--articles", "1")
    #expect(try proxy.pageRequests().count == 1)
    #expect(try server.pageRequests().isEmpty)
  }

  @Test func aDeletedStorysArticleIsOutOfSightAndIsErasedWithItsWords() throws {
    try server.serve(["/1": html])
    try sandbox.succeed("sync", "--articles", "1")
    try sandbox.succeed("bookmarks", "add", "1")
    try sandbox.succeed(
      "import", try sandbox.scratch.write("gone.jsonl", #"{"id":1,"type":"story","deleted":true}"#))
    for words in [
      ["article", "1", "--json"], ["bookmarks", "export", "--with-comments"],
      ["search", "walrus", "--in", "articles"],
    ] {
      let outcome = try sandbox.run(words)
      #expect(
        outcome.code != 2 && !outcome.output.contains(server.origin) && !outcome.output.contains("walrus"),
        "\(words)")
    }
    try sandbox.succeed("prune", "--removed")
    #expect(try sandbox.shell("grep -aic walrus archive.db", code: 1).output == "0\n")
    try sandbox.succeed("verify")
  }

  @Test func aSavedArticleCanBeReadSearchedAndExported() throws {
    try server.serve([
      "/1": ["status": 301, "headers": ["Location": "/moved", "Set-Cookie": "a=b"] as JSONObject]
        as JSONObject, "/moved": "<meta http-equiv=Refresh content='0; URL=posts/one'>Redirecting...",
      "/posts/one": html,
    ])
    #expect(try sandbox.run("article", "1").errors.contains("sync --articles 1"))
    try sandbox.succeed("sync", "--articles", "1")
    #expect(try !server.pageRequests().contains { $0.head.lowercased().contains("cookie") })
    let text = try sandbox.succeed("article", "1").output
    #expect(text.contains("## What it took\n\n1. Fold the terms ourselves.\n  - Accents too.\n"))
    #expect(text.contains("[1]\(server.origin)/notes/rowid"))
    #expect(!text.contains("cookies"))
    let hits = try sandbox.succeed("search", "walrus cafe -zebra points>100", "--in", "articles", "--json")
      .rows
    #expect(hits.map { $0["id"]?.integer } == [1])
    #expect(hits.first?["snippet"]?.string?.contains("café") == true)
    #expect(try sandbox.ids("search", "walrus", "--in", "all") == [])
    #expect(try sandbox.ids("search", "walrus -rowid", "--in", "articles") == [])
    try sandbox.succeed("bookmarks", "add", "1")
    for format in ["json", "csv", "markdown", "html"] {
      #expect(
        try sandbox.succeed("bookmarks", "export", "--with-comments", "--format", format).output.contains(
          "Measure the walrus"))
    }
    let terminal = try Tmux(sandbox)
    try terminal.enter("hnarchive browse 1")
    try terminal.expect("Story 1")
    try terminal.press("a")
    try terminal.expect("Measure the walrus")

    try sandbox.shell("sqlite3 archive.db 'DELETE FROM article_by_id_data WHERE id > 10'")
    #expect(try sandbox.run("verify").code == 1)
    #expect(try sandbox.run("verify", "--repair").code == 0)
    #expect(try sandbox.ids("search", "walrus", "--in", "articles") == [1])
    try sandbox.succeed("bookmarks", "remove", "1")
    try sandbox.succeed("prune", "--below-points", "500")
    try sandbox.succeed("verify")
  }

  @Test func beforeATripItTakesBookmarksAndUnreadStoriesTwoAtATime() throws {
    try server.serve(Dictionary(uniqueKeysWithValues: (1...11).map { ("/\($0)", html) }))
    try server.set(["latency": RawJSON("0.3")])
    try sandbox.succeed("bookmarks", "add", "20")
    try sandbox.succeed("mark", "read", "3")
    let outcome = try sandbox.succeed("sync", "--articles", "--max-time", "1m")
    #expect(outcome.output == "Articles: 9 saved, 1 failed. 10 of 11 stories are ready to read offline.\n")
    #expect(outcome.errors.contains("12: HTTP 404"))
    let requests = try server.pageRequests()
    #expect(Set(requests.prefix(2).map(\.target)) == ["/5", "/1"])
    #expect(requests.allSatisfy { (1...2).contains($0.unanswered) })
    #expect(try status(of: 3) == "none")
    #expect(try status(of: 4) == "none")
    #expect(try sandbox.status("last_sync") == nil)

    try server.serve(["/12": ["fault": "hang"] as JSONObject])
    #expect(
      try sandbox.succeed("sync", "--articles", "--max-time", "1s").output.contains("stopped early. 10 of 11")
    )
    #expect(try server.pageRequests().map(\.target) == ["/12"])
  }

  @Test func whatGoesWrongIsRecordedAndNeverReplacesAGoodCopy() throws {
    try sandbox.shell("head -c 6000000 /dev/zero | gzip > bomb.gz")
    let bomb = Data(try bytes(of: sandbox.scratch.path("bomb.gz"))).base64EncodedString()
    let troubles: [(page: JSONObject, reason: String)] = [
      (["body": "%PDF-1.7"], "a PDF"), (["body": try contents(of: fixture("pages/paywall.html"))], "paywall"),
      (["status": 429], "HTTP 429"),
      (["status": 302, "headers": ["Location": "/loop"] as JSONObject], "too many redirects"),
      (["fault": "endless"], "too large"),
      (["body": html, "fault": "cut"], "remaining"),
      (["base64": bomb, "headers": ["Content-Encoding": "gzip"] as JSONObject], "too large"),
      (
        [
          "status": 302,
          "headers": ["Location": "file://" + sandbox.scratch.path("items.jsonl")] as JSONObject,
        ], "other than http"
      ),
      (["fault": "hang"], "timed out"),
      (["body": String(repeating: "<div>", count: 100_000)], "nested too deeply"),
      (["fault": "endless", "headers": ["Content-Type": "application/pdf"] as JSONObject], "a PDF"),
    ]
    var pages = Dictionary(
      uniqueKeysWithValues: zip(1..., troubles).map { ("/\($0)", $1.page as any JSONWritable) })
    pages["/loop"] = troubles[3].page
    let fetchAll = ["sync", "--timeout", "3", "--articles"] + (1...troubles.count).map(String.init)
    try server.serve(pages)
    #expect(try sandbox.run(fetchAll).code == 0)
    #expect(try server.pageRequests().count { $0.target == "/loop" } == 5)
    for (id, trouble) in zip(1..., troubles) { #expect(try status(of: id).contains(trouble.reason), "\(id)") }

    try server.serve(pages.mapValues { _ in html })
    _ = try sandbox.run(fetchAll)
    try server.serve(pages)
    #expect(try sandbox.run(fetchAll).output.contains("11 of 11"))
    try server.serve(["/1": "<p>This domain is for sale."])
    #expect(try sandbox.succeed("sync", "--articles", "1").errors.contains("the earlier copy is kept"))
  }

  @Test func aPrivateAddressIsNotConnectedTo() throws {
    sandbox.environment["HNARCHIVE_ARTICLES_ALLOW_PRIVATE"] = nil
    let byName = Item.story(30).with {
      $0.url = server.origin.replacing("127.0.0.1", with: "localhost") + "/1"
    }
    try sandbox.succeed("import", try sandbox.scratch.write("more.jsonl", [byName].jsonLines))
    try server.serve(["/1": html])
    try sandbox.succeed("sync", "--articles", "1", "30")
    #expect(try [1, 30].map(status).allSatisfy { $0.contains("private address") })
    #expect(try server.pageRequests().isEmpty)
  }
}
