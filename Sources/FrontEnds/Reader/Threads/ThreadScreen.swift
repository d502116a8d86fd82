import Basics
import HackerNews
import SearchText
import Services
import TerminalText

/// A story with its comments. Rows are laid out only when they come near the screen.
final class ThreadScreen: Screen {
  private let context: ScreenContext
  private var discussion: Discussion
  private var order = ThreadRequest.Order.site
  private var outline: Outline
  private var tracker: ReadTracker
  private var scroller = Scroller()
  private var highlighter: Highlighter
  /// The rows that match what is being looked for.
  private var found: Set<Int>?
  private var savedPlace: ThreadPlace?
  /// A row to go to once the screen's size is known.
  private var target: Int?
  private var laidOut: (columns: Int, layout: ThreadLayout, lines: [Int: [Line]])?

  /// Opens the whole thread: at a comment, or for a story, where it was left.
  init(opening id: Int, highlighter: Highlighter?, context: ScreenContext) throws(ServiceError) {
    let discussion = try context.services.wholeThread(containing: id)
    self.context = context
    self.discussion = discussion
    self.highlighter = highlighter ?? Highlighter(Query())
    outline = Outline(depths: discussion.rows.map(\.depth))
    tracker = ReadTracker(discussion, newIds: try context.services.newComments(in: discussion))
    if let left = try context.services.place(in: discussion.rows[0].entry.item.id) { restore(left) }
    target = rows.firstIndex { $0.entry.item.id == id && $0.entry.item.isComment }
  }

  var lacksItems: Bool { discussion.lacksItems }

  private var rows: [Discussion.Row] { discussion.rows }
  private var selected: Int { outline.shown[safe: scroller.selected] ?? 0 }

  private var place: ThreadPlace {
    func id(_ row: Int) -> Int { rows[row].entry.item.id }
    return ThreadPlace(
      selected: id(selected), top: id(outline.shown[scroller.top]), topLine: scroller.topLine,
      folded: outline.folded.sorted().map(id))
  }

  func reload() throws {
    let place = place
    discussion = try context.services.wholeThread(containing: rows[0].entry.item.id).sorted(by: order)
    outline = Outline(depths: rows.map(\.depth))
    tracker = ReadTracker(discussion, newIds: try context.services.newComments(in: discussion))
    scroller = Scroller()
    found = nil
    laidOut = nil
    target = nil
    savedPlace = nil
    restore(place)
  }

  func handle(_ key: Key) throws -> ScreenAction {
    settle()
    if scroller.handle(key, in: geometry) { return .stay }
    let row = selected
    switch key {
    case "h", .left:
      guard rows[row].entry.item.isComment else { return .pass }
      if !outline.folded.contains(row) {
        fold([row], true)
      } else if let parent = outline.parent(of: row) {
        go(to: parent)
      }
    case "l", .right: fold([row], false)
    case .enter: fold([row], !outline.folded.contains(row))
    case "H": fold(rows.indices.filter { rows[$0].depth == 2 }, true)
    case "O":
      let topLevel = rows.indices.filter { rows[$0].depth == 1 && rows[$0].entry.item.isComment }
      fold(topLevel, !outline.folded.isSuperset(of: topLevel))
    case "B":
      order = order == .site ? .replies : .site
      try reload()
      return context.say(order == .site ? "In the site's order" : "The biggest branches first")
    case "L": fold(Array(outline.folded), false)
    case "p": if let parent = outline.parent(of: row) { go(to: parent) }
    case "n" where found != nil, "N" where found != nil: return goToMatch(forward: key == "n")
    case "n", "N", "J", "K":
      guard
        let next = outline.next(
          from: row, forward: key == "n" || key == "J",
          where: { rows[$0].depth <= 1 && rows[$0].entry.item.type != "pollopt" })
      else { return context.say("No more top-level comments") }
      scroller.jump(to: outline.position(of: next), in: geometry)
    case .tab, .backTab:
      let forward = key == .tab
      let unread = { [self] (row: Int) in rows[row].entry.item.isComment && tracker.unread.contains(row) }
      guard
        let next = outline.next(from: row, forward: forward, where: { unread($0) || mark(of: $0) != nil })
          ?? outline.next(from: row, forward: forward, wraps: true, where: unread)
      else { return context.say("No more unread comments") }
      go(to: next)
    case "/": return context.ask("Find in thread: ", then: find)
    case .escape where found != nil: highlight(nil, in: nil)
    default: return try handle(key, onRow: row)
    }
    return .stay
  }

  func content() throws -> ScreenContent {
    settle()
    let theme = context.theme
    let body = scroller.visible(in: geometry).flatMap { position, range in
      let all = lines(of: outline.shown[position])
      let mark = Line(theme.glyphs.selection, [.bold, .accent])
      return range.map {
        (position == scroller.selected && $0 < max(1, all.count - 1) ? mark : Line(" ")) + all[$0]
      }
    }
    let comments = rows.indices.filter { rows[$0].entry.item.isComment }
    let unread = comments.count(where: tracker.unread.contains)
    let detail =
      theme.joined([
        discussion.mutedCount > 0 ? Line("\(discussion.mutedCount) muted") : nil,
        unread > 0 ? Line("\(unread.grouped) unread") : nil,
        Line("\(comments.count { $0 <= selected }.grouped)/\(comments.count.grouped)"),
      ]) + Line(" ")
    let title = Line(" " + rows[0].entry.item.name(in: nil), .bold)
    let hints =
      found != nil
      ? [("n/N", "next/previous match"), ("Esc", "stop finding"), ("?", "keys")]
      : [
        ("h/l", "fold"), ("n/N", "top-level"), ("Tab", "unread"), ("q", "back"), ("p", "parent"),
        ("]", "next story"), ("O", "outline"), ("/", "find"), ("f", "bookmark"), ("o", "link"),
        ("a", "article"), ("?", "keys"),
      ]
    return ScreenContent(
      header: title.truncated(
        to: max(8, context.size.columns - detail.width - 2), ellipsis: theme.glyphs.ellipsis), detail: detail,
      body: body, hints: hints)
  }

  func refreshMarks() { laidOut?.lines = [:] }

  func didShow() throws {
    let read = scroller.visible(in: geometry).compactMap { position, range in
      let row = outline.shown[position]
      guard !outline.folded.contains(row) else { return Int?.none }
      // A story counts as read once it is opened, however long its text.
      let showsEnd = range.upperBound >= lines(of: row).count - 1
      return tracker.note(row, showsStart: range.lowerBound == 0, showsEnd: showsEnd || rows[row].depth == 0)
        ? row : nil
    }
    let place = place
    guard !read.isEmpty || place != savedPlace else { return }
    savedPlace = place
    try context.services.noteVisit(
      to: rows[0].entry.item.id, newestId: discussion.newestId, place: place,
      reading: read.map { rows[$0].entry.item.id })
  }

  private func restore(_ place: ThreadPlace) {
    let rowOfId = Dictionary(zip(rows.map(\.entry.item.id), 0...)) { first, _ in first }
    outline.setFolded(place.folded.compactMap { rowOfId[$0] }, true)
    scroller.selected = outline.position(of: rowOfId[place.selected] ?? rowOfId[place.top] ?? 0)
    let topRow = rowOfId[place.top]
    scroller.top = topRow.map(outline.position) ?? scroller.selected
    scroller.topLine = topRow == nil ? 0 : place.topLine
  }

  private func handle(_ key: Key, onRow row: Int) throws -> ScreenAction {
    let item = rows[row].entry.item
    if let digit = key.digit {
      return try context.follow(digit: digit, among: Markup.links(in: Markup.blocks(item.text ?? "")))
    }
    let action = try context.handle(key, on: item)
    if key == "u" { tracker.set(row, isRead: try context.services.entry(for: item).isRead) }
    laidOut?.lines[row] = nil
    return action
  }

  private func find(_ text: String) throws -> ScreenAction {
    guard let sought = Highlighter(finding: text) else { return .stay }
    let matches = rows.indices.filter { row in
      let item = rows[row].entry.item
      return [item.by, item.plainTitle, item.text.map(Markup.plainLine)].contains {
        !sought.ranges(in: $0 ?? "").isEmpty
      }
    }
    guard !matches.isEmpty else { return context.say("Nothing in this thread matches '\(text)'") }
    highlight(sought, in: Set(matches))
    return goToMatch(forward: true)
  }

  private func highlight(_ sought: Highlighter?, in matches: Set<Int>?) {
    found = matches
    highlighter = sought ?? Highlighter(Query())
    laidOut = nil
  }

  private func goToMatch(forward: Bool) -> ScreenAction {
    let matches = found ?? []
    let row = outline.next(from: selected, forward: forward, wraps: true, where: matches.contains) ?? selected
    go(to: row)
    showMatch(in: row)
    return context.say("Match \(matches.count { $0 <= row }) of \(matches.count); n and N go on, Esc stops")
  }

  /// Scrolls into a row whose first match is further down than the screen is tall.
  private func showMatch(in row: Int) {
    guard let line = lines(of: row).firstIndex(where: \.hasMatch), line >= context.bodyHeight else { return }
    scroller.top = outline.position(of: row)
    scroller.topLine = line - context.bodyHeight / 3
  }

  private func go(to row: Int) {
    let top = outline.shown[scroller.top]
    outline.reveal(row)
    laidOut?.lines = [:]
    scroller.top = outline.position(of: top)
    let position = outline.position(of: row)
    let isOnScreen = scroller.visible(in: geometry).contains {
      $0.row == position && $0.lines.count == lines(of: row).count
    }
    if isOnScreen { scroller.selected = position } else { scroller.jump(to: position, in: geometry) }
  }

  private func fold(_ targets: [Int], _ isFolded: Bool) {
    let top = outline.shown[scroller.top]
    let row = selected
    outline.setFolded(targets.filter { rows[$0].entry.item.isComment }, isFolded)
    laidOut?.lines = [:]
    scroller.top = outline.position(of: top)
    if outline.folded.contains(outline.shown[scroller.top]) { scroller.topLine = 0 }
    scroller.select(outline.position(of: row), in: geometry)
  }

  private func settle() {
    if let row = target {
      target = nil
      outline.reveal(row)
      scroller.jump(to: outline.position(of: row), in: geometry)
      showMatch(in: row)
    }
    scroller.settle(in: geometry)
  }

  private var geometry: Scroller.Geometry {
    Scroller.Geometry(count: outline.shown.count, height: context.bodyHeight) { [self] in
      lines(of: outline.shown[$0]).count
    }
  }

  private func mark(of row: Int) -> Line? {
    guard rows[row].entry.item.isComment else { return nil }
    if tracker.isNew(row) { return Line("new", [.bold, .accent]) }
    return tracker.isShownAsUnread(row) ? Line("unread", .dim) : nil
  }

  /// A row's lines, and the gap after it.
  private func lines(of row: Int) -> [Line] {
    if laidOut?.columns != context.size.columns {
      var theme = context.theme(width: context.size.columns - 2)
      theme.highlighter = highlighter
      var layout = ThreadLayout(discussion, theme: theme)
      layout.fitsScreen = true
      let related = try? discussion.story.flatMap(context.services.relatedCounts)
      layout.remarks = related.map { theme.lines(of: $0, hint: "R lists them") } ?? []
      laidOut = (context.size.columns, layout, [:])
    }
    guard let layout = laidOut?.layout else { return [Line()] }
    if let known = laidOut?.lines[row] { return known }
    if let entry = try? context.services.entry(for: rows[row].entry.item) {
      discussion.rows[row].entry.isBookmarked = entry.isBookmarked
    }
    let isFolded = outline.folded.contains(row)
    let hidden = outline.descendants(of: row)
    let newHidden = hidden.count(where: tracker.isNew)
    let count =
      "[folded" + (rows[row].replies == 0 ? "" : ", +" + rows[row].replies.counting("reply", "replies"))
      + (newHidden > 0 ? ", \(newHidden) new]" : "]")
    let tags = [mark(of: row), isFolded ? Line(count, .accent) : nil]
      .compactMap(\.self)
    var lines = layout.lines(
      rows[row], tag: tags.isEmpty ? nil : context.theme.joined(tags), isFolded: isFolded)
    if row == 0, discussion.lacksItems || discussion.hasGuessedOrder {
      let lack =
        discussion.lacksItems ? "Some comments are not archived" : "Some replies are not in the site's order"
      lines += Line("\(lack); F fetches the thread", .italic).wrapped(to: layout.theme.proseWidth)
    }
    let next = rows[safe: isFolded ? hidden.upperBound : row + 1]
    if rows[row].entry.item.type != "pollopt" || next?.entry.item.type != "pollopt" {
      lines.append(next.map(layout.gap) ?? Line())
    }
    laidOut?.lines[row] = lines
    return lines
  }
}
