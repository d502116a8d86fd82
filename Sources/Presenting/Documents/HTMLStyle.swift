import Basics
import HackerNews

/// A page that needs nothing else, and reads well on a phone and in mail.
struct HTMLStyle: DocumentStyle {
  /// Deeper replies are not indented further, or a phone would have no room for their text.
  private static let deepestIndent = 8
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
    article { margin-top: 1.25rem; padding-left: .6rem; border-left: 2px solid var(--line) }
    .facts, .facts a { margin: 0; color: var(--soft); font-size: .875rem }
    """

  let calendar: LocalCalendar
  private let prose = ProseWriter(for: .document)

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
      <h1>\(title)</h1>
      """
    return [opening.text]
  }

  func heading(_ text: String) -> [String] { [("<h2>\(text)</h2>" as HTML).text] }

  func text(_ blocks: [Block]) -> [String] { blocks.isEmpty ? [] : [prose.html(of: blocks).text] }

  func lines(of row: DocumentRow) -> [String] {
    let item = row.item
    let words = [item.site, item.score?.counting("point")].compactMap(\.self) + row.remarks
    let quote: HTML? = row.quote.isEmpty ? nil : "<blockquote>\(prose.html(of: row.quote))</blockquote>"
    let facts = facts(words.map { "\($0)" } + [discussionLink(item)])
    return [("<li>\(HTML.plainLink(row.title, to: item.safeURL))\(facts)\(quote)</li>" as HTML).text]
  }

  func lines(ofThread row: Discussion.Row, story: Item?) -> [String] {
    let item = row.entry.item
    let body = text(Markup.blocks(item.text ?? ""))
    guard row.depth > 0 else {
      let link = item.site.map { [HTML.plainLink($0, to: item.safeURL)] } ?? []
      let words = item.facts(calendar: calendar).map { "\($0)" as HTML }
      return [facts(link + words + [discussionLink(item)]).text] + body
    }
    let indent = 3 * min(row.depth - 1, Self.deepestIndent)
    let byline = HTML.plainLink(row.byline(calendar: calendar, submitter: story?.by), to: item.discussionURL)
    let depth: [HTML] = row.depth - 1 > Self.deepestIndent ? ["depth \(row.depth)"] : []
    let opening: HTML =
      #"<article id="\#(item.id)" style="margin-left: \#(indent)%">\#(facts([byline] + depth))"#
    return [opening.text] + body + ["</article>"]
  }

  private func discussionLink(_ item: Item) -> HTML {
    .plainLink(item.discussionLabel, to: item.discussionURL)
  }

  private func facts(_ parts: [HTML]) -> HTML {
    #"<p class="facts">\#(parts.first)\#(parts.dropFirst().map { " · \($0)" as HTML })</p>"#
  }
}
