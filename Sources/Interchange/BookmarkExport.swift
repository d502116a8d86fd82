import Archive
import Basics
import HackerNews
import JSON
import Platform

package enum BookmarkFormat: String, CaseIterable, Sendable {
  case json, jsonl, markdown

  /// The format that a file's ending stands for.
  package init?(path: String) {
    let ending = path.split(separator: ".").dropFirst().last?.lowercased() ?? ""
    self.init(rawValue: ["md": "markdown", "ndjson": "jsonl"][ending] ?? ending)
  }
}

/// Writes bookmarks for other programs. Titles and notes stay text in every format.
package struct BookmarkExport {
  private let calendar: Calendar

  package init(calendar: Calendar) { self.calendar = calendar }

  package func write(_ entries: [SavedEntry], as format: BookmarkFormat, to output: Output) throws {
    switch format {
    case .json:
      try output.write("[".utf8)
      for (position, entry) in entries.enumerated() {
        try output.write((position == 0 ? "\n" : ",\n").utf8)
        try output.write(entry.json(calendar: calendar).jsonBytes)
      }
      try output.line(entries.isEmpty ? "]" : "\n]")
    case .jsonl:
      for entry in entries { try output.line(entry.json(calendar: calendar).jsonBytes) }
    case .markdown:
      try output.line("# Hacker News bookmarks\n")
      for entry in entries { for line in markdown(entry) { try output.line(line) } }
    }
  }

  private func markdown(_ saved: SavedEntry) -> [String] {
    let item = saved.entry.item
    let facts = [
      item.score.map { $0.counting("point") },
      MarkdownText.link(
        item.descendants.map { max(0, $0).counting("comment") } ?? "discussion", to: item.discussionURL),
      item.time.map { calendar.day(of: $0).description },
    ]
    let site = item.site.map { " (\(MarkdownText.escaped($0)))" } ?? ""
    var below = item.isComment ? MarkdownText.lines(html: item.text ?? "").map { "> " + $0 } : []
    if !saved.bookmark.tags.isEmpty {
      below.append("- Tags: " + MarkdownText.escaped(saved.bookmark.tags.joined(separator: ", ")))
    }
    if let note = saved.bookmark.note { below.append("- Note: " + MarkdownText.escaped(note)) }
    return [
      "- \(MarkdownText.link(saved.title, to: item.safeURL))\(site): "
        + facts.compactMap(\.self).joined(separator: ", ")
    ]
      + below.map { "  " + $0 }
  }
}
