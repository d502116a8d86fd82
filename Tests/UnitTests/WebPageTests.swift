import Basics
import HackerNews
import PageParser
import Support
import Testing
import Upstream

struct WebPageTests {
  func article(_ bytes: [UInt8], type: String? = "text/html") -> Article {
    Article(id: 1, page: bytes, contentType: type, url: "https://ivy.example/posts/one", fetched: 1)
  }

  @Test func theMainTextKeepsItsShapeAndLosesItsSurroundings() throws {
    let saved = article(try bytes(of: fixture("pages/article.html")))
    #expect(saved.status == .saved)
    #expect(saved.title == "One file")
    #expect(
      saved.blocks.map(\.plainText) == [
        "One file",
        "Our search ran on nine machines, and now it runs on a café table. The sort key went into the rowid, and everything else followed from that one decision.",
        "What it took", "1. Fold the terms ourselves.", "- Accents too.", "2. Measure the walrus.",
        "-- newest first\n  SELECT rowid < 0;",
        "> Fast is a feature.", "Before | After", "90 ms | 2 ms", "Nothing runs here.",
      ])
    #expect(Markup.links(in: saved.blocks) == ["https://ivy.example/notes/rowid?a=1&b=2"])
    #expect(saved.blocks[2] == .heading([Run("What it took")], level: 2))
    #expect(saved.blocks[4] == .listItem([Run("Accents too.")], marker: "-", depth: 1))
  }

  @Test(arguments: [
    ("text/html; charset=ISO-8859-1", "<meta charset=utf-8>", [0xE9, 0x92] as [UInt8], "é’"),
    ("text/html", "<META CHARSET='koi8-r'>", [0xC4, 0xC1], "да"),
    (
      "text/html", "<meta http-equiv=content-type content=\"text/html; charset=Shift_JIS\">", [0x93, 0x8C],
      "東"
    ),
    ("text/html; charset=nonsense", "", [0xC3, 0xA9], "é"), ("text/html", "", [0xE9], "é"),
    ("text/html", "<meta charset=utf-16>", [0xC3, 0xA9], "é"),
  ])
  func theDeclaredCharsetIsHonoured(type: String, head: String, body: [UInt8], expected: String) {
    #expect(article(Array((head + "<p>").utf8) + body, type: type).plainText == expected)
  }

  @Test func aPostIsNotOutweighedByItsComments() {
    let post = String(
      repeating: "<p>" + String(repeating: "The walrus is x<sup>2</sup> large. ", count: 8), count: 3)
    let comments = String(
      repeating: "<div class=comment><p>What a fine post this is, thank you.</div>", count: 60)
    let text = article(
      Array(
        "<div class='layout has-sidebar'><div class='post share-enabled'>\(post)</div></div><div class=comments>\(comments)</div>"
          .utf8)
    ).plainText
    #expect(text.hasPrefix("The walrus is x^2 large."))
    #expect(!text.contains("fine post"))
  }

  @Test(arguments: [
    ("code-toolbar", 8), ("noscript", 8), ("teaser-column", 5), ("gallery", 6), ("related", 6),
  ])
  func theTextIsKeptWholeAndWithoutTeasers(name: String, paragraphs: Int) throws {
    let blocks = article(try bytes(of: fixture("cases/article-\(name).html"))).blocks.map(\.plainText)
    #expect(blocks.count { $0.hasPrefix("Paragraph") } == paragraphs)
    #expect(
      blocks.filter { !$0.hasPrefix("Paragraph") && $0 != "Tide mill" } == [
        name == "code-toolbar" ? "KEEP --flag" : "KEEP"
      ])
  }

  @Test func aPageOfLinksKeepsThem() {
    let links = (1...30).map { "<li><a href='https://other.example/\($0)'>Tide mill number \($0)</a>" }
    let page = "<article><h1>Mills</h1><p>A list of the best.<ul>\(links.joined())</ul></article>"
    #expect(Markup.links(in: article(Array(page.utf8)).blocks).count == 30)
  }

  @Test func textThatOnlyAScriptWouldShowIsKept() {
    let post = String(repeating: "<p>" + String(repeating: "The walrus is large. ", count: 12), count: 6)
    let page = "<p>Loading</p><div hidden>\(post)</div><div hidden>Sign in</div>"
    let blocks = article(Array(page.utf8)).blocks.map(\.plainText)
    #expect(blocks.count { $0.hasPrefix("The walrus") } == 6)
    #expect(!blocks.contains("Sign in"))
  }

  @Test func aRoundUpOfOtherSitesKeepsItsEntries() {
    let opening = "<p>" + String(repeating: "These are the week's best pieces on tide mills. ", count: 10)
    let entries = (1...5).map {
      "<div><h3><a href='https://other.example/\($0)'>Piece</a></h3><p>Why to read it</div>"
    }
    #expect(article(Array((opening + entries.joined()).utf8)).blocks.count == 11)
  }

  @Test func whatIsNoTextIsRecordedAsWhatItIs() throws {
    #expect(article(try bytes(of: fixture("pages/paywall.html"))).status == .paywall)
    #expect(article(Array("%PDF-1.7".utf8), type: "application/octet-stream").status == .pdf)
    #expect(article([1, 2], type: "image/png").reason == "it is image/png, not a page")
    #expect(
      article(Array("<div id=app></div><noscript>Please enable JavaScript</noscript>".utf8)).reason
        == "the page needs JavaScript")
    #expect(article([]).status == .failed)
    #expect(article(Array("a\r\n b".utf8), type: "text/plain").blocks == [.code("a\n b")])
  }

  @Test(arguments: ["<div>", "<b>", "<x-y>", "<table><tr><td>"]) func deepNestingIsRefused(tag: String) {
    let page = article(Array((String(repeating: tag, count: tag == "<x-y>" ? 2000 : 200_000) + "text").utf8))
    #expect(page.status == .failed)
    #expect(page.reason == "the page is nested too deeply")
  }

  @Test(arguments: [
    ("d", "https://a.example:8/b/d"), ("../../../d/./e/..", "https://a.example:8/d/"),
    ("?p=2", "https://a.example:8/b/c?p=2"), ("/x?y=a:b", "https://a.example:8/x?y=a:b"),
    ("//b.example", "https://b.example"), ("HTTP://c.example/", "HTTP://c.example/"),
    ("a b%20c", "https://a.example:8/b/a%20b%20c"), ("é", "https://a.example:8/b/%C3%A9"),
    ("mailto:a@b.example", nil), (" javascript:x", nil),
  ])
  func linksAreResolved(link: String, expected: String?) {
    #expect(WebAddress("https://a.example:8/b/c?p=1")?.resolving(link)?.text == expected)
  }

  /// Debian's gumbo fails an assertion on this page. One that does not simply parses it.
  @Test(arguments: 1...4) func aPageThatTripsTheParserTakesNothingElseWithIt(_: Int) {
    let odd = article(Array("<table><math><td><mi><select></table>".utf8))
    #expect(odd.status == .failed)
    #expect(article(Array("<p>Walrus".utf8)).plainText == "Walrus")
  }

  @Test func aListGivesItsIdsInOrderOrAnError() throws {
    let html = try contents(of: fixture("pages/list.html"))
    let page = try ListPage(html: html)
    #expect(page.ids == [16, 9])
    #expect(page.more == "?p=2&n=3")
    #expect(try ListPage(html: "<table><tr><td>user_ash hasn't added any favorite comments yet.").ids == [])
    #expect(
      #expect(throws: Failure.self) {
        try ListPage(html: "Sorry, we're not able to serve your requests this quickly.")
      }?.kind == .tryLater)
    for changed in [
      html.replacing("athing", with: "row"), html.replacing("id=\"16\"", with: "id=\"t16\""), "",
      "No such user.",
    ] {
      #expect(#expect(throws: Failure.self) { try ListPage(html: changed) }?.kind == .failed)
    }
  }

  @Test(
    arguments: [
      ([93, 184, 216, 34], true), ([172, 32, 0, 1], true), ([100, 128, 0, 1], true), ([127, 9, 9, 9], false),
      ([10, 0, 0, 1], false), ([172, 31, 255, 255], false),
      ([192, 168, 1, 1], false), ([169, 254, 0, 7], false), ([0, 0, 0, 0], false), ([100, 64, 0, 1], false),
      ([255, 255, 255, 255], false),
    ] as [([UInt8], Bool)])
  func onlyPublicAddressesPassHoweverTheyAreWrapped(address: [UInt8], isPublic: Bool) {
    let zeros = [UInt8](repeating: 0, count: 8)
    let wrappings: [[UInt8]] = [
      address, zeros + [0, 0, 255, 255] + address, [0, 0x64, 0xFF, 0x9B] + zeros + address,
      [0x20, 2] + address + zeros + [0, 1],
    ]
    #expect(wrappings.allSatisfy { PublicAddress.includes($0) == isPublic })
  }

  @Test(
    arguments: [
      ([0x26, 0x06], true), ([0, 0], false), ([0xFE, 0x80], false), ([0xFD, 0], false), ([0xFF, 2], false),
    ] as [([UInt8], Bool)])
  func onlyGlobalIPv6AddressesPass(start: [UInt8], isPublic: Bool) {
    #expect(PublicAddress.includes(start + [UInt8](repeating: 0, count: 13) + [1]) == isPublic)
  }
}
