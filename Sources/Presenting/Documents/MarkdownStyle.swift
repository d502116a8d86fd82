import Basics
import HackerNews

struct MarkdownStyle: DocumentStyle {
  let calendar: LocalCalendar

  var listFrame: (opening: [String], closing: [String]) { ([""], []) }
  var closing: [String] { [] }

  func opening(title: String) -> [String] { ["# " + MarkdownText.escaped(title)] }

  func heading(_ text: String) -> [String] { ["", "## " + MarkdownText.escaped(text)] }

  func text(_ blocks: [Block]) -> [String] { blocks.isEmpty ? [] : [""] + MarkdownText.lines(of: blocks) }

  func lines(of row: DocumentRow) -> [String] {
    let remark = row.remarks.map { ", " + MarkdownText.escaped($0) }.joined()
    return ["- " + MarkdownText.summary(of: row.item, title: row.title) + remark]
      + MarkdownText.quoted(MarkdownText.lines(of: row.quote)).map { "  " + $0 }
  }

  func lines(ofThread row: Discussion.Row, story: Item?) -> [String] {
    let item = row.entry.item
    let blocks = Markup.blocks(item.text ?? "")
    guard row.depth > 0 else {
      let link = item.site.map { MarkdownText.link($0, to: item.safeURL) }
      let facts = item.facts(calendar: calendar).map(MarkdownText.escaped)
      let parts =
        [link].compactMap(\.self) + facts + [MarkdownText.link(item.discussionLabel, to: item.discussionURL)]
      return ["", MarkdownText.startingLine(parts.joined(separator: ", "))] + text(blocks)
    }
    let byline = MarkdownText.link(
      row.byline(calendar: calendar, submitter: story?.by), to: item.discussionURL)
    return [""] + MarkdownText.quoted(["**\(byline)**"] + text(blocks), depth: row.depth)
  }
}

extension MarkdownText {
  /// "[Title](link) (site): 12 points, [3 comments](page on the site)".
  static func summary(of item: Item, title: String) -> String {
    let facts = [item.score.map { $0.counting("point") }, link(item.discussionLabel, to: item.discussionURL)]
    let site = item.site.map { " (\(escaped($0)))" } ?? ""
    return "\(link(title, to: item.safeURL))\(site): " + facts.compactMap(\.self).joined(separator: ", ")
  }
}
