import Basics
import HackerNews
import JSON
import Services

/// A bookmark as a Markdown file of its own, with YAML front matter.
package struct BookmarkNote {
  /// The id alone, so that no title decides where a file goes, and an edited one makes no second file.
  package let fileName: String
  package let text: String

  package init(_ saved: SavedEntry, contents: BookmarkContents, calendar: LocalCalendar) {
    let item = saved.entry.item
    let style = MarkdownStyle(calendar: calendar)
    var lines = Self.frontMatter(of: saved) + [""] + style.opening(title: saved.title)
    lines += style.lines(ofThread: [Discussion.Row(saved.entry, depth: 0)], story: nil)
    if let note = saved.bookmark.note {
      lines +=
        style.heading("Note")
        + style.text(note.lines.compactMap(\.nonEmpty).map(Block.plain))
    }
    if let article = contents.article { lines += style.heading("Article") + style.text(article.blocks) }
    if !contents.thread.isEmpty { lines += style.heading("Comments") }
    lines += style.lines(ofThread: contents.thread, story: saved.story ?? item)
    fileName = "\(saved.bookmark.id).md"
    text = lines.map { $0 + "\n" }.joined()
  }

  private static func frontMatter(of saved: SavedEntry) -> [String] {
    let item = saved.entry.item
    let fields: [(name: String, value: String?)] = [
      ("id", String(item.id)), ("title", quoted(saved.title)), ("aliases", "[\(quoted(saved.title))]"),
      ("url", item.url.flatMap(WebAddress.init).map { quoted($0.text) }),
      ("hn_url", quoted(item.discussionURL)), ("by", item.by.map(quoted)),
      ("time", item.time.map(Timestamp.iso)), ("score", item.score.map(String.init)),
      ("comments", item.descendants.map { String(max(0, $0)) }),
      ("bookmarked_at", Timestamp.iso(saved.bookmark.created)),
      ("tags", "[\(saved.bookmark.tags.map(quoted).joined(separator: ", "))]"),
      ("note", saved.bookmark.note.map(quoted)),
    ]
    return ["---"] + fields.compactMap { name, value in value.map { "\(name): \($0)" } } + ["---"]
  }

  /// A JSON string is a YAML one, but for the characters that YAML takes for line breaks or forbids.
  private static func quoted(_ text: String) -> String {
    text.withoutControls.jsonText.unicodeScalars.map { scalar in
      [0x2028, 0x2029, 0xFEFF, 0xFFFE, 0xFFFF].contains(scalar.value)
        ? "\\u" + String(scalar.value, radix: 16) : String(scalar)
    }.joined()
  }
}
