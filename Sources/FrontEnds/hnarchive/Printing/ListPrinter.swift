import Basics
import Documents
import HackerNews
import Services
import TerminalText

/// Prints stories under day headings, and the other sections of a catch-up.
final class ListPrinter {
  private let context: Context
  private let layout: ListLayout
  private var isAtStart = true
  private var needsHeader = true
  private var watchPrinter: HitPrinter?
  private var console: Console { context.console }

  init(_ context: Context) throws {
    self.context = context
    layout = ListLayout(theme: context.console.theme, highestId: try context.services.highestId())
  }

  func print(_ listed: DayOfStories) throws {
    guard !context.wantsJSON else { return try listed.stories.forEach(context.print(json:)) }
    if let document = context.document {
      try document.heading(CatchupSection.stories(listed).heading)
      for story in listed.stories { try document.add(DocumentRow(story.item, extra: "stories")) }
      return
    }
    defer { needsHeader = false }
    try beginSection()
    if context.isPlain {
      let plain = PlainLayout(theme: console.theme)
      return try console.print([plain.heading(for: listed.day)] + listed.stories.map { plain.row($0) })
    }
    try console.print(layout.heading(for: listed.day))
    if needsHeader { try console.print(layout.header) }
    for entry in listed.stories { try console.print(layout.rows(entry)) }
  }

  func print(section: CatchupSection) throws {
    guard section.count > 0 else { return }
    guard !context.wantsJSON else { return try section.jsonRows.forEach(context.print(json:)) }
    switch section {
    case .stories(let listed): try print(listed)
    case .grownThreads(let threads):
      try print(section.heading, rows: threads.map(documentRow), lines: threads.flatMap(rows))
    case .replies(let hits):
      let lines = hits.flatMap {
        layout.rows($0.entry, story: $0.story, excerpt: $0.snippet, replies: $0.replies)
      }
      try print(section.heading, rows: hits.map(documentRow), lines: lines)
    case .watch(let news):
      let printer =
        try watchPrinter ?? HitPrinter(context, highestId: context.services.highestId(), follows: !isAtStart)
      watchPrinter = printer
      try printer.print(news, extra: "watches", groupsThreads: true)
    }
  }

  private func print(_ heading: String, rows: [DocumentRow], lines: [Line]) throws {
    guard let document = context.document else {
      try beginSection()
      return try console.print([Line(heading, .bold)] + lines)
    }
    try document.heading(heading)
    try rows.forEach(document.add)
  }

  private func documentRow(of thread: GrownThread) -> DocumentRow {
    var row = DocumentRow(thread.saved.entry.item, story: thread.saved.story, extra: "bookmarks")
    row.remark = "\(thread.newComments.count.grouped) new"
    return row
  }

  private func documentRow(of reply: Hit) -> DocumentRow {
    var row = DocumentRow(reply.entry.item, story: reply.story, extra: "replies")
    row.replies = reply.replies
    row.quote = Markup.blocks(reply.entry.item.text ?? "")
    return row
  }

  private func rows(of thread: GrownThread) -> [Line] {
    let saved = thread.saved
    let news =
      "\(thread.newComments.count.counting("new comment")): hnarchive show \(saved.bookmark.id) --new"
    return layout.rows(saved.entry, story: saved.story) + layout.details(Line(news, .accent))
  }

  private func beginSection() throws {
    if !isAtStart { try console.print() }
    isAtStart = false
  }
}
