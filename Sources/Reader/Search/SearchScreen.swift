import Basics
import HackerNews
import Presentation
import SearchText
import Services

/// A box whose results follow every key.
final class SearchScreen: Screen {
  private static let periods: [(name: String, days: Int?)] = [
    ("all time", nil), ("past day", 1), ("past week", 7), ("past month", 30), ("past year", 365),
  ]

  private let context: ScreenContext
  private var editor: LineEditor
  /// Without a choice of the user's, the query decides.
  private var scope: SearchRequest.Scope?
  private var order: SearchRequest.Order?
  private var period = 0
  private var request = SearchRequest(Query())
  private var ticket: Int?
  /// Always for the request as it stands: a change drops it.
  private var answer: SearchAnswer?
  private var scroller = Scroller()
  private let history: [String]
  private var historyPosition = -1
  private var draft = ""
  /// Whether Enter came before the answer did.
  private var opensFirstHit = false

  init(_ text: String, scope: SearchRequest.Scope?, order: SearchRequest.Order?, context: ScreenContext)
    throws
  {
    self.context = context
    self.scope = scope
    self.order = order
    editor = LineEditor(text)
    history = try context.services.searchHistory()
    ask()
  }

  var isWaiting: Bool { answer == nil }

  private var hits: [ListedItem] { answer?.hits ?? [] }

  func receive(_ new: SearchAnswer) {
    guard new.ticket == ticket else { return }
    answer = new
    if let failure = new.failure { context.message = failure }
  }

  /// Whether an Enter that had to wait for the answer is due now.
  func takeWaitingEnter() -> Bool {
    guard opensFirstHit, !isWaiting else { return false }
    opensFirstHit = false
    return true
  }

  func handle(_ key: Key) throws -> Action {
    let typed = editor.text
    opensFirstHit = false
    switch key {
    case .escape:
      context.searches.cancel()
      return .back
    case .help: return .pass
    case .enter:
      opensFirstHit = isWaiting
      guard let answer, let hit = hits[safe: scroller.selected] else { return .stay }
      if let text = typed.trimmed.nonEmpty { try context.services.addToSearchHistory(text) }
      return request.scope == .articles
        ? try context.handle("a", on: hit.entry.item)
        : try context.open(hit.entry.item.id, highlighter: Highlighter(answer.query))
    case .tab, .backTab: scope = request.scope.cycled(by: key == .tab ? 1 : -1)
    case .control("o"): order = request.order.cycled(by: 1)
    case .control("t"): period = (period + 1) % Self.periods.count
    case .control("r"), .control("s"): recall(by: key == .control("r") ? 1 : -1)
    case .up where scroller.selected == 0 && (typed.isEmpty || historyPosition >= 0): recall(by: 1)
    case .up, .down, .pageUp, .pageDown, .control("p"), .control("n"):
      _ = scroller.handle(key, in: geometry)
      if hits.count == request.limit, scroller.selected + context.bodyHeight > hits.count {
        request.limit *= 4
        ticket = context.searches.submit(request)
      }
      return .stay
    default:
      editor.handle(key)
      guard editor.text != typed else { return .stay }
      historyPosition = -1
    }
    ask()
    return .stay
  }

  func refreshMarks() throws {
    let entries = try context.services.entries(for: hits.map(\.entry.item))
    for (position, entry) in entries.enumerated() { answer?.hits[position].entry = entry }
    // A search screen further up may have cancelled this one's request.
    if isWaiting { ask() }
  }

  func content() throws -> ScreenContent {
    let columns = context.size.columns
    let glyphs = context.theme.glyphs
    let (box, cursor) = editor.line(after: Line(" Search: ", [.bold, .accent]), width: columns)
    let (listWidth, listHeight) = listSize
    scroller.settle(in: geometry)
    let layout = layout
    var list = scroller.visible(in: geometry).flatMap {
      layout.lines(.hit(hits[$0]), isSelected: $0 == scroller.selected)[$1]
    }
    if hits.isEmpty { list = [Line()] + layout.lines(.note(try emptyText())) }
    list += Array(repeating: Line(), count: max(0, listHeight - list.count))
    if listWidth < columns {
      let preview = try preview(width: columns - listWidth - 3, height: listHeight)
      list = list.enumerated().map {
        $1.padded(to: listWidth) + Line(glyphs.guide + " ", .dim) + (preview[safe: $0] ?? Line())
      }
    } else if case let height = context.bodyHeight - listHeight - 2, height > 0, !hits.isEmpty {
      list +=
        [Line(String(repeating: glyphs.rule, count: columns), .dim)]
        + (try preview(width: columns - 2, height: height)).map { Line(" ") + $0 }
    }
    let hints = [
      ("Tab", "in"), ("^O", "order"), ("^T", "dates"), ("^R", "history"), ("Esc", "back"), ("Enter", "open"),
      ("F1", "keys"),
    ]
    return ScreenContent(header: box, body: [summary] + list, hints: hints, cursor: cursor)
  }

  private func ask() {
    answer = nil
    scroller = Scroller()
    let calendar = context.theme.calendar
    var form = SearchForm(text: editor.text)
    form.progress = .typing
    form.scope = scope
    form.order = order
    form.limit = max(20, listSize.height + 1)
    form.times = Self.periods[period].days.map {
      max(0, calendar.now - $0 * Day.seconds)...Item.validTimes.upperBound
    }
    do {
      request = try form.request(calendar: calendar)
      ticket = context.searches.submit(request)
    } catch {
      context.searches.cancel()
      ticket = nil
      answer = SearchAnswer(ticket: 0, query: Query(), failure: error.description)
    }
  }

  private func recall(by step: Int) {
    if historyPosition < 0 { draft = editor.text }
    historyPosition = (historyPosition + step).clamped(to: -1...(history.count - 1))
    editor = LineEditor(history[safe: historyPosition] ?? draft)
  }

  /// The preview goes beside the list on a wide screen, and below it on one that is tall enough.
  private var listSize: (width: Int, height: Int) {
    let columns = context.size.columns
    let height = context.bodyHeight - 1
    guard columns < 140 else { return (columns / 2, height) }
    return (columns, height >= 14 ? height * 3 / 5 : height)
  }

  private var layout: RowLayout {
    var theme = context.theme(width: listSize.width)
    theme.highlighter = Highlighter(answer?.query ?? Query())
    // The preview has the details, so on a small screen more hits are worth more than longer rows.
    return RowLayout(theme: theme, isCompact: context.options.isCompact || listSize.height < 24)
  }

  private var geometry: Scroller.Geometry {
    let hits = hits
    let layout = layout
    return Scroller.Geometry(count: hits.count, height: listSize.height) {
      layout.isCompact ? 1 : layout.lines(.hit(hits[$0])).count
    }
  }

  private var summary: Line {
    let choices = [
      request.scope == .all ? "stories and comments" : request.scope.rawValue, request.order.rawValue,
      Self.periods[period].name,
    ]
    let note = answer?.note
    let line =
      Line(" ") + context.theme.joined(choices.map { Line($0, .dim) } + [note.map { Line($0, .bold) }])
    return line.width > context.size.columns ? note.map { Line(" " + $0, .bold) } ?? line : line
  }

  private func emptyText() throws -> String {
    guard let answer else { return "Searching..." }
    if let failure = answer.failure { return failure }
    if try context.services.highestId() == 0 {
      return "The archive is empty. To fill it, quit and run: hnarchive sync"
    }
    return request.scope == .articles
      ? "No saved article matches. 'hnarchive sync --articles' saves some."
      : "Nothing in the archive matches."
  }

  /// The selected hit from its start, or from just above its first match if that is further down.
  private func preview(width: Int, height: Int) throws -> [Line] {
    guard let hit = hits[safe: scroller.selected] else { return [] }
    var theme = layout.theme
    theme.width = width
    let item = hit.entry.item
    var layout = ThreadLayout(
      Discussion(rows: hit.story.map { [Discussion.Row(Entry($0), depth: 0)] } ?? []), theme: theme)
    layout.fitsScreen = true
    var lines = layout.lines(Discussion.Row(hit.entry, depth: item.isComment ? 1 : 0))
    if let story = hit.story {
      lines.insert(
        Line("on: " + story.name(in: nil), .dim).truncated(to: width, ellipsis: theme.glyphs.ellipsis), at: 0)
    } else if request.scope == .articles, let excerpt = hit.excerpt {
      lines += [Line()] + theme.highlighted(Line(excerpt)).wrapped(to: width, keepsLinksWhole: false)
    } else if lines.count < height, let top = try context.services.firstComment(on: item) {
      lines += [Line()] + layout.lines(Discussion.Row(top, depth: 2))
    }
    if let match = lines.firstIndex(where: \.hasMatch),
      match >= height, height > 3
    {
      lines.replaceSubrange(2..<(match - 1), with: [Line(theme.glyphs.ellipsis, .dim)])
    }
    return Array(lines.prefix(height))
  }
}

extension SearchAnswer {
  /// The most important thing to know about the hits.
  fileprivate var note: String? {
    if isNearMiss { return "no match; showing: \(query.source)" }
    if mutedCount > 0 { return "\(mutedCount) muted" }
    return isExact ? nil : "common completions only"
  }
}

extension CaseIterable where Self: Equatable, AllCases == [Self] {
  fileprivate func cycled(by step: Int) -> Self {
    Self.allCases[
      ((Self.allCases.firstIndex(of: self) ?? 0) + step + Self.allCases.count) % Self.allCases.count]
  }
}
