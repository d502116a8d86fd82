import Basics
import HackerNews
import SearchText

extension Theme {
  /// A saved article: its title and source, its text, and the targets of its numbered links.
  package func lines(_ article: Article, of story: Item?, fitsScreen: Bool) -> [Line] {
    let width = min(100, proseWidth)
    var prose = ProseLayout(theme: self, width: width)
    prose.fitsScreen = fitsScreen
    let words = article.blocks.reduce(0) { $0 + FoldedText($1.plainText).terms.count }
    let facts = joined([
      Line(words.counting("word"), .dim), Line("saved \(calendar.day(of: article.fetched))", .dim),
    ])
    let head = [
      Line(article.title ?? story?.plainTitle ?? "(untitled)", .bold), Line(article.url, .underline), facts,
    ]
    let links = zip(1..., Markup.links(in: article.blocks)).map {
      Line("[\($0)]", [.bold, .accent]) + Line($1, .underline)
    }
    func wrapped(_ lines: [Line]) -> [Line] {
      lines.flatMap { $0.wrapped(to: width, keepsLinksWhole: !fitsScreen) }
    }
    return wrapped(head) + [Line()] + prose.lines(of: article.blocksBelowTitle, numbersLinks: true)
      + (links.isEmpty ? [] : [Line()] + wrapped(links))
  }
}
