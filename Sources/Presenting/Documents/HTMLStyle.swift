import Basics
import HackerNews

/// A page that needs nothing else, and reads well on a phone and in mail.
struct HTMLStyle: DocumentStyle {
  /// Deeper replies are not indented further, or a phone would have no room for their text.
  private static let deepestIndent = 10
  private static let styleSheet: HTML = """
    :root { color-scheme: light dark; --soft: #62625c; --line: #d9d7cf; --link: #a33d00 }
    @media (prefers-color-scheme: dark) { :root { --soft: #a5a39b; --line: #45443f; --link: #ffa866 } }
    body { max-width: 42rem; margin: 0 auto; padding: 1rem; font: 1.0625rem/1.5 system-ui, sans-serif; \
    overflow-wrap: anywhere }
    h1 { font-size: 1.5rem; line-height: 1.25 }
    h2 { font-size: 1.125rem; margin-top: 2rem; padding-bottom: .25rem; border-bottom: 1px solid var(--line) }
    a { color: var(--link) }
    ul { padding: 0; list-style: none }
    li { margin: 1rem 0 }
    li > a { color: inherit; font-weight: 600; text-decoration: none }
    p { margin: .5rem 0 }
    pre { overflow-x: auto; overflow-wrap: normal; font-size: .875rem }
    blockquote { margin: .5rem 0; padding-left: .75rem; border-left: 3px solid var(--line) }
    .facts, .facts a, .remark, summary { margin: 0; color: var(--soft); font-size: .875rem }
    li > .facts a { display: inline-block; padding: .3rem 0 }
    section { content-visibility: auto; contain-intrinsic-size: auto 60rem }
    section h2 { margin: 4rem 0 .5rem; font-size: 1.375rem; line-height: 1.25 }
    section pre { white-space: pre-wrap; overflow-wrap: anywhere }
    .ways a { display: inline-block; padding: .6rem 0; font-size: .9375rem }
    details { position: relative; border-top: 1px solid var(--line) }
    details details { padding-left: .5rem; border-top: 0; border-left: 2px solid var(--line) }
    details.deep { padding-left: 0; border-left: 0 }
    summary { padding: .75rem 2.75rem .75rem 0; cursor: pointer }
    summary b { color: CanvasText }
    details[open] > summary span { display: none }
    summary + a { position: absolute; top: 0; right: 0; width: 2.75rem; color: var(--soft); line-height: 2.75rem; \
    text-align: center; text-decoration: none }
    summary + a + * { margin-top: 0 }
    """

  let calendar: LocalCalendar
  private var markup: DocumentMarkup {
    DocumentMarkup(calendar: calendar, prose: ProseWriter(for: .document))
  }

  var listFrame: (opening: [String], closing: [String]) { (["<ul>"], ["</ul>"]) }
  var closing: [String] { ["</html>"] }

  func opening(title: String) -> [String] {
    let opening: HTML = """
      <!DOCTYPE html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>\(title)</title>
      <style>
      \(Self.styleSheet)
      </style>
      <h1 id="\(InnerLink.Target.list.anchor)">\(title)</h1>
      """
    return [opening.text]
  }

  func heading(_ text: String) -> [String] { [("<h2>\(text)</h2>" as HTML).text] }

  func text(_ blocks: [Block]) -> [String] { blocks.isEmpty ? [] : [markup.prose.html(of: blocks).text] }

  func lines(of row: DocumentRow) -> [String] { [("<li>\(markup.entry(row))</li>" as HTML).text] }

  func lines(ofThread rows: [Discussion.Row], story: Item?) -> [String] {
    let head = rows.first.flatMap { $0.depth == 0 ? markup.head(of: $0.entry.item) : nil }
    return [("\(head)\(tree(of: rows.filter { $0.depth > 0 }, on: story, prose: markup.prose))" as HTML).text]
  }

  func lines(of chapter: EnclosedChapter) -> [String] {
    let markup = DocumentMarkup(calendar: calendar, prose: ProseWriter(for: .book))
    let article = chapter.article.map { _ in
      markup.heading(chapter.articleHeading, as: .article(chapter.id))
        + markup.prose.html(of: chapter.articleBlocks)
    }
    let section: HTML = """
      <section>\(markup.opening(of: chapter))\(article)
      \(markup.heading(chapter.commentsHeading, as: .comments(chapter.id)))
      \(tree(of: chapter.comments, on: chapter.story, prose: markup.prose))\(markup.ways(chapter.exits))</section>
      """
    return [section.text]
  }

  private func tree(of comments: [Discussion.Row], on story: Item?, prose: ProseWriter) -> HTML {
    .nested(comments, closedBy: "</details>\n") { row in
      let item = row.entry.item
      let isDeep = row.depth > Self.deepestIndent
      let replies: HTML = "<span> · \(row.replies.counting("reply", "replies"))</span>"
      return """
        <details id="\(item.id)"\(if: isDeep, #" class="deep""#) open><summary>\
        <b>\(row.byline(calendar: calendar, submitter: story?.by))</b>\(if: isDeep, " · level \(row.depth)")\
        \(if: row.replies > 0, replies)</summary><a href="\(item.discussionURL)" aria-label="On Hacker News">#</a>\
        \(prose.html(ofMarkup: item.text))
        """
    }
  }
}
