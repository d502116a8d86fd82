import Basics
import Documents
import HackerNews
import Services
import TerminalText

extension Command {
  static let show = Command(
    name: "show", summary: "Print a story with its comments, or a comment in its place", forms: ["ID..."],
    details: """
      ID is a number or a link to the item, or - for those on standard input. On a terminal, what is printed is marked as read; in a pager, only its \
      first screen.
      """,
    examples: [
      "show 8863", "show 8863 --outline --sort replies",
      "show 'https://news.ycombinator.com/item?id=8863' --depth 1",
      "show 8863 9224 --with-comments --output two.epub",
    ], readsIds: true
  ) {
    Variant(
      ThreadRequest.self, and: [Signature](itemIds, ChapterRequest.maxComments, markAll, markNone, .fetch),
      without: [Signature](.id),
      formats: .documents
    ) {
      request, context in
      try context.arguments.forbid([markNone.signature], with: markAll)
      let ids = try context.arguments.value(of: itemIds)
      try context.fetchIfAsked(.threads(around: ids)) { try printThreads(ids, as: request, context) }
    }
  }
}

private let itemIds = Parameter.id.repeated.asWords("an item id")
private let markAll = Parameter.flag("mark", "Mark all that is printed as read")
private let markNone = Parameter.flag("no_mark", "Do not mark anything as read")

/// Of several ids, those that are archived are printed, and then the command fails for the others.
private func printThreads(_ ids: [Int], as asked: ThreadRequest, _ context: Context) throws {
  let services = context.services
  let missing = try services.unarchived(among: ids)
  let archived = ids.filter(Set(ids).subtracting(missing).contains)
  if archived.isEmpty { throw ServiceError.itemNotArchived(ids[0]) }
  let marksAll = context.arguments.has(markAll)
  let marksRead = marksAll || (context.console.isTerminal && !context.arguments.has(markNone))
  let title =
    ids.count > 1 ? "Hacker News threads" : try services.story(of: services.item(ids[0])).name(in: nil)
  let mostComments = try context.arguments[ChapterRequest.maxComments] ?? .max
  var readIds: [Int] = []
  var visits: [(id: Int, newestId: Int)] = []
  let isBook = context.enclosures != nil || context.format == .epub
  if isBook {
    guard !asked.isOutline else {
      throw Failure.usage("a book has no outline; --depth 1 leaves out the replies")
    }
    var chapters = try ChapterRequest(context.arguments)
    chapters.thread = asked
    context.enclosures = Enclosures(chapters, services: services)
    context.enclosures?.onChapter = { readIds += $0.rows.filter { !$0.isPlaceholder }.map(\.entry.item.id) }
  }
  try context.printResults(titled: title, extraColumn: "depth") {
    if isBook, let document = context.document { return try document.add(itemsWith: ids, from: services) }
    for (position, id) in archived.enumerated() {
      var request = asked
      request.id = id
      var (page, discussion) = try services.thread(request)
      if mostComments < .max { page.rows = page.rows.shortened(to: mostComments, keeping: [id]) }
      if ids.count > 1 {
        try context.document?.heading(discussion.rows.first?.entry.item.name(in: nil) ?? "")
      }
      if position > 0, context.format == nil { try context.console.print() }
      let focusDepth = page.rows.first { $0.entry.item.id == id }?.depth ?? 0
      let foldedDepth = request.isOutline ? focusDepth + 1 : .max
      let seenCount = max(
        position == 0 ? 1 : 0, try print(page, of: discussion, foldedDepth: foldedDepth, context: context))
      guard marksRead else { continue }
      if discussion.story?.id == id { visits.append((id, discussion.newestId)) }
      // Whoever has seen a comment's first words has not read it.
      let whole = page.rows.filter { $0.depth < foldedDepth }
      let read = whole.prefix(marksAll ? .max : seenCount)
      readIds += read.filter { !$0.isPlaceholder }.map(\.entry.item.id)
      guard seenCount > 0,
        whole.dropFirst(read.count).contains(where: { !$0.isPlaceholder && !$0.entry.isRead })
      else { continue }
      context.hint("Only the first screen is marked as read; 'hnarchive show \(id) --mark' marks it all.")
    }
  }
  // Nothing is marked unless it was written.
  if marksRead { try services.mark(readIds, read: true) }
  for (id, newestId) in visits { try services.noteVisit(to: id, newestId: newestId) }
  for id in missing.dropLast() { context.console.hint("hnarchive: \(ServiceError.itemNotArchived(id))") }
  if let last = missing.last { throw ServiceError.itemNotArchived(last) }
}

/// Returns how many of the rows are sure to be on screen. Comments from `foldedDepth` down get only their first words.
private func print(
  _ page: Page<Discussion.Row>, of discussion: Discussion, foldedDepth: Int, context: Context
) throws -> Int {
  if context.wantsJSON {
    try context.present(page, printRow: context.print(json:))
  } else if let document = context.document {
    let isFolded = { (row: Discussion.Row) in
      row.depth >= foldedDepth && row.entry.item.isComment && context.format != .csv
    }
    try document.add(thread: page.rows.filter { !isFolded($0) }, of: discussion.story)
    for row in page.rows where isFolded(row) { try document.add(DocumentRow(outlining: row)) }
    context.tell(about: page)
  } else {
    let console = context.console
    let rows = try lines(of: page.rows, in: discussion, foldedDepth: foldedDepth, context: context)
    try context.startPager()
    defer { context.tell(about: page) }
    return try rows.count { lines in
      try console.print(lines)
      return !console.isPastFirstScreen
    }
  }
  return page.rows.count
}

/// Each row's lines.
private func lines(of rows: [Discussion.Row], in discussion: Discussion, foldedDepth: Int, context: Context)
  throws -> [[Line]]
{
  let theme = context.console.theme
  let related = try discussion.story.flatMap { story in
    try context.services.relatedCounts(of: story).map {
      theme.lines(of: $0, hint: "hnarchive related \(story.id)")
    }
  }
  if context.isPlain {
    var lines = PlainLayout(theme: theme).lines(rows, foldedDepth: foldedDepth)
    if let related, !lines.isEmpty { lines[0].insert(contentsOf: related, at: 1) }
    return lines
  }
  var layout = ThreadLayout(discussion, theme: theme)
  layout.remarks = related ?? []
  return rows.enumerated().map { position, row in
    let previous = rows[safe: position - 1]?.entry.item
    let continuesOptions = previous?.type == "pollopt" && row.entry.item.type == "pollopt"
    let isFolded = row.depth >= foldedDepth
    let size = isFolded && row.replies > 0 ? Line(row.replies.counting("reply", "replies"), .accent) : nil
    return (previous == nil || continuesOptions ? [] : [layout.gap(before: row)])
      + layout.lines(row, tag: size, isFolded: isFolded)
  }
}
