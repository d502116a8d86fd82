import Basics
import HackerNews
import Presentation
import SearchText
import Services

extension Context {
  /// Prints one of the site's lists, each story with its place in it.
  func print(_ ranking: Ranking) throws {
    guard !wantsJSON else { return try ranking.stories.forEach(print(json:)) }
    try startPager()
    let heading = heading(of: ranking.source)
    if arguments.has("--plain") {
      let plain = PlainLayout(theme: console.theme)
      return try console.print(
        [Line(heading.text)] + ranking.stories.map { plain.row($0.entry, rank: $0.rank) })
    }
    let layout = ListLayout(
      theme: console.theme, highestId: ranking.highestId, highestRank: ranking.stories.last?.rank ?? 1)
    try console.print([heading, layout.header])
    for story in ranking.stories { try console.print(layout.rows(story.entry, rank: story.rank)) }
  }

  /// Prints stories and comments with what made them match.
  func present(_ results: SearchResults) throws {
    guard !wantsJSON else { return try present(results.page, printRow: print(json:)) }
    console.theme.highlighter = results.highlighter
    let layout = ListLayout(theme: console.theme, highestId: results.highestId, showsDates: true)
    var needsHeader = true
    // Loose hits that were not asked for are set apart.
    var needsLooseHeading = results.request.matching == .exact
    try present(results.page) { hit in
      if needsHeader { try startPager() }
      if hit.match == .loose, needsLooseHeading {
        try console.print((needsHeader ? [] : [Line()]) + [console.theme.looseHeading])
        needsLooseHeading = false
      }
      if needsHeader { try console.print(layout.header) }
      needsHeader = false
      let excerpt = hit.snippet == hit.entry.item.plainTitle ? nil : hit.snippet.nonEmpty
      try console.print(layout.rows(hit.entry, story: hit.story, excerpt: excerpt))
    }
  }

  private func heading(of source: Ranking.Source) -> Line {
    switch source {
    case .frontPage(let day): return console.theme.heading(for: day) + Line(" on the front page", .dim)
    case .feed(let feed, let time):
      let age = " as of \(calendar.dateAndTime(time)), \((calendar.now - time).asAge)"
      return Line("The \(feed.rawValue) feed", .bold) + Line(age, .dim)
    }
  }
}
