import Basics
import Documents
import HackerNews
import SearchText
import Services

/// A member's page, and those about one story.
extension Visit {
  private static let itemsPerMemberPage = 50

  func memberPage() throws -> View {
    var request = try read(MemberRequest.self)
    request.limit = try pageLength(default: Self.itemsPerMemberPage)
    request.shown = shownHits
    let (profile, items) = try services.member(request)
    let page = try items.page.whole()
    let facts = [
      profile?.karma.map { "\($0.grouped) karma" },
      profile?.created.map { "joined \(calendar.day(of: $0).inWords)" },
    ]
    let scopes: [(String, SearchScope)] = [
      ("Everything", .all), ("Stories", .stories), ("Comments", .comments),
    ]
    let tabs = scopes.map {
      ($0, address.without(.offset, .after).with(.scope, $1.rawValue), $1 == request.scope)
    }
    let more = page.notices.contains(.mayHaveMore(nextOffset: nil)) ? address(after: page) : nil
    let feed = Address("/search.atom").with(.query, "by:" + request.name).with(.scope, request.scope.rawValue)
    let list = try RowWriter(self).longList(page.rows)
    let content: HTML = """
      <h1>\(profile?.name ?? request.name)</h1>\
      <p class="facts actions">\(facts.compactMap { $0.map { fact -> HTML in "<span>\(fact)</span>" } })\
      \(HTML.link("Search these", to: feed.at("/search").with(.query, "by:\(request.name) ")))\(feedLink(feed))</p>\
      <div class="text">\(ProseWriter().html(ofMarkup: profile?.about))</div>\(notices(page.notices))\
      <div class="bar">\(HTML.tabs("What to list", tabs))\
      \(takeAlong(page.rows.map(\.entry.item.id), titled: "Hacker News: " + request.name))</div>\
      <div id="list">\(mutedHint(count: page.mutedCount))\(list)\
      \(more.map { HTML.more("Older", at: $0) })</div>
      """
    let isUnknown =
      profile == nil && page.rows.isEmpty && page.mutedCount == 0 && request.offset == 0
      && request.shown.isEmpty && request.scope == .all
    return View(title: request.name, feed: feed, status: isUnknown ? .notFound : .ok, content: content)
  }

  func articlePage() throws -> View {
    let (story, article) = try services.article(try read(ArticleRequest.self))
    let retry = fetchButton(for: .syncArticles(of: story.id), label: "Try again")
    let title = article.title ?? story.name(in: nil)
    let content: HTML = """
      <article class="reading" id="\(story.id)"><h1>\(title)</h1><p class="facts actions">\
      \(HTML.outsideLink("\(WebAddress(article.url)?.site ?? "")", to: article.url, attributes: #" class="link""#))\
      <span>\(article.status == .saved ? "saved" : "tried") \(calendar.day(of: article.fetched).inWords)</span>\
      \(HTML.link(story.commentCount.counting("comment"), to: .item(story.id)))</p>\
      \(if: article.status != .saved, .notice("\(article.failure.asSentence)", action: retry))\
      <div class="text">\(ProseWriter().html(of: article.blocksBelowTitle))</div>\
      <a class="onward" href="\(Address.item(story.id))">On to the comments</a></article>
      """
    return View(title: title, status: article.status == .saved ? .ok : .notFound, content: content)
  }

  func relatedPage() throws -> View {
    var asked = try read(RelatedRequest.self)
    if let limit = asked.limit { asked.limit = try pageLength(default: limit) }
    let (story, page) = try services.related(asked)
    let sections = RelatedItem.Relation.allCases.map { relation -> HTML in
      let hits = page.rows.filter { $0.relation == relation }.map(\.hit)
      let heading: HTML = "<header><h2>\(relation.heading)</h2></header>"
      return
        "\(if: !hits.isEmpty, #"<section class="day">\#(heading)\#(RowWriter(self).list(hits))</section>"#)"
    }
    let title = "Related to: " + story.name(in: nil)
    let all = HTML.link("List them all", to: address.with(.limit, String(Self.longestList)))
    let content: HTML = """
      <div class="bar"><h1>Related</h1>\(takeAlong(page.rows.map(\.hit.entry.item.id), titled: title))</div><p class="lead">To \(HTML.link(story.name(in: nil), to: .item(story.id)))</p>\
      \(notices(of: page))\(sections)\(if: page.notices.contains(.mayHaveMore(nextOffset: nil)), #"<p class="aside">\#(all)</p>"#)
      """
    return View(title: title, content: content)
  }
}
