import Archive
import Basics
import HackerNews
import Presentation
import UserData

/// The reader without its terminal: keys go in, and frames come out.
package final class Navigator {
  package enum Start {
    case lists
    case thread(Int)
    case search(String, scope: SearchRequest.Scope?, order: SearchRequest.Order?)
  }

  private let desk: Desk
  private var screens: [any Screen] = []

  package init(
    _ start: Start, searcher: Searcher, state: UserState, searches: any SearchService, options: ReaderOptions
  ) throws {
    desk = Desk(searcher: searcher, state: state, searches: searches, options: options)
    switch start {
    case .lists:
      screens = [try ListScreen(desk: desk)]
    case .thread(let id):
      guard let thread = try ThreadScreen(opening: id, highlighter: nil, desk: desk) else {
        throw Failure("item \(id) is not in the archive; 'hnarchive sync \(id)' gets it")
      }
      screens = [thread]
    case .search(let text, let scope, let order):
      screens = [try SearchScreen(text, scope: scope, order: order, desk: desk)]
    }
  }

  package var isFinished: Bool { screens.isEmpty }

  /// Whether the screen is waiting for the answer to what was typed.
  package var isSearching: Bool { (screens.last as? SearchScreen)?.isWaiting == true }

  package func resize(columns: Int, rows: Int) { desk.size = (max(1, columns), max(1, rows)) }

  package func setCalendar(_ calendar: Calendar) { desk.theme.calendar = calendar }

  /// A failure goes to the status line: it is no reason to leave.
  package func handle(_ key: Key) -> [Effect] {
    desk.message = nil
    reportingFailure { try perform(try action(for: key)) }
    defer { desk.effects = [] }
    return desk.effects
  }

  package func receive(_ answer: SearchAnswer) {
    for case let search as SearchScreen in screens { search.receive(answer) }
    if (screens.last as? SearchScreen)?.takeWaitingEnter() == true { _ = handle(.enter) }
  }

  package func report(_ error: any Error) { desk.message = "\(error)" }

  package func frame() -> Frame {
    let (columns, rows) = desk.size
    var page = Page(header: Line(), body: [], hints: [("q", "back")])
    reportingFailure { page = try screens.last?.page() ?? page }
    let body = page.body.prefix(desk.bodyHeight)
    var frame = Frame(
      lines: [spread(page.header, page.detail)] + body
        + Array(repeating: Line(), count: desk.bodyHeight - body.count))
    if let prompt = desk.prompt {
      let (line, cursor) = prompt.editor.line(after: Line(prompt.label, .bold), width: columns)
      frame.lines.append(line)
      (frame.cursorRow, frame.cursorColumn) = (rows - 1, cursor)
    } else {
      frame.lines.append(statusLine(hints: page.hints))
      if let cursor = page.cursor { (frame.cursorRow, frame.cursorColumn) = (0, cursor) }
    }
    frame.lines = frame.lines.suffix(rows).map { $0.split(at: columns).head }
    return frame
  }

  /// Records what the last frame showed: it has been read, and is the place to come back to.
  package func didShow() { reportingFailure { try screens.last?.didShow() } }

  private func action(for key: Key) throws -> Action {
    switch key {
    case .control("c"): screens = []
    case .control("z"): desk.effects.append(.suspend)
    case .control("l"): desk.effects.append(.redraw)
    default: return try desk.prompt.map { try answer($0, with: key) } ?? screenAction(for: key)
    }
    return .stay
  }

  private func answer(_ prompt: Desk.Prompt, with key: Key) throws -> Action {
    guard !prompt.isYesOrNo else {
      desk.prompt = nil
      let action = key == "y" || key == "Y" ? try prompt.accept("") : .stay
      try screens.last?.refreshMarks()
      return action
    }
    guard key == .enter || key == .escape else {
      desk.prompt?.editor.handle(key)
      return .stay
    }
    desk.prompt = nil
    return key == .enter ? try prompt.accept(prompt.editor.text) : .stay
  }

  private func screenAction(for key: Key) throws -> Action {
    guard let action = try screens.last?.handle(key) else { return .stay }
    guard case .pass = action else { return action }
    switch key {
    case "q", .escape: return .back
    case "h", .left, .backspace: return screens.count > 1 ? .back : .stay
    case "Q": screens = []
    case "?", .help:
      return (screens.last as? TextScreen)?.isHelp == true ? .back : .push(TextScreen(helpFor: desk))
    case "/", "s": return .push(try SearchScreen("", scope: nil, order: nil, desk: desk))
    default: break
    }
    return .stay
  }

  private func perform(_ action: Action) throws {
    if case .push(let screen) = action { screens.append(screen) }
    guard case .back = action else { return }
    screens.removeLast()
    try screens.last?.refreshMarks()
  }

  private func statusLine(hints: [(key: String, meaning: String)]) -> Line {
    let columns = desk.size.columns
    if let message = desk.message {
      return Line(" " + message, .bold).truncated(to: columns, ellipsis: desk.theme.glyphs.ellipsis).padded(
        to: columns
      ).adding(.reverse)
    }
    let lastSync = (try? desk.library.value(of: .lastSync)) ?? nil
    let age = Line(
      (lastSync.map { "synced " + (desk.theme.calendar.now - $0).asAge } ?? "never synced") + " ")
    let parts = hints.map { Line(" " + $0.key, .bold) + Line(" \($0.meaning) ") }
    // The last hint says how to get all the others, so it stays.
    var room = columns - age.width - (parts.last?.width ?? 0)
    let fitting = parts.dropLast().prefix { part in
      room -= part.width
      return room >= 0
    }
    return spread((fitting + parts.suffix(1)).reduce(Line(), +), age).padded(to: columns).adding(.reverse)
  }

  /// `left`, and `right` at the far edge if both fit.
  private func spread(_ left: Line, _ right: Line) -> Line {
    let columns = desk.size.columns
    guard left.width + right.width <= columns else {
      return left.truncated(to: columns, ellipsis: desk.theme.glyphs.ellipsis)
    }
    return left.padded(to: columns - right.width) + right
  }

  private func reportingFailure(_ body: () throws -> Void) {
    do { try body() } catch { report(error) }
  }
}
