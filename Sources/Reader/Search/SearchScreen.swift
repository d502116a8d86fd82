import Archive
import Basics
import HackerNews
import Presentation
import SearchText

/// A box whose results follow every key.
final class SearchScreen: Screen {
  private static let periods: [(name: String, days: Int?)] = [
    ("all time", nil), ("past day", 1), ("past week", 7), ("past month", 30), ("past year", 365),
  ]

  private let desk: Desk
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

  init(_ text: String, scope: SearchRequest.Scope?, order: SearchRequest.Order?, desk: Desk) throws {
    self.desk = desk
    self.scope = scope
    self.order = order
    editor = LineEditor(text)
    history = try desk.state.searchHistory()
    ask()
  }

  var isWaiting: Bool { answer == nil }

  private var hits: [Hit] { answer?.hits ?? [] }

  func receive(_ new: SearchAnswer) {
    guard new.ticket == ticket else { return }
    answer = new
    if let failure = new.failure { desk.message = failure }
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
      desk.searches.cancel()
      return .back
    case .help: return .pass
    case .enter:
      opensFirstHit = isWaiting
      guard let answer, let hit = hits[safe: scroller.selected] else { return .stay }
      if let text = typed.trimmed.nonEmpty { try desk.state.addToSearchHistory(text) }
      return request.scope == .articles
        ? try desk.handle("a", on: hit.entry.item)
        : try desk.open(hit.entry.item.id, highlighter: Highlighter(answer.query))
    case .tab, .backTab: scope = request.scope.cycled(by: key == .tab ? 1 : -1)
    case .control("o"): order = request.order.cycled(by: 1)
    case .control("t"): period = (period + 1) % Self.periods.count
    case .control("r"), .control("s"): recall(by: key == .control("r") ? 1 : -1)
    case .up where scroller.selected == 0 && (typed.isEmpty || historyPosition >= 0): recall(by: 1)
    case .up, .down, .pageUp, .pageDown, .control("p"), .control("n"):
      _ = scroller.handle(key, in: geometry)
      if hits.count == request.limit, scroller.selected + desk.bodyHeight > hits.count {
        request.limit *= 4
        ticket = desk.searches.submit(request)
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
    let refreshed = try hits.map { hit in
      var hit = hit
      hit.entry = try desk.library.entry(for: hit.entry.item)
      return hit
    }
    answer?.hits = refreshed
    // A search screen further up may have cancelled this one's request.
    if isWaiting { ask() }
  }

  func page() throws -> Page {
    let (columns, glyphs) = (desk.size.columns, desk.theme.glyphs)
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
    } else if case let height = desk.bodyHeight - listHeight - 2, height > 0, !hits.isEmpty {
      list +=
        [Line(String(repeating: glyphs.rule, count: columns), .dim)]
        + (try preview(width: columns - 2, height: height)).map { Line(" ") + $0 }
    }
    let hints = [
      ("Tab", "in"), ("^O", "order"), ("^T", "dates"), ("^R", "history"), ("Esc", "back"), ("Enter", "open"),
      ("F1", "keys"),
    ]
    return Page(header: box, body: [summary] + list, hints: hints, cursor: cursor)
  }

  private func ask() {
    (answer, scroller) = (nil, Scroller())
    do {
      var query = try Query(parsing: editor.text, calendar: desk.theme.calendar, isUnfinished: true)
      if let days = Self.periods[period].days {
        query.require(
          .time(max(0, desk.theme.calendar.now - days * Day.seconds)...Item.validTimes.upperBound))
      }
      request = SearchRequest(query, scope: scope, order: order)
      (request.limit, request.allowsApproximation) = (max(20, listSize.height + 1), true)
      request.isTyping = true
      ticket = desk.searches.submit(request)
    } catch {
      desk.searches.cancel()
      (ticket, answer) = (nil, SearchAnswer(ticket: 0, query: Query(), failure: error.description))
    }
  }

  private func recall(by step: Int) {
    if historyPosition < 0 { draft = editor.text }
    historyPosition = (historyPosition + step).clamped(to: -1...(history.count - 1))
    editor = LineEditor(history[safe: historyPosition] ?? draft)
  }

  /// The preview goes beside the list on a wide screen, and below it on one that is tall enough.
  private var listSize: (width: Int, height: Int) {
    let (columns, height) = (desk.size.columns, desk.bodyHeight - 1)
    return columns >= 140 ? (columns / 2, height) : (columns, height >= 14 ? height * 3 / 5 : height)
  }

  private var layout: RowLayout {
    var theme = desk.theme(width: listSize.width)
    theme.highlighter = Highlighter(answer?.query ?? Query())
    // The preview has the details, so on a small screen more hits are worth more than longer rows.
    return RowLayout(theme: theme, isCompact: desk.options.isCompact || listSize.height < 24)
  }

  private var geometry: Scroller.Geometry {
    let (hits, layout) = (hits, layout)
    return Scroller.Geometry(count: hits.count, height: listSize.height) {
      layout.isCompact ? 1 : layout.lines(.hit(hits[$0])).count
    }
  }

  private var summary: Line {
    let choices = [
      request.scope == .all ? "stories and comments" : request.scope.rawValue, request.order.rawValue,
      Self.periods[period].name,
    ]
    let note = answer.flatMap { answer in
      answer.isNearMiss
        ? "no match; showing: \(answer.query.source)"
        : answer.mutedCount > 0
          ? "\(answer.mutedCount) muted" : answer.isExact ? nil : "common completions only"
    }
    let line = Line(" ") + desk.theme.joined(choices.map { Line($0, .dim) } + [note.map { Line($0, .bold) }])
    return line.width > desk.size.columns ? note.map { Line(" " + $0, .bold) } ?? line : line
  }

  private func emptyText() throws -> String {
    guard let answer else { return "Searching..." }
    if let failure = answer.failure { return failure }
    if try desk.library.highestId() == 0 {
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
    } else if let excerpt = hit.excerpt {
      lines += [Line()] + theme.highlighted(Line(excerpt)).wrapped(to: width, keepsLinksWhole: false)
    } else if lines.count < height, let top = try item.kids?.first.flatMap(desk.library.entry),
      top.item.isLive, desk.library.mutes.allows(top)
    {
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

extension CaseIterable where Self: Equatable, AllCases == [Self] {
  fileprivate func cycled(by step: Int) -> Self {
    Self.allCases[
      ((Self.allCases.firstIndex(of: self) ?? 0) + step + Self.allCases.count) % Self.allCases.count]
  }
}
