import Archive
import Basics
import HackerNews

/// A catch-up as a document that cron can mail.
package enum Digest: String, CaseIterable, Sendable {
  case markdown, html

  private struct Row {
    let item: Item
    let title: String
    var remark = ""
    var quote: [Block] = []
  }

  /// With nothing to tell, the text is empty, so that no mail is sent.
  package func text(of catchup: Catchup) -> String {
    guard !catchup.isEmpty else { return "" }
    var sections = catchup.days.map { day, stories in
      (
        heading: "\(day.weekday) \(day)",
        rows: stories.map { Row(item: $0.item, title: $0.item.name(in: nil)) }
      )
    }
    let grown = catchup.grown.map {
      Row(item: $0.saved.entry.item, title: $0.saved.title, remark: ", \($0.newComments.count.grouped) new")
    }
    let replies = catchup.replies.map { entry, story in
      Row(item: entry.item, title: entry.item.name(in: story), quote: Markup.blocks(entry.item.text ?? ""))
    }
    sections += [(Catchup.grownHeading, grown), (Catchup.repliesHeading, replies)].filter { !$1.isEmpty }
    let lines = self == .markdown ? Self.markdown(sections) : Self.html(sections)
    return lines.map { $0 + "\n" }.joined()
  }

  private static func markdown(_ sections: [(heading: String, rows: [Row])]) -> [String] {
    var lines = ["# Hacker News catch-up"]
    for (heading, rows) in sections {
      lines += ["", "## " + heading, ""]
      for row in rows {
        lines.append("- " + MarkdownText.summary(of: row.item, title: row.title) + row.remark)
        lines += MarkdownText.quoted(MarkdownText.lines(of: row.quote)).map { "  " + $0 }
      }
    }
    return lines
  }

  private static func html(_ sections: [(heading: String, rows: [Row])]) -> [String] {
    var lines = [
      "<!DOCTYPE html>", "<meta charset=\"utf-8\">", "<title>Hacker News catch-up</title>",
      "<h1>Hacker News catch-up</h1>",
    ]
    for (heading, rows) in sections {
      lines += ["<h2>\(heading)</h2>", "<ul>"]
      for row in rows {
        let item = row.item
        let site = item.site.map { " (\(HTMLText.escaped($0)))" } ?? ""
        let points = item.score.map { $0.counting("point") + ", " } ?? ""
        let discussion = HTMLText.link(
          item.descendants.map { max(0, $0).counting("comment") } ?? "discussion", to: item.discussionURL)
        let quote =
          row.quote.isEmpty ? "" : "<blockquote>\(HTMLText.text(of: row.quote, linking: true))</blockquote>"
        lines.append(
          "<li>\(HTMLText.link(row.title, to: item.safeURL))\(site): \(points)\(discussion)\(row.remark)\(quote)</li>"
        )
      }
      lines.append("</ul>")
    }
    return lines
  }
}
