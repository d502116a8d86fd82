import Basics
import HackerNews

/// A page that needs nothing else, and reads well on a phone and in mail.
struct HTMLStyle: DocumentStyle {
  /// Deeper replies are not indented further, or a phone would have no room for their text.
  private static let deepestIndent = 8
  private static let styleSheet = """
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

  let calendar: Calendar

  var listFrame: (opening: [String], closing: [String]) { (["<ul>"], ["</ul>"]) }
  var closing: [String] { ["</html>"] }

  func opening(title: String) -> [String] {
    [
      "<!DOCTYPE html>", "<html lang=\"en\">", "<meta charset=\"utf-8\">",
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">",
      "<title>\(HTMLText.escaped(title))</title>", "<style>", Self.styleSheet, "</style>",
      "<h1>\(HTMLText.escaped(title))</h1>",
    ]
  }

  func heading(_ text: String) -> [String] { ["<h2>\(HTMLText.escaped(text))</h2>"] }

  func text(_ blocks: [Block]) -> [String] {
    blocks.isEmpty ? [] : [HTMLText.text(of: blocks, linking: true)]
  }

  func lines(of row: DocumentRow) -> [String] {
    let item = row.item
    let words = [item.site, item.score?.counting("point"), row.remark].compactMap { $0.map(HTMLText.escaped) }
    let quote = text(row.quote).map { "<blockquote>\($0)</blockquote>" }.joined()
    return [
      "<li>\(HTMLText.link(row.title, to: item.safeURL))\(facts(words + [discussionLink(item)]))\(quote)</li>"
    ]
  }

  func lines(ofThread row: Discussion.Row, submitter: String?) -> [String] {
    let item = row.entry.item
    let body = text(Markup.blocks(item.text ?? ""))
    guard row.depth > 0 else {
      let link = item.site.map { [HTMLText.link($0, to: item.safeURL)] } ?? []
      return [facts(link + item.facts(calendar: calendar).map(HTMLText.escaped) + [discussionLink(item)])]
        + body
    }
    let indent = 3 * min(row.depth - 1, Self.deepestIndent)
    let byline = HTMLText.link(row.byline(calendar: calendar, submitter: submitter), to: item.discussionURL)
    let depth = row.depth - 1 > Self.deepestIndent ? ["depth \(row.depth)"] : []
    return ["<article id=\"\(item.id)\" style=\"margin-left: \(indent)%\">" + facts([byline] + depth)] + body
      + ["</article>"]
  }

  private func discussionLink(_ item: Item) -> String {
    HTMLText.link(item.discussionLabel, to: item.discussionURL)
  }

  private func facts(_ parts: [String]) -> String {
    "<p class=\"facts\">\(parts.joined(separator: " · "))</p>"
  }
}
