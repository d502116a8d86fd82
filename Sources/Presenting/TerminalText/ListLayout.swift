import Basics
import HackerNews
import Platform
import Services

/// Lays out lists of stories and comments in aligned columns.
package struct ListLayout {
  private let theme: Theme
  private let idWidth: Int
  private let showsDates: Bool
  private let rankWidth: Int

  /// `highestId` and `highestRank` size their columns; a rank of 0 leaves that column out.
  package init(theme: Theme, highestId: Int, showsDates: Bool = false, highestRank: Int = 0) {
    self.theme = theme
    idWidth = max(2, String(highestId).count)
    // On a narrow screen the title needs the room.
    self.showsDates = showsDates && theme.hasRoom(for: 70)
    rankWidth = highestRank == 0 ? 0 : String(highestRank).count + 2
  }

  package var header: Line {
    Line(
      .spaces(rankWidth + 2) + cells(points: "pts", comments: "cmts", id: "id", date: "date") + "title", .dim)
  }

  package func heading(for day: Day) -> Line { theme.heading(for: day) }

  /// A story's row, or a comment's under its `story`, with an `excerpt` of its text below.
  package func rows(
    _ entry: Entry, rank: Int? = nil, story: Item? = nil, excerpt: String? = nil, replies: Int? = nil
  ) -> [Line] {
    let item = entry.item
    let lead =
      Line((rank.map { "\($0). " } ?? "").rightAligned(in: rankWidth), .dim) + theme.marks(entry)
      + Line((item.score.map(String.init) ?? "").rightAligned(in: 5), .accent)
      + Line(
        String(
          cells(
            points: "", comments: (replies ?? item.descendants).map { String(max(0, $0)) } ?? "",
            id: String(item.id),
            date: item.time.map { theme.calendar.day(of: $0).description } ?? ""
          ).dropFirst(5)), .dim)
    let headline = item.isComment ? theme.byline(ofComment: item, in: story) : theme.headline(entry)
    let below = excerpt.map { details(theme.highlighted(Line($0))) } ?? []
    return headline.hanging(from: lead, width: theme.width) + below
  }

  /// A comment's row below that of its story, which it need not name.
  package func rows(belowItsStory hit: Hit, excerpt: String?) -> [Line] {
    var entry = hit.entry
    entry.item.story = nil
    return rows(entry, excerpt: excerpt, replies: hit.replies)
  }

  /// Further lines under a row's title.
  package func details(_ line: Line) -> [Line] {
    let indent = header.width - "title".count
    return line.hanging(
      from: Line(.spaces(theme.hasRoom(for: 110) ? indent : min(indent, 8))), width: theme.width)
  }

  /// A whole text under a row's title.
  package func details(_ blocks: [Block]) -> [Line] {
    guard !blocks.isEmpty else { return [] }
    let prose = ProseLayout(theme: theme, width: min(theme.proseWidth, 108) - 8)
    return prose.lines(of: blocks, numbersLinks: false).map { Line(.spaces(8)) + $0 } + [Line()]
  }

  private func cells(points: String, comments: String, id: String, date: String) -> String {
    points.rightAligned(in: 5) + comments.rightAligned(in: 5) + "  " + id.rightAligned(in: idWidth) + "  "
      + (showsDates ? date + .spaces(12 - date.count) : "")
  }
}

extension Theme {
  /// Two columns: bookmarked, and read.
  package func marks(_ entry: Entry) -> Line {
    Line([
      Span(entry.isBookmarked ? glyphs.bookmark : " ", .accent), Span(entry.isRead ? glyphs.read : " ", .dim),
    ])
  }

  package func heading(for day: Day) -> Line {
    let relative = [0: " (today)", 1: " (yesterday)"][day.distance(to: calendar.today)] ?? ""
    return Line("\(day.weekday) \(day)", .bold) + Line(relative, .dim)
  }

  package var looseHeading: Line {
    Line("Loose matches", .bold) + Line(" (other spellings, or other or fewer words)", .dim)
  }

  /// A story's title, kind and site.
  package func headline(_ entry: Entry) -> Line {
    let item = entry.item
    let labels = [
      item.type == "job" || item.type == "poll" ? item.type : nil, item.dead ? "dead" : nil,
      item.deleted ? "deleted" : nil,
    ]
    let title = item.plainTitle?.nonEmpty ?? (item.type == "pollopt" ? item.text.map(Markup.plainLine) : nil)
    return highlighted(Line(title ?? "(untitled)", entry.isRead && dimsRead ? .dim : []))
      + Line(labels.compactMap { $0.map { " [\($0)]" } }.joined(), .dim)
      + highlighted(Line(item.site.map { " (\($0))" } ?? "", .dim))
  }

  /// A bookmark's tags and note; nil if it has neither.
  package func remarks(on bookmark: Bookmark) -> Line? {
    guard !bookmark.tags.isEmpty || bookmark.note != nil else { return nil }
    return highlighted(
      Line(bookmark.tags.map { "#\($0) " }.joined(), .accent) + Line(bookmark.note ?? "", .italic))
  }

  package func byline(ofComment item: Item, in story: Item?) -> Line {
    let place = story?.plainTitle.map { "on: \($0)" } ?? item.story.map { "on story \($0)" } ?? "commented"
    return Line(item.by ?? "[deleted]", .bold) + Line(" " + place + (item.dead ? " [dead]" : ""), .dim)
  }
}

extension Theme {
  fileprivate func hasRoom(for columns: Int) -> Bool { width.map { $0 >= columns } ?? true }
}
