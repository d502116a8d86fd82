import Basics
import HackerNews
import Services

/// Lays out a thread's answers: its title, then each comment in full under its author, date and link.
package struct AnswerLayout {
  private static let longestLine = 100
  private static let margin = Line("  ")

  private let theme: Theme
  private let isPlain: Bool

  package init(theme: Theme, isPlain: Bool) {
    self.theme = theme
    self.isPlain = isPlain
  }

  package func lines(_ thread: ThreadOfHits) -> [Line] {
    guard !isPlain else { return thread.hits.flatMap(plainLines) }
    return heading(of: thread.story) + [Line()] + thread.hits.flatMap { lines($0) + [Line()] }
  }

  private func heading(of story: Item?) -> [Line] {
    guard let story else { return [Line("A thread that is not archived", .bold)] }
    let facts = theme.joined([
      story.score.map { Line($0.counting("point"), .accent) },
      story.descendants.map { Line(max(0, $0).counting("comment"), .dim) }, Line("id \(story.id)", .dim),
    ])
    return theme.headline(Entry(story)).adding(.bold).wrapped(to: theme.proseWidth)
      + facts.wrapped(to: theme.proseWidth)
  }

  private func lines(_ hit: Hit) -> [Line] {
    let comment = hit.entry.item
    let width = theme.proseWidth - Self.margin.width
    let heading = theme.joined([
      Line(comment.by ?? "(unknown)", .bold),
      comment.time.map { Line("\(theme.calendar.day(of: $0))", .dim) },
      hit.replies.flatMap { $0 > 0 ? Line($0.counting("reply", "replies"), .dim) : nil },
      Line(comment.discussionURL, .dim),
    ])
    let text = ProseLayout(theme: theme, width: min(width, Self.longestLine)).lines(html: comment.text ?? "")
    return (heading.wrapped(to: width) + text).map { $0.width == 0 ? $0 : Self.margin + $0 }
  }

  private func plainLines(_ hit: Hit) -> [Line] {
    let comment = hit.entry.item
    let plain = PlainLayout(theme: theme)
    let source =
      (comment.time.map { "Posted \(theme.calendar.day(of: $0)). " } ?? "") + "Link: " + comment.discussionURL
    return [plain.row(hit.entry, story: hit.story, replies: hit.replies), Line(source)]
      + plain.lines(of: Markup.blocks(comment.text ?? "")) + [Line()]
  }
}
