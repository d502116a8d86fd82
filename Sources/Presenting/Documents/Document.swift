import Basics
import HackerNews
import Platform
import Services

/// What each format makes of a document's parts.
protocol DocumentWriter: AnyObject {
  func begin(title: String) throws
  func heading(_ text: String) throws
  func text(_ blocks: [Block]) throws
  func add(_ row: DocumentRow) throws
  /// A story's title is the document's or a heading, so it is not repeated.
  func add(thread rows: [Discussion.Row], of story: Item?) throws
  func add(_ chapter: EnclosedChapter) throws
  func finish() throws
}

/// A list or a thread to take away, written a part at a time. Text from the site or the user stays text.
package final class Document {
  private let writer: any DocumentWriter
  private let enclosures: Enclosures?
  /// Nil once it is written.
  private var title: String?
  private var lastHeading: String?

  /// `extraColumn` names a column that CSV has for this kind of list alone, and `hasComments` gives it two more. Nil for a format without documents.
  package init?(
    _ format: Format, title: String, extraColumn: String? = nil, hasComments: Bool = true,
    enclosing enclosures: Enclosures? = nil, calendar: LocalCalendar, output: @escaping () -> Output
  ) {
    switch format {
    case .markdown:
      writer = LineWriter(MarkdownStyle(calendar: calendar, hasChapters: enclosures != nil), output: output)
    case .html: writer = LineWriter(HTMLStyle(calendar: calendar), output: output)
    case .csv:
      writer = LineWriter(CSVStyle(extraColumn: extraColumn, hasComments: hasComments), output: output)
    case .epub: writer = EPUBWriter(calendar: calendar, output: output)
    case .svg, .json, .parquet: return nil
    }
    self.title = title
    self.enclosures = enclosures
  }

  /// The same heading twice in a row is written once.
  package func heading(_ text: String) throws {
    guard text != lastHeading else { return }
    lastHeading = text
    try begun().heading(text)
  }

  package func text(_ blocks: [Block]) throws { try begun().text(blocks) }

  package func add(_ row: DocumentRow) throws { try begun().add(try enclosures?.enclose(row) ?? row) }

  /// A row for each, with a comment's text.
  package func add(itemsWith ids: [Int], from services: Services) throws {
    let missing = Set(try services.unarchived(among: ids))
    for id in ids.uniqued {
      let item = try missing.contains(id) ? Item(id: id) : services.item(id)
      var row = DocumentRow(item, story: item.story == nil ? nil : try services.story(of: item))
      row.isArchived = !missing.contains(id)
      if item.isComment { row.quote = Markup.blocks(item.text ?? "") }
      try add(row)
    }
  }

  package func add(thread rows: [Discussion.Row], of story: Item?) throws {
    try begun().add(thread: rows, of: story)
  }

  /// With `mayBeEmpty`, a document without any part is not written at all, so that cron sends no mail.
  package func finish(mayBeEmpty: Bool = false) throws {
    if title != nil {
      guard !mayBeEmpty else { return }
      try text([.plain("Nothing was found.")])
    }
    if let lacks = enclosures?.lacks { try text([.plain(lacks)]) }
    try enclosures?.forEachChapter(writer.add)
    try writer.finish()
  }

  private func begun() throws -> any DocumentWriter {
    if let title { try writer.begin(title: title) }
    title = nil
    return writer
  }
}

extension Block {
  package static func plain(_ text: String) -> Block { .paragraph([Run(text)], quoteDepth: 0) }
}
