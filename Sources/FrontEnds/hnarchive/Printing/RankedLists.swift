import Basics
import Documents
import Services
import TerminalText

extension Context {
  /// Prints one of the site's lists, each story with its place in it.
  func print(_ ranking: RankedList) throws {
    guard !wantsJSON else { return try ranking.stories.forEach(print(json:)) }
    let heading = heading(of: ranking.source)
    if let document {
      try document.heading(heading.text)
      for story in ranking.stories {
        try document.add(DocumentRow(story.entry.item, extra: String(story.rank)))
      }
      return
    }
    try startPager()
    if isPlain {
      let plain = PlainLayout(theme: console.theme)
      return try console.print(
        [Line(heading.text)] + ranking.stories.map { plain.row($0.entry, rank: $0.rank) })
    }
    let layout = ListLayout(
      theme: console.theme, highestId: ranking.highestId, highestRank: ranking.stories.last?.rank ?? 1)
    try console.print([heading, layout.header])
    for story in ranking.stories { try console.print(layout.rows(story.entry, rank: story.rank)) }
  }

  private func heading(of source: RankedList.Source) -> Line {
    switch source {
    case .frontPage(let day): return console.theme.heading(for: day) + Line(" (UTC) on the front page", .dim)
    case .feed(let feed, let time):
      let age = " as of \(calendar.dateAndTime(time)), \((calendar.now - time).asAge)"
      return Line("The \(feed.rawValue) feed", .bold) + Line(age, .dim)
    }
  }
}
