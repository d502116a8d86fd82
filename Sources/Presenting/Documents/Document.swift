import Basics
import HackerNews
import Platform
import Services

/// What results can be written as, other than text for a terminal.
package enum Format: String, CaseIterable, Sendable {
  case markdown, html, csv, svg, json, parquet

  /// The one that a file's ending stands for.
  package init?(ending: String) {
    self.init(
      rawValue: ["md": "markdown", "htm": "html", "jsonl": "json", "ndjson": "json"][ending] ?? ending)
  }
}

/// An item in a document's list.
package struct DocumentRow {
  package let item: Item
  /// A comment's story.
  package var story: Item?
  /// Said after its counts.
  package var remark: String?
  /// The live comments below a comment.
  package var replies: Int?
  /// Shown below it.
  package var quote: [Block] = []
  /// For CSV, the value of the document's own column.
  package var extra: String?
  /// Whether a heading has just named its story.
  package var isUnderStory = false

  package init(_ item: Item, story: Item? = nil, extra: String? = nil) {
    self.item = item
    self.story = story
    self.extra = extra
  }

  /// With its first words and its size.
  package init(outlining row: Discussion.Row) {
    self.init(row.entry.item)
    replies = row.replies
    quote = [.paragraph([Run(row.isPlaceholder ? "[\(row.absence)]" : row.firstWords)], quoteDepth: 0)]
  }

  var title: String { item.name(in: isUnderStory ? nil : story) }

  /// What is said after its counts.
  var remarks: [String] {
    [remark, replies.flatMap { $0 > 0 ? $0.counting("reply", "replies") : nil }].compactMap(\.self)
  }
}

/// What each format makes of a document's parts.
protocol DocumentStyle {
  func opening(title: String) -> [String]
  func heading(_ text: String) -> [String]
  func text(_ blocks: [Block]) -> [String]
  /// What goes before and after the rows of a list.
  var listFrame: (opening: [String], closing: [String]) { get }
  func lines(of row: DocumentRow) -> [String]
  /// A story's title is the document's, so it is not repeated.
  func lines(ofThread row: Discussion.Row, story: Item?) -> [String]
  var closing: [String] { get }
}

/// A list or a thread to take away, written a part at a time. Text from the site or the user stays text.
package final class Document {
  private let style: any DocumentStyle
  private let output: () -> Output
  private var title: String?
  private var lastHeading: String?
  private var isInList = false

  /// `extraColumn` names a column that CSV has for this kind of list alone, and `hasComments` gives it two more. Nil for a format without documents.
  package init?(
    _ format: Format, title: String, extraColumn: String? = nil, hasComments: Bool = true,
    calendar: LocalCalendar,
    output: @escaping () -> Output
  ) {
    switch format {
    case .markdown: style = MarkdownStyle(calendar: calendar)
    case .html: style = HTMLStyle(calendar: calendar)
    case .csv: style = CSVStyle(extraColumn: extraColumn, hasComments: hasComments)
    case .svg, .json, .parquet: return nil
    }
    self.title = title
    self.output = output
  }

  /// The same heading twice in a row is written once.
  package func heading(_ text: String) throws {
    guard text != lastHeading else { return }
    lastHeading = text
    try write(style.heading(text))
  }

  package func text(_ blocks: [Block]) throws { try write(style.text(blocks)) }

  package func add(_ row: DocumentRow) throws {
    if !isInList { try write(style.listFrame.opening) }
    isInList = true
    for line in style.lines(of: row) { try output().line(line) }
  }

  package func add(_ row: Discussion.Row, in story: Item?) throws {
    try write(style.lines(ofThread: row, story: story))
  }

  /// With `mayBeEmpty`, a document without any part is not written at all, so that cron sends no mail.
  package func finish(mayBeEmpty: Bool = false) throws {
    if title != nil {
      guard !mayBeEmpty else { return }
      try text([.paragraph([Run("Nothing was found.")], quoteDepth: 0)])
    }
    try write(style.closing)
  }

  private func write(_ lines: [String]) throws {
    let before = title.map(style.opening) ?? (isInList ? style.listFrame.closing : [])
    title = nil
    isInList = false
    for line in before + lines { try output().line(line) }
  }
}

extension Discussion.Row {
  /// Who wrote a reply and when, or a poll option's votes.
  func byline(calendar: LocalCalendar, submitter: String? = nil) -> String {
    let item = entry.item
    if item.type == "pollopt" { return max(0, item.points).counting("vote") }
    let author = isPlaceholder ? "[\(absence)]" : item.by ?? "(unknown)"
    let isSubmitter = !isPlaceholder && item.by != nil && item.by == submitter
    return author + (isSubmitter ? " (submitter)" : "")
      + (item.time.map { ", " + calendar.dateAndTime($0) } ?? "")
  }
}

extension Item {
  /// "12 points", "by pg" and the date, as far as they are known.
  func facts(calendar: LocalCalendar) -> [String] {
    [score?.counting("point"), by.map { "by " + $0 }, time.map(calendar.dateAndTime)].compactMap(\.self)
  }

  /// What to call the link to its page on the site.
  var discussionLabel: String { descendants.map { max(0, $0).counting("comment") } ?? "discussion" }
}
