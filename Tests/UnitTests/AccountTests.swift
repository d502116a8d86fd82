import Account
import Foundation
import HackerNews
import Support
import Testing

private let recordedPages = ProcessInfo.processInfo.environment["HNARCHIVE_RECORDED_PAGES"]

struct AccountTests {
  @Test(
    arguments: [
      (
        "https://a.example/*b*c",
        [.paragraph([Run("https://a.example/*b*c", link: "https://a.example/*b*c")], quoteDepth: 0)]
      ),
      (
        "one\ntwo\n\nthree",
        [.paragraph([Run("one two")], quoteDepth: 0), .paragraph([Run("three")], quoteDepth: 0)]
      ),
      ("a *b* c", [.paragraph([Run("a "), Run("b", isItalic: true), Run(" c")], quoteDepth: 0)]),
      ("2 * 3, \\*x\\* and <i>*y", [.paragraph([Run("2 * 3, *x* and <i>*y")], quoteDepth: 0)]),
      (
        "> said\n\n  if *a* {\n\n  }", [.paragraph([Run("said")], quoteDepth: 1), .code("  if *a* {\n\n  }")]
      ),
      (
        "<https://a.example/b>",
        [.paragraph([Run("https://a.example/b", link: "https://a.example/b")], quoteDepth: 0)]
      ),
    ] as [(String, [Block])])
  func aPreviewFollowsTheSitesRules(text: String, blocks: [Block]) {
    var post = Post(replyingTo: 1)
    post.text = text
    #expect(post.blocks == blocks)
  }

  @Test func aCookieNeverPrintsItsToken() throws {
    let cookie = try #require(Cookie(pasted: "user=ann%26s3cret; Secure"))
    var dumped = ""
    dump(cookie, to: &dumped)
    #expect(
      ["\(cookie)", String(reflecting: cookie), dumped].allSatisfy {
        $0.contains("ann") && !$0.contains("s3cret")
      })
  }

  @Test(arguments: ["", "ann", "ann&", "&s3cret", "ann&a%0D%0Ab", "ann&a%3Bb", "<b>&s3cret"])
  func whatIsNoCookieIsRefused(text: String) { #expect(Cookie(pasted: text) == nil) }
}

/// The pages are invented, unless `HNARCHIVE_RECORDED_PAGES` names a folder of real ones with the same names.
struct SitePageTests {
  func page(_ name: String, inTable: Bool = false) throws -> SitePage {
    let html =
      try recordedPages.map { try contents(of: "\($0)/\(name).html") } ?? #require(InventedPages.all[name])
    return try SitePage(html: inTable ? "<table>\(html)</table>" : html)
  }

  @Test(arguments: ["submit-signed-out", "vote-signed-out"]) func theLoginFormIsNotTheSignUpForm(name: String)
    throws
  {
    let page = try page(name)
    #expect(page.isSignedOut)
    #expect(page.forms.map { $0["creating"] } == [nil, "t"])
    #expect(try #require(page.loginForm)["creating"] == nil)
  }

  @Test(arguments: ["story", "story-comment", "story-with-dead", "reply"]) func anItemsPageHasItsForm(
    name: String
  ) throws {
    let page = try page(name)
    let item = try #require(page.items.first)
    let form = try #require(page.commentForm(on: item.id))
    #expect(form.action == "comment")
    #expect(form.hidden.map(\.name) == ["parent", "goto", "hmac"])
    #expect(form["goto"]?.hasPrefix("item?id=") == true)
    #expect(page.voteLink(of: item.id)?.href.hasPrefix("vote?id=\(item.id)&how=up&auth=") == true)
    #expect(page.favoriteLink(of: item.id)?.isUsed == (name == "reply" ? nil : false))
    #expect((page.member == nil) == (name == "reply"))
    #expect(!page.isSignedOut)
    #expect(item.author != nil)
    #expect(item.time != nil)
    #expect(item.title != nil || (item.parent != nil && !item.paragraphs.isEmpty))
  }

  @Test func theSubmitFormAndItsRefusal() throws {
    #expect(try page("submit").submitForm?.action == "/r")
    #expect(try page("submit").submitForm?["fnop"] == "submit-page")
    #expect(try page("submit").complaint == nil)
    #expect(try page("submit-refused").complaint == "That's not a valid title.")
  }

  @Test func votesFavouritesAndOwnComments() throws {
    let voted = try page("voted-fragment", inTable: true)
    #expect(voted.voteLink(of: voted.items[0].id)?.isUsed == true)
    let own = try page("own-comment-fragment", inTable: true)
    #expect(own.voteLink(of: own.items[0].id) == nil)
    #expect(own.items[0].parent != nil)
    let favourites = try page("favorites-auth")
    #expect(Set(favourites.items.map { favourites.favoriteLink(of: $0.id)?.isUsed }) == [true])
    #expect(try page("poll").isSignedOut)
    let threads = try page("threads").items
    #expect(threads.count > 5)
    #expect(threads.allSatisfy { $0.parent != nil && $0.author != nil && !$0.paragraphs.isEmpty })
  }
}
