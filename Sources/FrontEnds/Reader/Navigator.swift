import Basics
import HackerNews
import SearchText
import Services
import TerminalText
import Wording

/// The reader without its terminal: keys go in, and frames come out.
package final class Navigator {
  package enum Start {
    case lists
    case thread(Int)
    case search(String, scope: SearchScope?, order: SearchOrder?)
  }

  private let context: ScreenContext
  private var screens: [any Screen] = []
  /// Keys that act on search results which have not come yet, and all keys after those.
  private var heldKeys: [Key] = []

  package init(_ start: Start, services: Services, searches: any SearchQueue, options: ReaderOptions) throws {
    context = ScreenContext(services: services, searches: searches, options: options)
    switch start {
    case .lists:
      screens = [try ListScreen(context: context)]
    case .thread(let id):
      screens = [try ThreadScreen(opening: id, highlighter: nil, context: context)]
    case .search(let text, let scope, let order):
      screens = [try SearchScreen(text, scope: scope, order: order, context: context)]
    }
  }

  package var isFinished: Bool { screens.isEmpty }

  /// Whether the screen has nothing to show yet for what was typed.
  package var isSearching: Bool { (screens.last as? SearchScreen)?.isBlank == true }

  package func resize(columns: Int, rows: Int) { context.size = (max(1, columns), max(1, rows)) }

  package func setCalendar(_ calendar: LocalCalendar) { context.theme.calendar = calendar }

  /// A failure goes to the status line: it is no reason to leave.
  package func handle(_ key: Key) -> [Effect] {
    if key == .escape { heldKeys = [] }
    if key == .control("c") || key == .control("z") { return act(on: key) }
    heldKeys.append(key)
    return actOnHeldKeys()
  }

  package func receive(_ answer: SearchAnswer) -> [Effect] {
    for case let search as SearchScreen in screens { search.receive(answer) }
    return actOnHeldKeys()
  }

  package func finishFetch(of id: Int, failure: String?) {
    let opens = context.fetch?.opens == true
    context.fetch = nil
    context.message = failure ?? "Fetched the thread"
    reportingFailure {
      for case let thread as ThreadScreen in screens { try thread.reload() }
      try screens.last?.refreshMarks()
      guard opens, failure == nil else { return }
      screens.append(try ThreadScreen(opening: id, highlighter: nil, context: context))
    }
  }

  package func finishMark(saying outcome: String) {
    context.isAskingSite = false
    context.message = outcome
  }

  package func finishPost(saying outcome: String) {
    context.message = outcome
    reportingFailure { for case let thread as ThreadScreen in screens { try thread.reload() } }
  }

  package func report(_ error: any Error) { context.message = "\(error)" }

  package func frame() -> Frame {
    let (columns, rows) = context.size
    var content = ScreenContent(header: Line(), body: [], hints: [("q", "back")])
    reportingFailure { content = try screens.last?.content() ?? content }
    let body = content.body.prefix(context.bodyHeight)
    var frame = Frame(
      lines: [spread(content.header, content.detail)] + body
        + Array(repeating: Line(), count: context.bodyHeight - body.count))
    if let prompt = context.prompt {
      let (line, cursor) = prompt.editor.line(after: Line(prompt.label, .bold), width: columns)
      frame.lines.append(line)
      frame.cursorRow = rows - 1
      frame.cursorColumn = cursor
    } else {
      frame.lines.append(statusLine(hints: content.hints))
      if let cursor = content.cursor {
        frame.cursorRow = 0
        frame.cursorColumn = cursor
      }
    }
    frame.lines = frame.lines.suffix(rows).map { $0.split(at: columns).head }
    return frame
  }

  /// Records what the last frame showed: it has been read, and is the place to come back to.
  package func didShow() { reportingFailure { try screens.last?.didShow() } }

  private func actOnHeldKeys() -> [Effect] {
    var effects: [Effect] = []
    while let key = heldKeys.first, (screens.last as? SearchScreen)?.awaitsHits(for: key) != true {
      heldKeys.removeFirst()
      effects += act(on: key)
    }
    return effects
  }

  private func act(on key: Key) -> [Effect] {
    context.message = nil
    reportingFailure { try perform(try action(for: key)) }
    defer { context.effects = [] }
    return context.effects
  }

  private func action(for key: Key) throws -> ScreenAction {
    switch key {
    case .control("c"): screens = []
    case .control("z"): context.effects.append(.suspend)
    case .control("l"): context.effects.append(.redraw)
    default: return try context.prompt.map { try answer($0, with: key) } ?? screenAction(for: key)
    }
    return .stay
  }

  private func answer(_ prompt: ScreenContext.Prompt, with key: Key) throws -> ScreenAction {
    guard !prompt.isYesOrNo else {
      context.prompt = nil
      let action = key == "y" || key == "Y" ? try prompt.accept("") : .stay
      try screens.last?.refreshMarks()
      return action
    }
    guard key == .enter || key == .escape else {
      context.prompt?.editor.handle(key)
      return .stay
    }
    context.prompt = nil
    let action = key == .enter ? try prompt.accept(prompt.editor.text) : .stay
    try screens.last?.refreshMarks()
    return action
  }

  private func screenAction(for key: Key) throws -> ScreenAction {
    guard let action = try screens.last?.handle(key) else { return .stay }
    guard case .pass = action else { return action }
    switch key {
    case "q", .escape: return .back
    case "h", .left, .backspace: return screens.count > 1 ? .back : .stay
    case "Q": screens = []
    case "U":
      guard let undone = try context.services.undo() else { return context.say("There is nothing to undo") }
      context.message =
        undone.sentences[0] + (undone.droppedNotes.isEmpty ? "" : " 'undo --list' has its note.")
      return .reloadAll
    case "S": context.effects.append(.post(parent: nil))
    case "]", "[": return try openNeighbour(forward: key == "]")
    case "?", .help:
      return (screens.last as? TextScreen)?.isHelp == true ? .back : .push(TextScreen(helpFor: context))
    case "/", "s": return .push(try SearchScreen("", scope: nil, order: nil, context: context))
    default: break
    }
    return .stay
  }

  /// Leaves the thread, and what was opened from it, for its neighbour in the list that it came from.
  private func openNeighbour(forward: Bool) throws -> ScreenAction {
    guard let position = screens.lastIndex(where: { $0 is any ThreadList }),
      let list = screens[position] as? any ThreadList
    else { return context.say("This thread was not opened from a list") }
    guard let action = try list.openNeighbour(forward: forward) else {
      return context.say(forward ? "This is the list's last" : "This is the list's first")
    }
    if case .push = action { screens.removeLast(screens.count - position - 1) }
    return action
  }

  private func perform(_ action: ScreenAction) throws {
    switch action {
    case .push(let screen): screens.append(screen)
    case .back:
      screens.removeLast()
      try screens.last?.refreshMarks()
    case .reloadAll: for screen in screens { try screen.reload() }
    case .stay, .pass: break
    }
  }

  private func statusLine(hints: [(key: String, meaning: String)]) -> Line {
    let columns = context.size.columns
    if let message = context.message {
      return Line(" " + message, .bold).truncated(to: columns, ellipsis: context.theme.glyphs.ellipsis)
        .padded(to: columns).adding(.reverse)
    }
    let lastSync = try? context.services.lastSync()
    let synced = lastSync.map { "synced " + (context.theme.calendar.now - $0).asAge } ?? "never synced"
    let age = context.fetch == nil ? Line(synced + " ") : Line("fetching... ", .bold)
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
    let columns = context.size.columns
    guard left.width + right.width <= columns else {
      return left.truncated(to: columns, ellipsis: context.theme.glyphs.ellipsis)
    }
    return left.padded(to: columns - right.width) + right
  }

  private func reportingFailure(_ body: () throws -> Void) {
    do { try body() } catch { report(error) }
  }
}
