import Basics
import HTTP
import HackerNews
import SearchText
import Services

/// A member's page, and those about one story.
extension Visit {
  private static let itemsPerMemberPage = 50

  func memberPage() throws -> View {
    var request = try MemberRequest(name: try parameters.required("id"), parameters)
    request.limit = try parameters.limit(default: Self.itemsPerMemberPage, atMost: Self.longestList)
    request.shown = shownHits
    let (profile, items) = try services.member(request)
    let page = try items.page.whole()
    let facts = [
      profile?.karma.map { "\($0.grouped) karma" },
      profile?.created.map { "joined \(calendar.day(of: $0).inWords)" },
    ]
    let scopes: [(String, SearchRequest.Scope)] = [
      ("Everything", .all), ("Stories", .stories), ("Comments", .comments),
    ]
    let tabs = scopes.map {
      ($0, address.without("offset", "after").with("in", $1.rawValue), $1 == request.scope)
    }
    let more =
      page.notices.contains(.mayHaveMore(nextOffset: nil)) ? address(after: page) : nil
    let feed = Address("/search.atom", ["q": "by:" + request.name, "in": request.scope.rawValue])
    let content: HTML = """
      <h1>\(profile?.name ?? request.name)</h1>\
      <p class="facts actions">\(facts.compactMap { $0.map { fact -> HTML in "<span>\(fact)</span>" } })\
      \(HTML.link("Search these", to: feed.at("/search").with("q", "by:\(request.name) ")))\(feedLink(feed))</p>\
      <div class="text">\(Prose().html(ofMarkup: profile?.about))</div>\(notices(page.notices))\
      <div class="bar">\(HTML.tabs("What to list", tabs))</div>\
      <div id="list">\(mutedHint(count: page.mutedCount))\(try Rows(self).longList(page.rows))\
      \(more.map { HTML.more("Older", at: $0) })</div>
      """
    let isUnknown =
      profile == nil && page.rows.isEmpty && page.mutedCount == 0 && request.offset == 0
      && request.shown.isEmpty && request.scope == .all
    return View(title: request.name, feed: feed, status: isUnknown ? .notFound : .ok, content: content)
  }

  func articlePage() throws -> View {
    let story = try services.story(of: try services.item(try parameters.itemId()))
    let article = try services.article(of: story)
    let title = article.title ?? story.name(in: nil)
    let content: HTML = """
      <article class="reading" id="\(story.id)"><h1>\(title)</h1><p class="facts actions">\
      \(HTML.outsideLink("\(WebAddress(article.url)?.site ?? "")", to: article.url, attributes: #" class="link""#))\
      <span>\(article.status == .saved ? "saved" : "tried") \(calendar.day(of: article.fetched).inWords)</span>\
      \(HTML.link(story.commentCount.counting("comment"), to: .item(story.id)))</p>\
      \(if: article.status != .saved, .notice("\(article.failure.asSentence)"))\
      <div class="text">\(Prose().html(of: article.blocksBelowTitle))</div></article>
      """
    return View(title: title, status: article.status == .saved ? .ok : .notFound, content: content)
  }

  func relatedPage() throws -> View {
    let story = try services.story(of: try services.item(try parameters.itemId()))
    let page = try services.related(
      to: story.id, limitForEach: try parameters.limit(default: 30, atMost: Self.longestList))
    let sections = RelatedItem.Relation.allCases.map { relation -> HTML in
      let hits = page.rows.filter { $0.relation == relation }.map(\.hit)
      let heading: HTML = "<header><h2>\(relation.heading)</h2></header>"
      return "\(if: !hits.isEmpty, #"<section class="day">\#(heading)\#(Rows(self).list(hits))</section>"#)"
    }
    let all = HTML.link("List them all", to: address.with("limit", String(Self.longestList)))
    let content: HTML = """
      <h1>Related</h1><p class="lead">To \(HTML.link(story.name(in: nil), to: .item(story.id)))</p>\
      \(notices(of: page))\(sections)\(if: page.notices.contains(.mayHaveMore(nextOffset: nil)), #"<p class="aside">\#(all)</p>"#)
      """
    return View(title: "Related to: " + story.name(in: nil), content: content)
  }
}
