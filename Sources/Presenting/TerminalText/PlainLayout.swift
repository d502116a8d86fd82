import Basics
import HackerNews

/// Linear text for screen readers: no columns, guides, marks or wrapping, and everything told in words.
package struct PlainLayout {
  private let theme: Theme

  package init(theme: Theme) { self.theme = theme }

  package func heading(for day: Day) -> Line {
    let (year, month, number) = day.parts
    return Line("\(day.weekday), \(number) \(Day.monthNames[month - 1]) \(year).")
  }

  package func row(_ entry: Entry, rank: Int? = nil, story: Item? = nil, replies: Int? = nil) -> Line {
    let item = entry.item
    let facts = [
      item.type == "story" ? nil : item.type, item.score.map { $0.counting("point") },
      item.descendants.map { max(0, $0).counting("comment") },
      replies?.counting("reply", "replies"), item.site.map { "from \($0)" }, item.by.map { "by \($0)" },
    ]
    return Line(
      (rank.map { "Number \($0). " } ?? "") + Self.sentence([item.name(in: story)]) + " "
        + Self.sentence(facts + state(of: entry)))
  }

  /// Each row's lines. Those from `foldedDepth` down have only their first words, and their number of replies.
  package func lines(_ rows: [Discussion.Row], foldedDepth: Int = .max) -> [[Line]] {
    let submitter = rows.first.flatMap { $0.depth == 0 ? $0.entry.item.by : nil }
    let authors = Dictionary(rows.map { ($0.entry.item.id, $0.entry.item.by) }) { first, _ in first }
    return rows.map { row in
      let item = row.entry.item
      if item.type == "pollopt" {
        return [
          Line(
            "Poll option: "
              + Self.sentence([item.text.map(Markup.plainLine), max(0, item.points).counting("vote")]))
        ]
      }
      let isFolded = row.depth >= foldedDepth
      let text = isFolded ? [Line(row.firstWords)] : lines(of: Markup.blocks(item.text ?? ""))
      guard row.depth > 0 else {
        return [self.row(row.entry)]
          + [item.time.map { "Posted \(theme.moment($0))." }, item.url?.nonEmpty.map { "Link: \($0)" }]
          .compactMap { $0.map { Line($0) } } + text
      }
      let opening =
        row.isPlaceholder ? "A \(row.absence) comment" : "Comment by \(item.by ?? "an unknown author")"
      let facts = [
        opening, item.by != nil && item.by == submitter ? "the submitter" : nil, "depth \(row.depth)",
        row.depth > 1 ? item.parent.flatMap { authors[$0] ?? nil }.map { "replying to \($0)" } : nil,
        item.time.map(theme.moment), isFolded ? row.replies.counting("reply", "replies") : nil,
      ]
      return [Line(), Line(Self.sentence(facts + state(of: row.entry)))] + text
    }
  }

  package func lines(of blocks: [Block]) -> [Line] { blocks.flatMap(lines(ofBlock:)) }

  private func state(of entry: Entry) -> [String?] {
    [
      entry.item.dead ? "dead" : nil, entry.isRead ? "read" : "unread",
      entry.isBookmarked ? "bookmarked" : nil, "id \(entry.item.id)",
    ]
  }

  private func lines(ofBlock block: Block) -> [Line] {
    let text = block.runs.map(\.text).joined()
    switch block {
    case .code: return (["Code:"] + text.lines + ["End of code."]).map { Line($0) }
    case .paragraph(_, let depth) where depth > 0: return [Line("Quote: \(text.trimmed) End of quote.")]
    default: return [Line(text.trimmed)]
    }
  }

  private static func sentence(_ parts: [String?]) -> String {
    let text = parts.compactMap(\.self).joined(separator: ", ")
    return text.last.map(".?!".contains) == true ? text : text + "."
  }
}
