import Basics
import Documents
import HackerNews
import Services
import TerminalText
import Wording

/// Prints stories and comments with what made them match, under headings, to the terminal or a document.
final class HitPrinter {
  /// Whether the hits are of saved articles.
  var showsArticles = false
  var showsWholeTexts: Bool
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
    showsWholeTexts = context.arguments.has(.full)
  }

  func print(_ news: WatchNews, extra: String, groupsThreads: Bool = false) throws {
    guard !context.wantsJSON else { return try news.jsonRows.forEach(context.print(json:)) }
    console.theme.highlighter = news.highlighter
    if groupsThreads {
      for thread in news.hits.byThread { try print(thread, under: news.heading, extra: extra) }
    } else {
      for hit in news.hits { try print(hit, under: news.heading, extra: extra) }
    }
  }

  /// In columns, the story has a row of its own, which its comments follow.
  func print(_ thread: ThreadOfHits, under heading: String? = nil, extra: String? = nil) throws {
    let hasStoryRow = thread.story != nil && context.document == nil && !context.isPlain
    if let story = thread.story, hasStoryRow {
      try begin(under: heading)
      try console.print(layout.rows(Entry(story)))
    }
    for hit in thread.hits { try print(hit, under: heading, extra: extra, isBelowItsStory: hasStoryRow) }
  }

  /// `extra` is for CSV.
  func print(_ hit: Hit, under heading: String? = nil, extra: String? = nil, isBelowItsStory: Bool = false)
    throws
  {
    let item = hit.entry.item
    let whole = try showsWholeTexts ? wholeText(of: item) : nil
    let excerpt = whole == nil || !hit.discussedWords.isEmpty ? hit.excerpt : nil
    if let document = context.document {
      if let heading { try document.heading(heading) }
      var row = DocumentRow(item, story: hit.story, extra: extra)
      row.remark = item.time.map { context.calendar.day(of: $0).description }
      row.replies = hit.replies
      row.isUnderStory = isBelowItsStory
      row.quote = (excerpt.map { [.plain($0)] } ?? []) + (whole ?? [])
      return try document.add(row)
    }
    try begin(under: heading)
    guard !context.isPlain else {
      let plain = PlainLayout(theme: console.theme)
      let row = plain.row(hit.entry, story: hit.story, replies: hit.replies)
      return try console.print([row] + (excerpt.map { [Line($0)] } ?? []) + (whole.map(plain.lines) ?? []))
    }
    let rows =
      isBelowItsStory
      ? layout.rows(belowItsStory: hit, excerpt: excerpt)
      : layout.rows(hit.entry, story: hit.story, excerpt: excerpt, replies: hit.replies)
    try console.print(rows + (whole.map(layout.details) ?? []))
  }

  private var layout: ListLayout { ListLayout(theme: console.theme, highestId: highestId, showsDates: true) }

  private func begin(under heading: String?) throws {
    try context.startPager()
    if let heading, heading != lastHeading {
      try console.print((isAtStart ? [] : [Line()]) + [Line(heading, .bold)])
      lastHeading = heading
    }
    isAtStart = false
    if needsHeader, !context.isPlain { try console.print(layout.header) }
    needsHeader = false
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
