import Basics
import HackerNews
import SearchText
import TerminalText

/// Text to scroll through: a saved article, or the keys.
final class TextScreen: Screen {
  let isHelp: Bool
  private let context: ScreenContext
  private let title: String
  private let story: Item?
  private let links: [String]
  private let layOut: (Theme) -> [Line]
  private var laidOut: (columns: Int, lines: [Line]) = (0, [])
  private var scroller = Scroller()
  private var highlighter = Highlighter(Query())
  private var matchLine: Int?

  init(_ article: Article, of story: Item, context: ScreenContext) {
    isHelp = false
    title = story.name(in: nil)
    links = Markup.links(in: article.blocks)
    self.context = context
    self.story = story
    layOut = { $0.lines(article, of: story, fitsScreen: true) }
  }

  init(helpFor context: ScreenContext) {
    isHelp = true
    title = "Keys"
    story = nil
    links = []
    self.context = context
    layOut = { theme in
      KeyGuide.sections.flatMap { heading, keys in
        [Line(), Line(heading, .bold)]
          + keys.flatMap {
            theme.highlighted(Line($1)).hanging(
              from: Line($0, .accent).padded(to: min(16, max($0.count + 1, theme.proseWidth / 3))),
              width: theme.proseWidth)
          }
      }
    }
  }

  func handle(_ key: Key) throws -> ScreenAction {
    if scroller.handle(key, in: geometry) { return .stay }
    if key == "n" || key == "N" { return goToMatch(forward: key == "n") }
    if key == "/" {
      return context.ask("Find: ") { [self] text in
        highlighter = Highlighter(finding: text) ?? Highlighter(Query())
        laidOut.columns = 0
        matchLine = nil
        return goToMatch(forward: true)
      }
    }
    guard let story, key != "a" else { return key == "a" ? .back : .pass }
    if key == .enter { return try context.open(story.id) }
    return try key.digit.map { try context.follow(digit: $0, among: links) } ?? context.handle(key, on: story)
  }

  func content() -> ScreenContent {
    scroller.settle(in: geometry)
    let shown = lines.dropFirst(scroller.top).prefix(context.bodyHeight)
    let detail = Line("\(shown.endIndex * 100 / max(1, lines.count))% ")
    let hints =
      [("Space", "page"), ("q", "back")]
      + (isHelp ? [] : [("1-9", "links"), ("Enter", "comments"), ("o", "browser"), ("?", "keys")])
    let header = Line(" " + title, .bold).truncated(
      to: max(1, context.size.columns - 6), ellipsis: context.theme.glyphs.ellipsis)
    return ScreenContent(header: header, detail: detail, body: shown.map { Line(" ") + $0 }, hints: hints)
  }

  private func goToMatch(forward: Bool) -> ScreenAction {
    let all = lines
    let matches = all.indices.filter { all[$0].hasMatch }
    let from = matchLine ?? scroller.top - 1
    guard
      let line = forward
        ? matches.first(where: { $0 > from }) ?? matches.first
        : matches.last(where: { $0 < from }) ?? matches.last
    else { return context.say("Nothing matches; / looks for words") }
    matchLine = line
    scroller.top = max(0, line - 2)
    return context.say("Match \(matches.count { $0 <= line }) of \(matches.count); n and N go on")
  }

  private var lines: [Line] {
    if laidOut.columns != context.size.columns {
      let before = laidOut.lines.count
      var theme = context.theme(width: context.size.columns - 2)
      theme.highlighter = highlighter
      laidOut = (context.size.columns, layOut(theme))
      scroller.top = scroller.top * laidOut.lines.count / max(1, before)
    }
    return laidOut.lines
  }

  private var geometry: Scroller.Geometry {
    Scroller.Geometry(
      count: lines.count, height: context.bodyHeight, rowHeight: { _ in 1 }, isSelectable: { _ in false })
  }
}
