import Basics
import HackerNews
import SearchText
import Services
import TerminalText
import Wording

/// A box whose results follow every key.
final class SearchScreen: ThreadList {
  private static let choosingKeys: Set<Key> = [.down, .pageUp, .pageDown, .control("p"), .control("n")]

  private let context: ScreenContext
  private var editor: LineEditor
  /// Without a choice of the user's, the query decides.
  private var scope: SearchScope?
  /// Whether the text is a question. That is the last of the scopes.
  private var wantsAnswers = false
  private var order: SearchOrder?
  private var period = 0
  private var request = ParsedSearch(Query())
  private var ticket: Int?
  /// Always for the request as it stands: a change drops it.
  private var answer: SearchAnswer?
  /// Whether the next answer goes on below the selection. The hits down to there may have stopped matching, as
  /// unread ones do by being read.
  private var keepsPassedHits = false
  private var scroller = Scroller()
  private let history: [String]
  private var historyPosition = -1
  private var draft = ""

  init(_ text: String, scope: SearchScope?, order: SearchOrder?, context: ScreenContext) throws {
    self.context = context
    self.scope = scope
    self.order = order
    editor = LineEditor(text)
    history = try context.services.searchHistory()
    ask()
  }

  /// Whether there is nothing to show yet.
  var isBlank: Bool { isWaiting && hits.isEmpty }

  private var isWaiting: Bool { answer?.isFinal != true }

  private var hits: [ListedItem] { answer?.hits ?? [] }

  /// The hits, with a heading above the loose ones.
  private var rows: [ListRow] {
    var rows = hits.map(ListRow.hit)
    if let first = hits.firstIndex(where: \.isLoose) { rows.insert(.heading("Loose matches"), at: first) }
    return rows
  }

  private var selectedHit: ListedItem? { rows[safe: scroller.selected]?.hit }

  func receive(_ new: SearchAnswer) {
    guard new.ticket == ticket else { return }
    let passed = rows.prefix(scroller.selected + 1).compactMap(\.hit)
    let ahead =
      scroller.selected > 0 ? rows.dropFirst(scroller.selected).compactMap { $0.hit?.entry.item.id } : []
    answer = new
    if keepsPassedHits {
      let passedIds = Set(passed.map(\.entry.item.id))
      answer?.hits = passed + new.hits.filter { !passedIds.contains($0.entry.item.id) }
    }
    if let row = rows.position(ofFirstAmong: ahead) { scroller.selected = row }
    scroller.settle(in: geometry)
    if let failure = new.failure { context.message = failure }
  }

  /// Whether the key acts on hits that are still on their way.
  func awaitsHits(for key: Key) -> Bool {
    isWaiting && (key == .enter ? hits.isEmpty : Self.choosingKeys.contains(key))
  }

  func handle(_ key: Key) throws -> ScreenAction {
    let typed = editor.text
    switch key {
    case .escape:
      context.searches.cancel()
      return .back
    case .help: return .pass
    case .enter: return try openSelected()
    case .tab, .backTab: cycleScope(by: key == .tab ? 1 : -1)
    case .control("o"): order = request.order.cycled(by: 1)
    case .control("t"): period = (period + 1) % Period.recent.count
    case .control("r"), .control("s"): recall(by: key == .control("r") ? 1 : -1)
    case .up where scroller.selected == 0 && (typed.isEmpty || historyPosition >= 0): recall(by: 1)
    case .up, .down, .pageUp, .pageDown, .control("p"), .control("n"):
      move(by: key)
      return .stay
    default:
      editor.handle(key)
      guard editor.text != typed else { return .stay }
      historyPosition = -1
    }
    ask()
    return .stay
  }

  func openNeighbour(forward: Bool) throws -> ScreenAction? {
    let before = scroller.selected
    move(by: forward ? .down : .up)
    return scroller.selected == before ? nil : try openSelected()
  }

  func reload() { askAgain(keepingPassedHits: false) }

  func refreshMarks() throws {
    let entries = try context.services.entries(for: hits.map(\.entry.item))
    for (position, entry) in entries.enumerated() { answer?.hits[position].entry = entry }
    // A search screen further up may have cancelled this one's request.
    if isWaiting || answer?.isApproximate == true { askAgain(keepingPassedHits: true) }
  }

  func content() throws -> ScreenContent {
    let columns = context.size.columns
    let glyphs = context.theme.glyphs
    let (box, cursor) = editor.line(after: Line(" Search: ", [.bold, .accent]), width: columns)
    let (listWidth, listHeight) = listSize
    scroller.settle(in: geometry)
    let layout = layout
    let rows = rows
    var list = scroller.visible(in: geometry).flatMap {
      layout.lines(rows[$0], isSelected: $0 == scroller.selected)[$1]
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

  private func cycleScope(by step: Int) {
    let scopes = SearchScope.allCases
    let position = wantsAnswers ? scopes.count : scopes.firstIndex(of: request.scope) ?? 0
    scope = scopes[safe: (position + step + scopes.count + 1) % (scopes.count + 1)]
    wantsAnswers = scope == nil
  }

  private func openSelected() throws -> ScreenAction {
    guard let item = selectedHit?.entry.item else { return .stay }
    if let text = editor.text.trimmed.nonEmpty { try context.services.addToSearchHistory(text) }
    return request.scope == .articles
      ? try context.handle("a", on: item) : try context.open(item.id, highlighter: answer?.highlighter)
  }

  private func move(by key: Key) {
    _ = scroller.handle(key, in: geometry)
    guard hits.count >= request.limit, scroller.selected + context.bodyHeight > hits.count else { return }
    request.limit *= 4
    askAgain(keepingPassedHits: true)
  }

  /// No keystroke is waiting for this, so it is exact at once.
  private func askAgain(keepingPassedHits: Bool) {
    keepsPassedHits = keepingPassedHits
    request.allowsApproximation = false
    ticket = context.searches.submit(request)
  }

  private func ask() {
    answer = nil
    keepsPassedHits = false
    scroller = Scroller()
    let calendar = context.theme.calendar
    var asked = SearchRequest(text: editor.text)
    asked.stage = .typing
    // Stories are the default, which gives way to a filter that only comments can pass.
    asked.scope = scope == .stories ? nil : scope
    asked.order = order
    asked.limit = max(20, listSize.height + 1)
    do {
      asked.period.since = try Period.recent[period].since.nonEmpty.map(calendar.days)?.lowerBound
      request = try wantsAnswers ? AnswersRequest(asked).parsed(in: calendar) : asked.parsed(in: calendar)
      ticket = context.searches.submit(request)
    } catch {
      context.searches.cancel()
      ticket = nil
      answer = SearchAnswer(ticket: 0, failure: context.services.classify(error).description)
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
    theme.highlighter = answer?.highlighter ?? Highlighter(Query())
    // The preview has the details, so on a small screen more hits are worth more than longer rows.
    return RowLayout(
      theme: theme, isCompact: context.options.isCompact || listSize.height < 24, datesCompactRows: true)
  }

  private var geometry: Scroller.Geometry {
    let rows = rows
    let layout = layout
    return Scroller.Geometry(
      count: rows.count, height: listSize.height,
      rowHeight: { layout.isCompact ? 1 : layout.lines(rows[$0]).count },
      isSelectable: { rows[$0].hit != nil })
  }

  private var summary: Line {
    let scopeName = request.scope == .all ? "stories and comments" : request.scope.rawValue
    let choices =
      (wantsAnswers ? ["answers"] : [scopeName, request.order.rawValue]) + [
        Period.recent[period].label.lowercased()
      ]
    let note = answer?.note
    let line =
      Line(" ") + context.theme.joined(choices.map { Line($0, .dim) } + [note.map { Line($0, .bold) }])
    return line.width > context.size.columns ? note.map { Line(" " + $0, .bold) } ?? line : line
  }

  private func emptyText() throws -> String {
    guard let answer, answer.isFinal else { return "Searching..." }
    if wantsAnswers, editor.text.trimmed.isEmpty { return "Type a question." }
    if let failure = answer.failure { return failure }
    if try context.services.highestId() == 0 {
      return "The archive is empty. To fill it, quit and run: hnarchive sync"
    }
    if answer.notices.contains(where: { if case .commentsMatch = $0 { true } else { false } }) {
      return "No story matches."
    }
    return request.scope == .articles
      ? "No saved article matches. 'hnarchive sync --articles' saves some."
      : "Nothing in the archive matches."
  }

  /// The selected hit from its start, or from just above its first match if that is further down.
  private func preview(width: Int, height: Int) throws -> [Line] {
    guard let hit = selectedHit else { return [] }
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
    if let match = lines.firstIndex(where: \.hasMatch), match >= height, height > 3 {
      lines.replaceSubrange(2..<(match - 1), with: [Line(theme.glyphs.ellipsis, .dim)])
    }
    return Array(lines.prefix(height))
  }
}

extension SearchAnswer {
  /// The most important thing to know about the hits.
  fileprivate var note: String? {
    let muted = mutedCount > 0 ? "\(mutedCount) muted" : nil
    return notices.lazy.compactMap(\.brief).first ?? muted
      ?? (isApproximate ? "first hits" : nil) ?? notices.lazy.compactMap(\.briefDoubt).first
  }
}

extension Notice {
  /// The notice in a few words, if it is one that the search screen shows.
  fileprivate var brief: String? {
    switch self {
    case .respelled(_, let shown): "no match; showing: \(shown)"
    case .commentsMatch(let count, let isLowerBound, _):
      "\(count.grouped)\(isLowerBound ? "+" : "") in comments: press Tab"
    case .foreignSyntax(let hint):
      hint.replacement.map { "did you mean \($0)?" } ?? "\(hint.typed) is not needed"
    case .strongerStoriesLead: "near matches first"
    case .itemLeads: "that id first"
    case .noCommentHas(let words): "no comment has: \(words.joined(separator: ", "))"
    case .needsOtherScope(.stories): "comments have no title; try thread:"
    case .indexIsOutdated: "for every spelling, run: \(Remedy.reindex.command)"
    default: nil
    }
  }
}

extension CaseIterable where Self: Equatable, AllCases == [Self] {
  fileprivate func cycled(by step: Int) -> Self {
    Self.allCases[
      ((Self.allCases.firstIndex(of: self) ?? 0) + step + Self.allCases.count) % Self.allCases.count]
  }
}
