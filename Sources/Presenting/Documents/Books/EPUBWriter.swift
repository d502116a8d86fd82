import Basics
import HackerNews
import Platform
import Services

/// An EPUB 3. The list is written last, since only then is it known in which file each listed comment lies.
final class EPUBWriter: DocumentWriter {
  /// Something that is not split between two files.
  private struct Piece {
    var target: InnerLink.Target?
    /// About, in bytes.
    var size = 300
    let html: (DocumentMarkup) -> HTML
  }

  private static let mostRows = 20_000
  /// E-readers lay out a whole file at once, and some refuse one of 300 KB.
  private static let bytesPerFile = 150_000
  private static let deepestIndent = 7

  private let calendar: LocalCalendar
  private let container: EPUBContainer
  private var title = ""
  private var list: [Piece] = []
  private var rowCount = 0
  private var files: [InnerLink.Target: String] = [:]

  init(calendar: LocalCalendar, output: @escaping () -> Output) {
    self.calendar = calendar
    container = EPUBContainer(time: calendar.now, output: output)
  }

  private var markup: DocumentMarkup {
    DocumentMarkup(calendar: calendar, prose: ProseWriter(for: .epub), address: address)
  }

  func begin(title: String) {
    self.title = title.trimmed.nonEmpty ?? "Hacker News"
    list.append(Piece { _ in "<h1>\(title)</h1>" })
  }

  func heading(_ text: String) { list.append(Piece { _ in "<h2>\(text)</h2>" }) }

  func text(_ blocks: [Block]) { list += blocks.map(piece) }

  func add(_ row: DocumentRow) throws {
    rowCount += 1
    guard rowCount <= Self.mostRows else {
      throw Failure.usage("an EPUB lists at most \(Self.mostRows.grouped) items; ask for fewer")
    }
    let size = row.quote.reduce(500) { $0 + $1.plainText.utf8.count }
    list.append(Piece(size: size) { #"<div class="listed">\#($0.entry(row))</div>"# })
  }

  func add(thread rows: [Discussion.Row], of story: Item?) {
    if let story { list.append(Piece { $0.head(of: story) }) }
    list += pieces(of: rows.filter { $0.depth > 0 }, on: story, id: story?.id ?? 0, exit: nil)
  }

  func add(_ chapter: EnclosedChapter) throws {
    var pieces = [Piece(size: chapter.story?.text?.utf8.count ?? 0) { $0.opening(of: chapter) }]
    var parts: [InnerLink] = []
    if chapter.article != nil {
      pieces += [heading(chapter.articleHeading, as: .article(chapter.id))] + chapter.articleBlocks.map(piece)
      parts = [InnerLink("Article", .article(chapter.id)), InnerLink("Comments", .comments(chapter.id))]
    }
    pieces.append(heading(chapter.commentsHeading, as: .comments(chapter.id)))
    pieces += self.pieces(of: chapter.comments, on: chapter.story, id: chapter.id, exit: chapter.exits.first)
    pieces.append(Piece(size: 0) { $0.ways(chapter.exits) })
    let start = InnerLink(chapter.title, .story(chapter.id))
    container.chapterFiles += try write(pieces, as: start)
    container.contents.append(EPUBContainer.Heading(markup.link(start), parts: parts.map(markup.link)))
    for id in chapter.comments.map(\.entry.item.id) where !chapter.listedIds.contains(id) {
      files[.comment(id, in: chapter.id)] = nil
    }
  }

  func finish() throws {
    let start = InnerLink(title, .list)
    container.chapterFiles.insert(contentsOf: try write(list, as: start), at: 0)
    container.contents.insert(EPUBContainer.Heading(markup.link(start), parts: []), at: 0)
    try container.finish(title: title)
  }

  private func heading(_ text: String, as target: InnerLink.Target) -> Piece {
    Piece(target: target) { $0.heading(text, as: target) }
  }

  private func piece(of block: Block) -> Piece {
    Piece(size: block.plainText.utf8.count + 50) { $0.prose.html(of: [block]) }
  }

  /// A book cannot fold, so each comment leads past its branch. The last branch leads to `exit`.
  private func pieces(of rows: [Discussion.Row], on story: Item?, id: Int, exit: InnerLink?) -> [Piece] {
    func target(_ position: Int) -> InnerLink.Target { .comment(rows[position].entry.item.id, in: id) }
    let parents = rows.parentPositions
    var onward = exit.map { InnerLink($0.label.lowercased(), $0.target) }
    return rows.indices.reversed().map { position in
      let row = rows[position]
      let parent = parents[position].map {
        InnerLink("to " + (rows[$0].entry.item.by ?? "parent"), target($0))
      }
      let links = [parent, onward].compactMap(\.self)
      if parent == nil { onward = InnerLink("next branch", target(position)) }
      return Piece(target: target(position), size: 300 + (row.entry.item.text?.utf8.count ?? 0)) {
        Self.comment(row, submitter: story?.by, links: links, in: $0)
      }
    }.reversed()
  }

  private static func comment(
    _ row: Discussion.Row, submitter: String?, links: [InnerLink], in markup: DocumentMarkup
  ) -> HTML {
    let item = row.entry.item
    let byline: HTML = "<b>\(row.byline(calendar: markup.calendar, submitter: submitter))</b>"
    let level: [HTML] = row.depth > deepestIndent ? ["level \(row.depth)"] : []
    return """
      <div class="comment depth-\(min(row.depth, deepestIndent))" id="\(item.id)">\
      \(markup.facts([byline] + level + links.map(markup.link)))\(markup.prose.html(ofMarkup: item.text))</div>
      """
  }

  /// Returns the names of the files that it took.
  private func write(_ pieces: [Piece], as start: InnerLink) throws -> [String] {
    var parts = [(name: address(of: start.target), pieces: [Piece]())]
    var size = 0
    for piece in pieces {
      if size > Self.bytesPerFile, piece.size > 0 {
        parts.append(("\(start.target.anchor)-\(parts.count + 1).xhtml", []))
        size = 0
      }
      size += piece.size
      parts[parts.count - 1].pieces.append(piece)
      if let target = piece.target { files[target] = parts[parts.count - 1].name }
    }
    let markup = markup
    for part in parts {
      try container.addPage(
        part.name, title: start.label, body: "\(part.pieces.map { $0.html(markup) + "\n" })")
    }
    return parts.map(\.name)
  }

  private func address(of target: InnerLink.Target) -> String {
    switch target {
    case .list, .story: target.anchor + ".xhtml"
    case .article(let story), .comments(let story), .comment(_, let story):
      files[target].map { "\($0)#\(target.anchor)" } ?? address(of: .story(story))
    }
  }
}
