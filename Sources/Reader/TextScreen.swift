import Basics
import HackerNews
import Presentation
import SearchText

/// Text to scroll through: a saved article, or the keys.
final class TextScreen: Screen {
  let isHelp: Bool
  private let desk: Desk
  private let title: String
  private let story: Item?
  private let links: [String]
  private let layOut: (Theme) -> [Line]
  private var laidOut: (columns: Int, lines: [Line]) = (0, [])
  private var scroller = Scroller()
  private var highlighter = Highlighter(Query())
  private var matchLine: Int?

  init(_ article: Article, of story: Item, desk: Desk) {
    (isHelp, title, links) = (false, story.name(in: nil), Markup.links(in: article.blocks))
    self.desk = desk
    self.story = story
    layOut = { $0.lines(article, of: story, fitsScreen: true) }
  }

  init(helpFor desk: Desk) {
    (isHelp, title, story, links) = (true, "Keys", nil, [])
    self.desk = desk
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

  func handle(_ key: Key) throws -> Action {
    if scroller.handle(key, in: geometry) { return .stay }
    if key == "n" || key == "N" { return goToMatch(forward: key == "n") }
    if key == "/" {
      return desk.ask("Find: ") { [self] text in
        (highlighter, laidOut.columns, matchLine) = (
          Highlighter(finding: text) ?? Highlighter(Query()), 0, nil
        )
        return goToMatch(forward: true)
      }
    }
    guard let story, key != "a" else { return key == "a" ? .back : .pass }
    if key == .enter { return try desk.open(story.id) }
    return try key.digit.map { try desk.follow(digit: $0, among: links) } ?? desk.handle(key, on: story)
  }

  func page() -> Page {
    scroller.settle(in: geometry)
    let shown = lines.dropFirst(scroller.top).prefix(desk.bodyHeight)
    let detail = Line("\(shown.endIndex * 100 / max(1, lines.count))% ")
    let hints =
      [("Space", "page"), ("q", "back")]
      + (isHelp ? [] : [("1-9", "links"), ("Enter", "comments"), ("o", "browser"), ("?", "keys")])
    let header = Line(" " + title, .bold).truncated(
      to: max(1, desk.size.columns - 6), ellipsis: desk.theme.glyphs.ellipsis)
    return Page(header: header, detail: detail, body: shown.map { Line(" ") + $0 }, hints: hints)
  }

  private func goToMatch(forward: Bool) -> Action {
    let all = lines
    let matches = all.indices.filter { all[$0].hasMatch }
    let from = matchLine ?? scroller.top - 1
    guard
      let line = forward
        ? matches.first(where: { $0 > from }) ?? matches.first
        : matches.last(where: { $0 < from }) ?? matches.last
    else { return desk.say("Nothing matches; / looks for words") }
    (matchLine, scroller.top) = (line, max(0, line - 2))
    return desk.say("Match \(matches.count { $0 <= line }) of \(matches.count); n and N go on")
  }

  private var lines: [Line] {
    if laidOut.columns != desk.size.columns {
      let before = laidOut.lines.count
      var theme = desk.theme(width: desk.size.columns - 2)
      theme.highlighter = highlighter
      laidOut = (desk.size.columns, layOut(theme))
      scroller.top = scroller.top * laidOut.lines.count / max(1, before)
    }
    return laidOut.lines
  }

  private var geometry: Scroller.Geometry {
    Scroller.Geometry(
      count: lines.count, height: desk.bodyHeight, rowHeight: { _ in 1 }, isSelectable: { _ in false })
  }
}
