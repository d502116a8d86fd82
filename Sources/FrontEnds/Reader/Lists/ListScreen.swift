import Basics
import HackerNews
import SearchText
import Services
import Settings
import TerminalText

/// The lists, as tabs; or a single one, such as a member's items.
final class ListScreen: ThreadList {
  /// In the order of the digits that choose them. The raw values are remembered.
  private enum Tab: String, CaseIterable {
    case days, top, new, best, ask, show, job, active, bookmarks, catchup, watches

    var title: String {
      switch self {
      case .job: "Jobs"
      case .catchup: "Catch-up"
      default: rawValue.prefix(1).uppercased() + rawValue.dropFirst()
      }
    }
  }

  /// What the tabs have of 80 columns.
  private static let tabsWidth = 62

  private let context: ScreenContext
  private let single: (title: String, load: () throws -> any ListSource)?
  private var tab = Tab.days
  private var minPoints = 0
  private var catchupRequest: CatchupRequest
  private var view: ListView
  private var catchup: CatchupSource?
  private var snapshotTime: Int?
  private var bookmarkQuery = Query()
  private var markedByDay: [Day: [Int]] = [:]

  init(context: ScreenContext) throws {
    self.context = context
    single = nil
    catchupRequest = CatchupRequest(minPoints: context.options.minPoints)
    view = try ListView(PagedSource(Page<RankedList>.empty, listRows: ListRow.rows), context: context)
    let services = context.services
    tab = try services.recall(.list).flatMap(Tab.init) ?? .days
    let remembered = try services.recall(.threshold)?.wholeNumber
    minPoints = context.options.minPoints ?? remembered ?? services.settings.number(.minPoints)
    try load()
  }

  init(titled title: String, context: ScreenContext, load: @escaping () throws -> any ListSource) throws {
    self.context = context
    single = (title, load)
    catchupRequest = CatchupRequest()
    view = try ListView(load(), context: context)
  }

  func handle(_ key: Key) throws -> ScreenAction {
    if single == nil, let action = try handleTabs(key) { return action }
    if try view.handle(key) { return .stay }
    guard let hit = view.selectedHit else { return .pass }
    view.forgetMarks()
    return [.enter, "l", .right].contains(key)
      ? try context.open(hit.entry.item.id) : try context.handle(key, on: hit.entry.item)
  }

  func refreshMarks() { view.forgetMarks() }

  func reload() throws {
    let ids = view.idsFromSelection
    if let single {
      view = try ListView(single.load(), context: context)
    } else {
      try load(from: view.selectedDay)
    }
    view.select(firstOf: ids)
  }

  func openNeighbour(forward: Bool) throws -> ScreenAction? {
    guard try view.selectNeighbour(forward: forward), let hit = view.selectedHit else { return nil }
    return try context.open(hit.entry.item.id)
  }

  func content() throws -> ScreenContent {
    let body = try view.rows.isEmpty ? emptyLines() : view.lines()
    let muted = view.mutedCount > 0 ? Line("\(view.mutedCount.grouped) muted") : nil
    var hints = [
      ("Enter", "open"), ("/", "search"), ("q", single == nil ? "quit" : "back"), ("f", "bookmark"),
      ("o", "link"), ("u", "unread"), ("?", "keys"),
    ]
    if let single {
      return ScreenContent(
        header: Line(" " + single.title, .bold), detail: (muted ?? Line()) + Line(" "), body: body,
        hints: hints)
    }
    var facts: [Line?] = [muted]
    switch tab {
    case .days:
      hints.insert(contentsOf: [("t", "points"), ("d", "date")], at: 3)
      facts += [
        Line(minPoints > 0 ? "\(minPoints)+" : "all", .bold), view.selectedDay.map { Line($0.description) },
      ]
    case .catchup:
      hints.insert(contentsOf: [("M", "mark all read"), ("t", "points")], at: 1)
      facts.append(Line("\(catchupRequest.minPoints(under: context.services.settings))+ points"))
    case .watches: hints.insert(("M", "mark all seen"), at: 1)
    case .bookmarks:
      facts.append(bookmarkQuery.source.nonEmpty.map { Line("/" + $0.prefix(14)) })
    default:
      facts.append(snapshotTime.map { Line((context.theme.calendar.now - $0).asAge) })
    }
    hints.insert(("Tab", "lists"), at: 2)
    // The tabs must not come and go, so the last fact gives way to the number that are muted.
    let room = context.size.columns - tabs(width: Self.tabsWidth).width - 2
    if muted != nil, room > 8, context.theme.joined(facts).width > room { facts.removeLast() }
    let detail = context.theme.joined(facts) + Line(" ")
    return ScreenContent(
      header: tabs(width: context.size.columns - detail.width - 1), detail: detail, body: body, hints: hints)
  }

  /// Returns nil for a key that does not choose what is listed.
  private func handleTabs(_ key: Key) throws -> ScreenAction? {
    let position = Tab.allCases.firstIndex(of: tab) ?? 0
    if let next = key.digit.map({ ($0 + 9) % 10 })
      ?? [Key("W"): Tab.allCases.count - 1, .tab: position + 1, .backTab: position - 1][key]
    {
      tab = Tab.allCases[(next + Tab.allCases.count) % Tab.allCases.count]
      try load()
      try context.services.remember(tab.rawValue, as: .list)
      return .stay
    }
    switch (key, tab) {
    case ("r", _): try reload()
    case ("t", .days), ("t", .catchup): return try stepThreshold()
    case ("D", .days), ("D", .catchup): return try markDay()
    case ("g", .days), (.home, .days):
      try load()
    case ("G", .days), (.end, .days):
      let oldest = try context.services.day(after: Day.all.lowerBound, minPoints: minPoints)
      try load(from: oldest.rows.first?.day)
      _ = try view.handle("G")
    case ("d", _):
      return context.ask("Go to date: ") { [self] text in
        try go(to: context.theme.calendar.days(text).upperBound)
      }
    case ("M", .catchup), ("M", .watches):
      guard let receipt = try catchup?.receipt(), receipt.count > 0 else { return .stay }
      return context.confirm("Mark all \(receipt.count.grouped) as \(tab == .watches ? "seen" : "read")?") {
        [self] in
        try context.services.markRead(receipt)
        try load()
        return .stay
      }
    case ("/", .bookmarks):
      return context.ask("Find in bookmarks: ", text: bookmarkQuery.source) { [self] text in
        bookmarkQuery = try Query(parsing: text, calendar: context.theme.calendar, isUnfinished: true)
        try load()
        return .stay
      }
    case (.escape, .bookmarks) where !bookmarkQuery.clauses.isEmpty:
      bookmarkQuery = Query()
      try load()
    default: return nil
    }
    return .stay
  }

  private func go(to day: Day) throws -> ScreenAction {
    tab = .days
    try load(from: day)
    if view.rows.isEmpty { _ = try view.handle("N") }
    for case .missingStories in try context.services.notices(about: day...day, minPoints: minPoints) {
      return context.say("Some may be missing; run: \(Remedy.syncDays(day...day, storiesOnly: true).command)")
    }
    return view.selectedDay == day ? .stay : context.say("There are no such stories on \(day)")
  }

  private func stepThreshold() throws -> ScreenAction {
    let current = tab == .days ? minPoints : catchupRequest.minPoints(under: context.services.settings)
    let next = DayRequest.thresholds.first { $0 > current } ?? 0
    if tab == .days { minPoints = next } else { catchupRequest.minPoints = next }
    try reload()
    if tab == .days { try context.services.remember(String(next), as: .threshold) }
    return context.say(next > 0 ? "Stories with \(next) points or more" : "All stories")
  }

  /// Marks the selected day's listed stories as read. If they all are, it takes back only what it marked.
  private func markDay() throws -> ScreenAction {
    guard let day = view.selectedDay else { return .stay }
    let unread = try context.services.entries(for: view.selectedDayItems).filter { !$0.isRead }.map(\.item.id)
    let isRead = !unread.isEmpty
    guard let ids = isRead ? unread : markedByDay.removeValue(forKey: day) else {
      return context.say("Every story of \(day) is read")
    }
    if isRead { markedByDay[day] = ids }
    try context.services.mark(ids, read: isRead)
    view.forgetMarks()
    return context.say(
      "Marked \(ids.count.counting("story", "stories")) of \(day) as \(isRead ? "read" : "unread")")
  }

  private func load(from day: Day? = nil) throws {
    let services = context.services
    snapshotTime = nil
    catchup = nil
    let source: any ListSource
    switch tab {
    case .days:
      source = try DaySource(from: day, minPoints: minPoints, services: services)
    case .bookmarks:
      source = PagedSource(try services.bookmarkPages(matching: bookmarkQuery), listRows: ListRow.rows)
    case .catchup, .watches:
      let unread = CatchupSource(
        try tab == .watches ? services.catchupOnWatches() : services.catchup(catchupRequest))
      catchup = unread
      source = unread
    default:
      let page = try Feed(rawValue: tab.rawValue).map { try services.feed(FeedRequest($0)) } ?? .empty
      if case .feed(_, let time)? = page.rows.first?.source { snapshotTime = time }
      source = PagedSource(page, listRows: ListRow.rows)
    }
    view = try ListView(source, showsDates: tab != .days, context: context)
  }

  /// As many as fit, from the end that the current one is nearer to; else that one alone.
  private func tabs(width: Int) -> Line {
    func line(of tabs: [Tab]) -> Line {
      tabs.reduce(Line()) {
        $0 + Line(" ") + ($1 == tab ? Line("[\($1.title)]", [.bold, .accent]) : Line($1.title, .dim))
      }
    }
    let more = Line(" " + context.theme.glyphs.ellipsis, .dim)
    let all = Tab.allCases
    let isLate = all.suffix(3).contains(tab)
    let shortened = (1...3).map {
      isLate ? more + line(of: Array(all.dropFirst($0))) : line(of: all.dropLast($0)) + more
    }
    let choices = [line(of: all)] + shortened.filter { $0.text.contains("[") }
    return choices.first { $0.width <= width } ?? line(of: [tab])
  }

  private func emptyLines() throws -> [Line] {
    let text =
      switch tab {
      case .bookmarks where !bookmarkQuery.clauses.isEmpty: "No bookmark matches. Esc shows them all."
      case .bookmarks: "No bookmarks yet. Press f on a story or a comment."
      case _ where try context.services.highestId() == 0:
        "The archive is empty. To fill it, quit and run: hnarchive sync"
      case .catchup: "You are caught up."
      case .watches where try context.services.watches().isEmpty:
        "No watches yet. To save a search, quit and run: hnarchive watch add NAME QUERY"
      case .watches: "Your watches have found nothing new."
      case .days:
        minPoints > 0
          ? "No story has \(minPoints) points or more. Press t for another threshold."
          : "There are no stories. Run: hnarchive sync"
      case _ where snapshotTime != nil: "This feed has no stories."
      default: "This feed has not been fetched. Run: hnarchive sync" + (tab == .active ? " --active" : "")
      }
    return [Line()]
      + RowLayout(theme: context.theme(width: context.size.columns), isCompact: false).lines(.note(text))
  }
}
