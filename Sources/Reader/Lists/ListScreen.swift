import Archive
import Basics
import HackerNews
import Presentation
import SearchText

/// The lists, as tabs; or one member's items.
final class ListScreen: Screen {
  /// In the order of the digits that choose them. The raw values are remembered.
  private enum Tab: String, CaseIterable {
    case days, top, new, best, ask, show, job, active, bookmarks, catchup

    var title: String {
      self == .job
        ? "Jobs" : self == .catchup ? "Catch-up" : rawValue.prefix(1).uppercased() + rawValue.dropFirst()
    }
  }

  private static let thresholds = [0, 100, 300, 500]

  private let desk: Desk
  private let member: String?
  private var tab = Tab.days
  private var minPoints = 0
  private var view: ListView
  private var catchup: Catchup?
  private var snapshotTime: Int?
  private var mutedCount = 0
  private var bookmarkQuery = Query()

  init(desk: Desk) throws {
    self.desk = desk
    member = nil
    view = try ListView(FixedSource([]), desk: desk)
    tab = try desk.state.recall("view").flatMap(Tab.init) ?? .days
    minPoints =
      try desk.options.minPoints ?? desk.state.recall("threshold")?.wholeNumber
      ?? desk.options.standardMinPoints
    try load()
  }

  init(member: String, desk: Desk) throws {
    self.desk = desk
    self.member = member
    view = try ListView(MemberSource(member, desk: desk), desk: desk)
  }

  func handle(_ key: Key) throws -> Action {
    if member == nil, let action = try handleTabs(key) { return action }
    if try view.handle(key) { return .stay }
    guard let hit = view.selectedHit else { return .pass }
    view.forgetMarks()
    return [.enter, "l", .right].contains(key)
      ? try desk.open(hit.entry.item.id) : try desk.handle(key, on: hit.entry.item)
  }

  func refreshMarks() {
    view.forgetMarks()
    _ = desk.library.mutes.takeHiddenCount()
  }

  func page() throws -> Page {
    let body = try view.rows.isEmpty ? emptyLines() : view.lines()
    mutedCount += desk.library.mutes.takeHiddenCount()
    let muted = mutedCount > 0 ? Line("\(mutedCount.grouped) muted") : nil
    var hints = [
      ("Enter", "open"), ("/", "search"), ("q", member == nil ? "quit" : "back"), ("f", "bookmark"),
      ("o", "link"), ("u", "unread"), ("?", "keys"),
    ]
    if let member {
      return Page(
        header: Line(" " + member, .bold), detail: (muted ?? Line()) + Line(" "), body: body, hints: hints)
    }
    var facts: [Line?] = [muted]
    switch tab {
    case .days:
      hints.insert(contentsOf: [("t", "points"), ("d", "date")], at: 3)
      facts += [
        Line(minPoints > 0 ? "\(minPoints)+" : "all", .bold), view.selectedDay.map { Line($0.description) },
      ]
    case .catchup:
      hints.insert(("M", "mark all read"), at: 1)
      facts.append(Line("\(desk.options.catchup.minPoints)+ points"))
    case .bookmarks:
      facts.append(bookmarkQuery.source.nonEmpty.map { Line("/" + $0.prefix(14)) })
    default:
      facts.append(snapshotTime.map { Line((desk.theme.calendar.now - $0).asAge) })
    }
    hints.insert(("Tab", "lists"), at: 2)
    // The tabs must not come and go, so the last fact gives way to the number that are muted.
    let room = desk.size.columns - tabs(width: .max).width - 2
    if muted != nil, room > 8, desk.theme.joined(facts).width > room { facts.removeLast() }
    let detail = desk.theme.joined(facts) + Line(" ")
    return Page(
      header: tabs(width: desk.size.columns - detail.width - 1), detail: detail, body: body, hints: hints)
  }

  /// Returns nil for a key that does not choose what is listed.
  private func handleTabs(_ key: Key) throws -> Action? {
    let position = Tab.allCases.firstIndex(of: tab) ?? 0
    let selected = view.selectedHit?.entry.item.id
    if let next = key.digit.map({ $0 - 1 }) ?? [Key.tab: position + 1, .backTab: position - 1][key] {
      tab = Tab.allCases[(next + Tab.allCases.count) % Tab.allCases.count]
      try load()
      try desk.state.casually { try desk.state.remember(tab.rawValue, as: "view") }
      return .stay
    }
    switch (key, tab) {
    case ("r", _), ("t", .days):
      if key == "t" {
        minPoints = Self.thresholds.first { $0 > minPoints } ?? 0
        desk.message = minPoints > 0 ? "Stories with \(minPoints) points or more" : "All stories"
      }
      try load(from: view.selectedDay)
      if let selected { view.select(id: selected) }
      if key == "t" {
        try desk.state.casually { try desk.state.remember(String(minPoints), as: "threshold") }
      }
    case ("g", .days), (.home, .days):
      try load()
    case ("G", .days), (.end, .days):
      let oldest = DaySource(from: Day.all.lowerBound, minPoints: minPoints, desk: desk)
      try load(from: try oldest.earlier().first?.day)
      _ = try view.handle("G")
    case ("d", _):
      return desk.ask("Go to date: ") { [self] text in try go(to: desk.theme.calendar.days(text).upperBound) }
    case ("M", .catchup):
      guard let catchup, !catchup.isEmpty else { return .stay }
      return desk.confirm("Mark all \(catchup.count.grouped) as read?") { [self] in
        try desk.state.markRead(catchup)
        try load()
        return .stay
      }
    case ("/", .bookmarks):
      return desk.ask("Find in bookmarks: ", text: bookmarkQuery.source) { [self] text in
        bookmarkQuery = try Query(parsing: text, calendar: desk.theme.calendar, isUnfinished: true)
        try load()
        return .stay
      }
    case (.escape, .bookmarks) where !bookmarkQuery.clauses.isEmpty:
      bookmarkQuery = Query()
      try load()
    default:
      return nil
    }
    return .stay
  }

  private func go(to day: Day) throws -> Action {
    tab = .days
    try load(from: day)
    if view.rows.isEmpty { _ = try view.handle("N") }
    let isCovered = try desk.library.coverage(of: day...day).allSatisfy { $0.hasStories(from: minPoints) }
    if !isCovered, (.launch...max(.launch, desk.theme.calendar.today)).contains(day) {
      return desk.say("Some may be missing; run: hnarchive sync --day \(day) --stories-only")
    }
    return view.selectedDay == day ? .stay : desk.say("There are no such stories on \(day)")
  }

  private func load(from day: Day? = nil) throws {
    let library = desk.library
    (mutedCount, snapshotTime, catchup) = (0, nil, nil)
    _ = library.mutes.takeHiddenCount()
    let source: any ListSource
    switch tab {
    case .days:
      let start = try day ?? library.lastPossibleDay(in: desk.theme.calendar)
      source = DaySource(from: start, minPoints: minPoints, desk: desk)
    case .bookmarks:
      source = FixedSource(bookmarks: try library.savedEntries(matching: bookmarkQuery))
    case .catchup:
      let unread = try Catchup(desk.options.catchup, searcher: desk.searcher, calendar: desk.theme.calendar)
      (catchup, source) = (unread, FixedSource(unread))
    default:
      let snapshot = try Feed(rawValue: tab.rawValue).flatMap(library.snapshot)
      (snapshotTime, source) = (snapshot?.time, try FixedSource(feed: snapshot?.ids ?? [], library: library))
    }
    view = try ListView(source, showsDates: tab != .days, desk: desk)
    mutedCount = library.mutes.takeHiddenCount()
  }

  private func tabs(width: Int) -> Line {
    let all = Tab.allCases.map { $0 == tab ? Line("[\($0.title)]", [.bold, .accent]) : Line($0.title, .dim) }
    let line = all.reduce(Line()) { $0 + Line(" ") + $1 }
    return line.width <= width ? line : Line(" [\(tab.title)]", [.bold, .accent])
  }

  private func emptyLines() throws -> [Line] {
    let text =
      switch tab {
      case .bookmarks where !bookmarkQuery.clauses.isEmpty: "No bookmark matches. Esc shows them all."
      case .bookmarks: "No bookmarks yet. Press f on a story or a comment."
      case _ where try desk.library.highestId() == 0:
        "The archive is empty. To fill it, quit and run: hnarchive sync"
      case .catchup: "You are caught up."
      case .days:
        minPoints > 0
          ? "No story has \(minPoints) points or more. Press t for another threshold."
          : "There are no stories. Run: hnarchive sync"
      case _ where snapshotTime != nil: "This feed has no stories."
      default: "This feed has not been fetched. Run: hnarchive sync" + (tab == .active ? " --active" : "")
      }
    return [Line()]
      + RowLayout(theme: desk.theme(width: desk.size.columns), isCompact: false).lines(.note(text))
  }
}
