import Basics
import HackerNews
import Services

/// A catch-up as a document that cron can mail, written a section at a time. With nothing to tell it is empty, so
/// that no mail is sent.
package enum Digest: String, CaseIterable, Sendable {
  case markdown, html

  private struct Row {
    let item: Item
    let title: String
    var remark = ""
    var quote: [Block] = []
  }

  /// What goes before the first section.
  package var opening: [String] {
    switch self {
    case .markdown: ["# Hacker News catch-up"]
    case .html:
      [
        "<!DOCTYPE html>", "<meta charset=\"utf-8\">", "<title>Hacker News catch-up</title>",
        "<h1>Hacker News catch-up</h1>",
      ]
    }
  }

  package func lines(of section: CatchupSection) -> [String] {
    let rows = Self.rows(of: section)
    return switch self {
    case .markdown: ["", "## " + section.heading, ""] + rows.flatMap(Self.markdown)
    case .html: ["<h2>\(section.heading)</h2>", "<ul>"] + rows.map(Self.html) + ["</ul>"]
    }
  }

  private static func rows(of section: CatchupSection) -> [Row] {
    switch section {
    case .stories(let listed): listed.stories.map { Row(item: $0.item, title: $0.item.name(in: nil)) }
    case .grownThreads(let threads):
      threads.map {
        Row(item: $0.saved.entry.item, title: $0.saved.title, remark: ", \($0.newComments.count.grouped) new")
      }
    case .replies(let hits):
      hits.map { hit in
        let item = hit.entry.item
        return Row(item: item, title: item.name(in: hit.story), quote: Markup.blocks(item.text ?? ""))
      }
    }
  }

  private static func markdown(_ row: Row) -> [String] {
    ["- " + MarkdownText.summary(of: row.item, title: row.title) + row.remark]
      + MarkdownText.quoted(MarkdownText.lines(of: row.quote)).map { "  " + $0 }
  }

  private static func html(_ row: Row) -> String {
    let item = row.item
    let site = item.site.map { " (\(HTMLText.escaped($0)))" } ?? ""
    let points = item.score.map { $0.counting("point") + ", " } ?? ""
    let discussion = HTMLText.link(
      item.descendants.map { max(0, $0).counting("comment") } ?? "discussion", to: item.discussionURL)
    let quote =
      row.quote.isEmpty ? "" : "<blockquote>\(HTMLText.text(of: row.quote, linking: true))</blockquote>"
    return
      "<li>\(HTMLText.link(row.title, to: item.safeURL))\(site): \(points)\(discussion)\(row.remark)\(quote)</li>"
  }
}
