import Basics
import Documents
import HackerNews
import SearchText
import Services
import Wording

/// Writes the stories and comments of a list.
struct RowWriter {
  private static let daysToldAsAge = 7

  let visit: Visit
  var prose = ProseWriter()
  /// Under a day's heading, a row needs only the time of day.
  var showsDates = true
  /// In a thread, most comments are of its story's day, and need only the time of day.
  var threadDay: Day?
  var showsWholeTexts: Bool
  /// Below a heading that names the story, a comment need not.
  private var namesStories = true
  private var holdings: [Int: Holding] = [:]

  init(_ visit: Visit, highlighter: Highlighter? = nil) {
    self.visit = visit
    showsWholeTexts = visit.arguments.has(.full)
    prose.highlighter = highlighter
  }

  /// A writer that knows what the archive has of these stories. Bookmarks are listed even without an archive.
  func knowing(_ entries: [Entry]) -> RowWriter {
    var writer = self
    let isQuick = visit.request.searchPass == .exact
    writer.holdings = (try? visit.services.holdings(of: entries.map(\.item), isQuick: isQuick)) ?? [:]
    return writer
  }

  func list(_ rows: [HTML]) -> HTML {
    "\(if: !rows.isEmpty, visit.withBookmarkButtons(#"<ul class="rows">\#(rows)</ul>"#))"
  }

  func list(_ hits: [Hit]) -> HTML { list(hits.map(knowing(hits.map(\.entry)).row)) }

  func list(_ entries: [Entry]) -> HTML {
    let writer = knowing(entries)
    return list(entries.map { writer.row($0) })
  }

  func longList(_ hits: [Hit]) throws -> HTML {
    list(try visit.render(hits, by: knowing(hits.map(\.entry)).row))
  }

  func row(_ hit: Hit) -> HTML {
    let item = hit.entry.item
    let isWhole = showsWholeTexts && item.text != nil
    let whole: HTML? = isWhole ? #"<div class="text">\#(prose.html(ofMarkup: item.text))</div>"# : nil
    let excerpt = whole ?? self.excerpt(hit.excerpt ?? "", of: item)
    return row(hit.entry, story: hit.story, excerpt: excerpt, replies: hit.repliesText)
  }

  /// The story as a heading, and the comments on it.
  func thread(_ thread: ThreadOfHits) -> HTML {
    guard let story = thread.story else { return list(thread.hits) }
    var below = self
    below.namesStories = false
    let title: HTML = #"<a data-keep href="/item?id=\#(story.id)">\#(prose.marked(story.name(in: nil)))</a>"#
    let facts = [
      story.site, story.score?.counting("point"), story.descendants.map { max(0, $0).counting("comment") },
    ]
    let spans = facts.compactMap { fact in fact.map { fact -> HTML in "<span>\(fact)</span>" } }
    return
      #"<div class="group"><p class="title">\#(title)</p><p class="facts">\#(spans)</p>\#(below.list(thread.hits))</div>"#
  }

  func row(
    _ entry: Entry, rank: Int? = nil, story: Item? = nil, excerpt: HTML = "", replies: String? = nil,
    below: HTML = ""
  ) -> HTML {
    let item = entry.item
    let points = item.score.map { score -> HTML in #"\#(score)<span class="unseen"> points</span>"# }
    // In one of the site's own lists the rank leads, and the points join the facts.
    let lead = rank.map { rank -> HTML in "\(rank)." } ?? points
    let score =
      rank == nil ? nil : item.score.map { score -> HTML in "<span>\(score.counting("point"))</span>" }
    let body: HTML =
      item.isComment
      ? #"<p class="on">\#(byline(item)) <a class="open" data-keep href="/item?id=\#(item.id)">\#(place(in: story))</a></p>"#
      : #"<p class="title">\#(headline(item))</p>"#
    let facts: HTML =
      item.isComment
      ? replies.map { "<span>\($0)</span>" } ?? ""
      : "\(score)\(threadLink(item))\(badges(of: item))\(byline(item))"
    return """
      <li class="row\(if: item.isComment, " reply")\(if: entry.isRead, " read")" id="\(item.id)">\
      <span class="points">\(lead)</span><div>\(body)\(excerpt)<p class="facts">\(facts)\(moment(of: item))\
      \(labels(item))<span class="seen">read</span></p>\(below)</div>\(visit.bookmarkButton(for: entry))</li>
      """
  }

  func excerpt(_ text: String, of item: Item) -> HTML {
    guard !text.isEmpty else { return "" }
    return #"<a class="excerpt" href="/item?id=\#(item.id)" tabindex="-1">\#(prose.marked(text))</a>"#
  }

  /// A story's title, which leads to its link or else to its thread, and its site.
  func headline(_ item: Item) -> HTML {
    let option = item.type == "pollopt" ? item.text.map(Markup.plainLine) : nil
    let title = prose.marked(option ?? item.name(in: nil))
    guard let address = item.url.flatMap(WebAddress.init) else {
      return #"<a href="/item?id=\#(item.id)">\#(title)</a>"#
    }
    let site = address.site
    let link = HTML.outsideLink(title, to: address, attributes: #" class="link""#)
    return
      #"\#(link) <a class="site" href="/search?q=site:\#(site.percentEncoded())">\#(prose.marked(site))</a>"#
  }

  func byline(_ item: Item) -> HTML? {
    item.by?.nonEmpty.map { #"<a class="by" href="/user?id=\#($0.percentEncoded())">\#($0)</a>"# }
  }

  func moment(of item: Item) -> HTML? {
    guard let time = item.time else { return nil }
    let calendar = visit.calendar
    let age = calendar.now - time
    let full = calendar.dateAndTime(time)
    guard showsDates else { return "<time>\(String(full.suffix(5)))</time>" }
    let isRecent = (0..<Self.daysToldAsAge * Day.seconds).contains(age)
    let day = calendar.day(of: time)
    let isOfThreadsYear = day.parts.year == threadDay?.parts.year
    let date =
      day == threadDay ? String(full.suffix(5)) : isOfThreadsYear ? day.withoutYear : day.inFewLetters
    return #"<time title="\#(full)">\#(isRecent ? age.asAge : date)</time>"#
  }

  func labels(_ item: Item) -> [HTML] {
    let kind = item.type == "job" || item.type == "poll" ? item.type : nil
    return [kind, item.dead ? "dead" : nil, item.deleted ? "deleted" : nil].compactMap { label in
      label.map { #"<span class="label">\#($0)</span>"# }
    }
  }

  private func threadLink(_ item: Item) -> HTML {
    let label =
      item.descendants == nil
      ? "thread" : item.commentCount == 0 ? "no comments" : item.commentCount.counting("comment")
    return #"<a class="open" data-keep href="/item?id=\#(item.id)">\#(label)</a>"#
  }

  private func badges(of story: Item) -> HTML? {
    guard let holding = holdings[story.id] else { return nil }
    let lack = [.missing: "not archived", .partial: "partly archived"][holding.thread]
    return """
      \(if: holding.newComments > 0, #"<span class="label new">\#(holding.newComments.grouped) new</span>"#)\
      \(lack.map { #"<span class="label">\#($0)</span>"# })\
      \(if: holding.hasArticle, #"<a class="saved" href="/article?id=\#(story.id)">saved article</a>"#)
      """
  }

  private func place(in story: Item?) -> String {
    guard namesStories else { return "in context" }
    return story?.plainTitle.map { "on \($0)" } ?? "commented"
  }
}
