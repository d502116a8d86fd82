import Basics
import HackerNews

/// Lays out a discussion: the story, then each comment behind guides that show its depth.
package struct ThreadLayout {
  /// ProseLayout is hard to read in longer lines than this.
  private static let longestLine = 100

  package let theme: Theme
  package var fitsScreen = false
  /// Said below the story's counts.
  package var remarks: [Line] = []
  private let submitter: String?
  private let votes: Int

  package init(_ discussion: Discussion, theme: Theme) {
    self.theme = theme
    submitter = discussion.story?.by
    votes = discussion.rows.filter { $0.entry.item.type == "pollopt" }.reduce(0) {
      $0 + max(0, $1.entry.item.points)
    }
  }

  /// `tag` is added to a comment's heading. A folded comment has one line of its text.
  package func lines(_ row: Discussion.Row, tag: Line? = nil, isFolded: Bool = false) -> [Line] {
    let item = row.entry.item
    if item.type == "pollopt" { return option(item) }
    if row.depth == 0 { return story(row.entry) }
    // Past a third of the width, the depth is a number instead of more guides.
    let guides = min(row.depth - 1, theme.proseWidth / 6)
    let margin = Line(String(repeating: theme.glyphs.guide + " ", count: guides), .dim)
    let width = theme.proseWidth - margin.width
    let heading = theme.joined([
      guides < row.depth - 1 ? Line("depth \(row.depth)", .dim) : nil, author(row),
      item.time.map { Line(theme.moment($0), .dim) }, fitsScreen ? nil : Line(String(item.id), .dim),
      marks(row.entry), tag,
    ])
    let body = isFolded ? firstLine(of: row, width: width) : prose(item.text, width: width)
    return (heading.wrapped(to: width) + body).map { margin + $0 }
  }

  /// The empty line before a row.
  package func gap(before row: Discussion.Row) -> Line {
    let guides = row.entry.item.isComment ? min(row.depth - 1, theme.proseWidth / 6) : 0
    return Line(String(repeating: theme.glyphs.guide + " ", count: max(0, guides)), .dim)
  }

  private func firstLine(of row: Discussion.Row, width: Int) -> [Line] {
    guard let words = row.firstWords.nonEmpty else { return [] }
    return [Line(words, fitsScreen ? .dim : []).truncated(to: width, ellipsis: theme.glyphs.ellipsis)]
  }

  private func story(_ entry: Entry) -> [Line] {
    let item = entry.item
    var unread = entry
    unread.isRead = false
    unread.item.url = nil
    let facts = theme.joined([
      item.score.map { Line($0.counting("point"), .accent) }, item.by.map { Line("by \($0)") },
      item.time.map { Line(theme.moment($0), .dim) },
      item.descendants.map { Line(max(0, $0).counting("comment"), .dim) },
      Line("id \(item.id)", .dim), marks(entry),
    ])
    let link = item.url?.nonEmpty.map {
      Line($0, .underline).wrapped(to: theme.proseWidth, keepsLinksWhole: !fitsScreen)
    }
    let text = prose(item.text, width: theme.proseWidth)
    return theme.headline(unread).adding(.bold).wrapped(to: theme.proseWidth) + (link ?? [])
      + ([facts] + remarks).flatMap { $0.wrapped(to: theme.proseWidth) }
      + (text.isEmpty ? [] : [Line()] + text)
  }

  private func option(_ item: Item) -> [Line] {
    let score = max(0, item.points)
    let lead =
      Line(score.counting("vote").rightAligned(in: 11), .accent)
      + Line("\((score * 100 + votes / 2) / max(1, votes))%  ".rightAligned(in: 7), .dim)
    return Line(Markup.plainLine(item.text ?? "")).hanging(from: lead, width: theme.proseWidth)
  }

  private func author(_ row: Discussion.Row) -> Line {
    let item = row.entry.item
    let state = "[\(row.absence)]"
    guard !row.isPlaceholder else { return Line(state, .dim) }
    let isSubmitter = item.by != nil && item.by == submitter
    return Line(item.by ?? "(unknown)", isSubmitter ? [.bold, .accent] : .bold)
      + Line(isSubmitter ? " [OP]" : "", .accent) + Line(item.isLive ? "" : " " + state, .dim)
  }

  private func marks(_ entry: Entry) -> Line? {
    let showsRead = entry.isRead && !fitsScreen
    guard entry.isBookmarked || showsRead else { return nil }
    return Line([
      Span(entry.isBookmarked ? theme.glyphs.bookmark : "", .accent),
      Span(showsRead ? theme.glyphs.read : "", .dim),
    ])
  }

  private func prose(_ html: String?, width: Int) -> [Line] {
    var prose = ProseLayout(theme: theme, width: min(width, Self.longestLine))
    prose.fitsScreen = fitsScreen
    return prose.lines(html: html ?? "")
  }
}

extension Theme {
  /// A member's name, standing and self-description.
  package func lines(_ profile: Profile, fitsScreen: Bool = false) -> [Line] {
    let facts = joined([
      Line(profile.name, .bold), profile.karma.map { Line("\($0.grouped) karma", .accent) },
      profile.created.map { Line("joined \(calendar.day(of: $0))", .dim) },
    ])
    var prose = ProseLayout(theme: self, width: min(100, proseWidth))
    prose.fitsScreen = fitsScreen
    return facts.wrapped(to: proseWidth)
      + prose.lines(of: Markup.blocks(profile.about ?? ""), numbersLinks: false)
  }
}
