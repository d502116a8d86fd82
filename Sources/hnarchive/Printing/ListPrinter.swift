import Basics
import HackerNews
import Presentation
import Services

/// Prints stories under day headings, and the other sections of a catch-up.
final class ListPrinter {
  private let context: Context
  private let layout: ListLayout
  private var isAtStart = true
  private var console: Console { context.console }

  init(_ context: Context) throws {
    self.context = context
    layout = ListLayout(theme: context.console.theme, highestId: try context.services.highestId())
  }

  func print(_ listed: DayOfStories) throws {
    guard !context.wantsJSON else { return try listed.stories.forEach(context.print(json:)) }
    let needsHeader = isAtStart
    try beginSection()
    if context.arguments.has("--plain") {
      let plain = PlainLayout(theme: console.theme)
      return try console.print([plain.heading(for: listed.day)] + listed.stories.map { plain.row($0) })
    }
    try console.print(layout.heading(for: listed.day))
    if needsHeader { try console.print(layout.header) }
    for entry in listed.stories { try console.print(layout.rows(entry)) }
  }

  func print(section: CatchupSection) throws {
    guard !context.wantsJSON else {
      for object in section.json(calendar: context.calendar) { try console.print(json: object) }
      return
    }
    let lines: [Line]
    switch section {
    case .stories(let listed): return try print(listed)
    case .grownThreads(let threads): lines = threads.flatMap(rows)
    case .replies(let hits):
      lines = hits.flatMap { layout.rows($0.entry, story: $0.story, excerpt: $0.snippet) }
    }
    try beginSection()
    try console.print([Line(section.heading, .bold)] + lines)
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
