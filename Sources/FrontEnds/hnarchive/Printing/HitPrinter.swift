import Basics
import Documents
import HackerNews
import Services
import TerminalText

/// Prints stories and comments with what made them match, under headings, to the terminal or a document.
final class HitPrinter {
  /// Whether the hits are of saved articles.
  var showsArticles = false
  private let context: Context
  private let highestId: Int
  private var lastHeading: String?
  private var isAtStart: Bool
  private var needsHeader = true
  private var console: Console { context.console }

  /// With `follows`, something has been printed before.
  init(_ context: Context, highestId: Int, follows: Bool = false) {
    self.context = context
    self.highestId = highestId
    isAtStart = !follows
  }

  func print(_ news: WatchNews, extra: String) throws {
    guard !context.wantsJSON else { return try news.jsonRows.forEach(context.print(json:)) }
    console.theme.highlighter = news.highlighter
    for hit in news.hits { try print(hit, under: news.heading, extra: extra) }
  }

  /// `extra` is for CSV.
  func print(_ hit: Hit, under heading: String? = nil, extra: String? = nil) throws {
    let item = hit.entry.item
    let whole = try context.arguments.has(.full) ? wholeText(of: item) : nil
    let excerpt = whole != nil || hit.snippet == item.plainTitle ? nil : hit.snippet.nonEmpty
    if let document = context.document {
      if let heading { try document.heading(heading) }
      var row = DocumentRow(item, story: hit.story, extra: extra)
      row.remark = item.time.map { context.calendar.day(of: $0).description }
      row.quote = whole ?? excerpt.map { [.paragraph([Run($0)], quoteDepth: 0)] } ?? []
      return try document.add(row)
    }
    try context.startPager()
    if let heading, heading != lastHeading {
      try console.print((isAtStart ? [] : [Line()]) + [Line(heading, .bold)])
      lastHeading = heading
    }
    isAtStart = false
    guard !context.isPlain else {
      let plain = PlainLayout(theme: console.theme)
      return try console.print(
        [plain.row(hit.entry, story: hit.story)]
          + (whole.map(plain.lines) ?? [excerpt].compactMap { $0.map { Line($0) } }))
    }
    let layout = ListLayout(theme: console.theme, highestId: highestId, showsDates: true)
    if needsHeader { try console.print(layout.header) }
    needsHeader = false
    try console.print(
      layout.rows(hit.entry, story: hit.story, excerpt: excerpt) + (whole.map(layout.details) ?? []))
  }

  private func wholeText(of item: Item) throws -> [Block] {
    try showsArticles ? context.services.article(of: item).blocks : Markup.blocks(item.text ?? "")
  }
}

extension Context {
  func present(_ results: SearchResults) throws {
    guard !wantsJSON else { return try present(results.page, printRow: print(json:)) }
    console.theme.highlighter = results.highlighter
    let printer = HitPrinter(self, highestId: results.highestId)
    printer.showsArticles = results.request.scope == .articles
    try present(results.page) { hit in
      try printer.print(hit, under: hit.isUnasked ? console.theme.looseHeading.text : nil)
    }
  }
}
