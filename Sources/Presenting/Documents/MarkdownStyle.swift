import Basics
import HackerNews

struct MarkdownStyle: DocumentStyle {
  let calendar: LocalCalendar
  var hasChapters = false

  var listFrame: (opening: [String], closing: [String]) { ([""], []) }
  var closing: [String] { [] }

  func opening(title: String) -> [String] {
    ["# " + MarkdownText.escaped(title)] + (hasChapters ? anchor(.list) : [])
  }

  func heading(_ text: String) -> [String] { ["", "## " + MarkdownText.escaped(text)] }

  func text(_ blocks: [Block]) -> [String] { blocks.isEmpty ? [] : [""] + MarkdownText.lines(of: blocks) }

  func lines(of row: DocumentRow) -> [String] {
    let remark = row.remarks.map { ", " + MarkdownText.escaped($0) }.joined()
    let summary = row.inside.map { inside in
      MarkdownText.summary(
        of: row.item, title: link(InnerLink(row.title, inside.target)), links: inside.links.map(link))
    }
    return ["- " + (summary ?? MarkdownText.summary(of: row.item, title: row.title)) + remark]
      + MarkdownText.quoted(MarkdownText.lines(of: row.quote)).map { "  " + $0 }
  }

  func lines(ofThread rows: [Discussion.Row], story: Item?) -> [String] {
    rows.flatMap { $0.depth == 0 ? head(of: $0.entry.item) : lines(ofComment: $0, story: story) }
  }

  func lines(of chapter: EnclosedChapter) -> [String] {
    var lines = anchor(.story(chapter.id)) + heading(chapter.title) + (chapter.story.map(head) ?? [])
    lines += text(chapter.remarks.map(Block.plain)) + ways(chapter.shortcuts)
    if chapter.article != nil {
      lines += anchor(.article(chapter.id)) + text([.heading([Run(chapter.articleHeading)], level: 3)])
      lines += text(chapter.articleBlocks)
    }
    lines += anchor(.comments(chapter.id)) + text([.heading([Run(chapter.commentsHeading)], level: 3)])
    for row in chapter.comments {
      let id = row.entry.item.id
      if chapter.listedIds.contains(id) { lines += anchor(.comment(id, in: chapter.id)) }
      lines += self.lines(ofComment: row, story: chapter.story)
    }
    return lines + ways(chapter.exits)
  }

  private func head(of story: Item) -> [String] {
    let link = story.site.map { MarkdownText.link($0, to: story.safeURL) }
    let facts = story.facts(calendar: calendar).map(MarkdownText.escaped)
    let parts =
      [link].compactMap(\.self) + facts + [MarkdownText.link(story.discussionLabel, to: story.discussionURL)]
    return ["", MarkdownText.startingLine(parts.joined(separator: ", "))]
      + text(Markup.blocks(story.text ?? ""))
  }

  private func lines(ofComment row: Discussion.Row, story: Item?) -> [String] {
    let item = row.entry.item
    let byline = MarkdownText.link(
      row.byline(calendar: calendar, submitter: story?.by), to: item.discussionURL)
    return [""]
      + MarkdownText.quoted(["**\(byline)**"] + text(Markup.blocks(item.text ?? "")), depth: row.depth)
  }

  /// Programs name headings in different ways, and all know this.
  private func anchor(_ target: InnerLink.Target) -> [String] { ["", "<a id=\"\(target.anchor)\"></a>"] }

  private func link(_ link: InnerLink) -> String {
    "[\(MarkdownText.escaped(link.label))](#\(link.target.anchor))"
  }

  private func ways(_ links: [InnerLink]) -> [String] { ["", links.map(link).joined(separator: " · ")] }
}

extension MarkdownText {
  /// "[Title](link) (site): 12 points, [3 comments](page on the site)".
  static func summary(of item: Item, title: String) -> String {
    summary(
      of: item, title: link(title, to: item.safeURL),
      links: [link(item.discussionLabel, to: item.discussionURL)])
  }

  /// The title and the links are Markdown already.
  fileprivate static func summary(of item: Item, title: String, links: [String]) -> String {
    let facts = (item.score.map { [$0.counting("point")] } ?? []) + links
    let site = item.site.map { " (\(escaped($0)))" } ?? ""
    return "\(title)\(site): " + facts.joined(separator: ", ")
  }
}
