import Basics
import Documents
import HackerNews
import Services

extension Visit {
  private static let rowsWorthOutlining = 10

  func threadPage() throws -> View {
    var request = try read(ThreadRequest.self)
    // Here an outline is the whole thread, folded, so that each branch opens in its place.
    let isOutline = request.isOutline
    request.isOutline = false
    let (page, discussion) = try services.thread(request)
    let top = discussion.rows.first.flatMap { $0.depth == 0 ? $0.entry : nil }
    let focus = discussion.rows.first { $0.entry.item.id == request.id }?.entry.item ?? Item(id: request.id)
    let comments = page.rows.filter { $0.depth > 0 && $0.entry.item.type != "pollopt" }
    let title = focus.name(in: top?.item)
    let isPart = focus.container != nil || request.onlyUnread || request.depth < .max || request.limit < .max
    let keepsPlace = !isPart && !isOutline
    let place = try keepsPlace ? services.place(in: focus.id) : nil
    var tree = CommentTree(visit: self, discussion: discussion)
    tree.focus = focus.id
    tree.newIds = try services.newComments(in: discussion)
    tree.foldedIds = Set(
      isOutline
        ? comments.filter { $0.entry.item.parent == focus.id }.map(\.entry.item.id) : place?.folded ?? [])
    // The script notes the visit, and the place if there is one here.
    let memory: HTML = """
      \(if: focus.container == nil, #" data-newest="\#(discussion.newestId)""#)\
      \(if: keepsPlace, #" data-place="\#(place?.top ?? focus.id)""#)
      """
    let whole = top.map { top -> HTML in
      let link: HTML =
        #"<a data-keep href="\#(Address.item(top.item.id))\#(if: focus.isComment, "#\(focus.id)")">Show all of it</a>"#
      return #"<p class="aside">This is a part of the thread. \#(link)</p>"#
    }
    let isSilent =
      comments.isEmpty && page.notices.isEmpty && page.mutedCount == 0 && !isPart && focus.type != "job"
      && !discussion.isBare
    let remedy = Remedy.syncThread(focus.id)
    let notices =
      discussion.isBare
      ? advice("The comments are not archived; '\(remedy.command)' gets them.", remedy: remedy)
      : notices(of: page)
    let markButton: HTML =
      "<noscript>\(button("Mark read", to: "/read", ["id": String(request.id)]))</noscript>"
    let tools = toolbar(
      for: page.rows, unreadCount: discussion.isBegun ? discussion.unreadComments.count : 0,
      offersFetch: !page.notices.contains { $0.remedy != nil })
    let opening = try top.map { try head(of: $0, in: discussion) } ?? "<h1>\(title)</h1>"
    let content: HTML = """
      \(opening)\(notices)\(limitHint(for: page))\
      \(isPart ? whole : nil)\(if: !comments.isEmpty, tools)\
      \(withBookmarkButtons(#"<div class="thread"\#(memory)>\#(tree.html(of: comments))</div>"#))\
      \(if: isSilent, .emptyState("No comments."))\(if: comments.isEmpty && top?.isRead == false, markButton)\
      \(ending(after: top?.item))
      """
    return View(title: title, content: content)
  }

  private func head(of entry: Entry, in discussion: Discussion) throws -> HTML {
    let story = entry.item
    let rows = RowWriter(self)
    let counts = [story.score?.counting("point"), story.descendants.map { max(0, $0).counting("comment") }]
    let facts = counts.compactMap { count in count.map { count -> HTML in "<span>\(count)</span>" } }
    let actions = try links(of: story, hasComments: discussion.rows.count > 1)
    return """
      <article class="story\(if: entry.isRead, " read")" id="\(story.id)"><div><h1>\(rows.headline(story))</h1>\
      <p class="facts">\(facts)\(rows.byline(story))\(rows.moment(of: story))\(rows.labels(story))</p>\
      <div class="text">\(rows.prose.html(ofMarkup: story.text))</div>\(pollOptions(in: discussion))\
      </div>\(withBookmarkButtons(bookmarkButton(for: entry)))\
      <footer><div class="facts actions sideways">\(actions)</div>\
      \(takeAlong([story.id], titled: story.name(in: nil)))</footer></article>
      """
  }

  private func links(of story: Item, hasComments: Bool) throws -> [HTML] {
    let here = Address.item(story.id)
    let hasArticle = (try? services.article(of: story))?.status == .saved
    let counts = try services.relatedCounts(of: story)
    let related = [
      counts.flatMap { $0.submissions > 0 ? $0.submissions.counting("other submission") : nil },
      counts.flatMap { $0.mentions > 0 ? $0.mentions.counting("mention") : nil },
    ].compactMap(\.self).joined(separator: ", ")
    let returning = here.with(.back, address.description)
    let saveButton =
      story.hasArticleLink
      ? fetchButton(for: .syncArticles(of: story.id), label: "Save the article", back: here.at("/article"))
      : nil
    let links: [HTML?] = [
      hasArticle ? .keptLink("Saved article", to: here.at("/article")) : saveButton,
      .link(related.isEmpty ? "Related" : "Related: " + related, to: here.at("/related")),
      hasComments
        ? .link(
          "Search the thread",
          to: Address("/search").with(.query, "story:\(story.id) ").with(.scope, "comments")) : nil,
      mayWrite ? .link("Tag", to: returning.at("/bookmarks/edit")) : nil,
      mayWrite ? .link("Mute", to: returning.at("/mutes")) : nil,
      .outsideLink("On Hacker News", to: story.discussionURL),
    ]
    return links.compactMap(\.self)
  }

  private func pollOptions(in discussion: Discussion) -> HTML {
    let options = discussion.rows.map(\.entry.item).filter { $0.type == "pollopt" }
    let votes = max(1, options.reduce(0) { $0 + max(0, $1.points) })
    let rows = options.map { option -> HTML in
      let count = max(0, option.points)
      return """
        <li><span>\(Markup.plainLine(option.text ?? ""))</span><span>\(count.counting("vote"))</span>\
        <progress max="\(votes)" value="\(count)" aria-hidden="true"></progress></li>
        """
    }
    return "\(if: !rows.isEmpty, #"<ul class="poll">\#(rows)</ul>"#)"
  }

  /// The script leads both links to the list that the thread was opened from, if there is one.
  private func ending(after story: Item?) -> HTML {
    let day = story?.time.map(calendar.day)
    let list = Address(day.map { "/day/\($0)" } ?? "/")
    return """
      <a id="next-story" class="onward" href="\(list)">More stories\(day.map { " of \($0.inWords)" as HTML })</a>\
      <nav class="thumb" aria-label="Thread"><a href="\(list)" aria-label="Back to the list" data-returns>List</a>\
      <button type="button" value="parent" aria-label="Parent comment">Parent</button>\
      <button type="button" value="new" aria-label="Next new comment">New</button>\
      <button type="button" value="branch" aria-label="Next top-level comment">Next</button></nav>
      """
  }

  private func toolbar(for rows: [Discussion.Row], unreadCount: Int, offersFetch: Bool) -> HTML {
    let unread = rows.filter { !$0.isPlaceholder && !$0.entry.isRead }.map(\.entry.item.id)
    let onlyUnread = HTML.link("Only the \(unreadCount.grouped) unread", to: address.with(.new))
    let isOutline = arguments.has(.outline)
    let isBySize = (try? arguments[.threadOrder]) == .replies
    let views: [HTML] = [
      .link(isOutline ? "Unfold all" : "Outline", to: address.with(.outline, isOutline ? nil : "1")),
      .link(
        isBySize ? "The site's order" : "Largest first",
        to: address.with(.threadOrder, isBySize ? nil : "replies")),
    ]
    let refresh = rows.first.flatMap { fetchButton(for: .syncThread($0.entry.item.id), label: "Fetch again") }
    return """
      <div class="bar comments sideways"><h2>Comments</h2>\(if: rows.count > Self.rowsWorthOutlining || isOutline || isBySize, "\(views)")\
      \(if: unreadCount > 0 && !arguments.has(.new), onlyUnread)\(offersFetch ? refresh : nil)\
      \(if: !unread.isEmpty, button("Mark all read", to: "/read", key: "M", ["id": unread.fieldValue]))</div>
      """
  }
}
