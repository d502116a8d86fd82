import Basics
import HackerNews
import Services
import TerminalText

/// Rows from a source, loaded as they are scrolled to.
final class ListView {
  private let source: any ListSource
  private let context: ScreenContext
  private let showsDates: Bool
  private(set) var rows: [ListRow] = []
  private var scroller = Scroller()
  private var isExhausted = false
  /// The rows whose marks have been read since they last may have changed.
  private var fresh: [Int: ListedItem] = [:]

  init(_ source: any ListSource, showsDates: Bool = true, context: ScreenContext) throws {
    self.source = source
    self.showsDates = showsDates
    self.context = context
    try loadAhead()
  }

  var selectedHit: ListedItem? { rows[safe: scroller.selected]?.hit }

  /// The day that the selection is under.
  var selectedDay: Day? { rows.prefix(scroller.selected + 1).last { $0.hit == nil }?.day }

  var mutedCount: Int { source.mutedCount }

  /// The selected item and those below it, nearest first.
  var idsFromSelection: [Int] { rows.dropFirst(scroller.selected).compactMap { $0.hit?.entry.item.id } }

  /// The stories of the day that the selection is under.
  var selectedDayItems: [Item] {
    guard selectedDay != nil,
      let heading = rows.prefix(scroller.selected + 1).lastIndex(where: { $0.hit == nil })
    else { return [] }
    return rows.dropFirst(heading + 1).prefix { $0.hit != nil }.compactMap { $0.hit?.entry.item }
  }

  func forgetMarks() { fresh = [:] }

  /// Selects the first of these items that it has loaded.
  func select(firstOf ids: [Int]) {
    if let row = rows.position(ofFirstAmong: ids) { scroller.select(row, in: geometry) }
  }

  /// Returns false at the list's end.
  func selectNeighbour(forward: Bool) throws -> Bool {
    let before = selectedHit?.entry.item.id
    _ = try handle(forward ? .down : .up)
    return selectedHit?.entry.item.id != before
  }

  /// Handles the keys that move. Returns false for any other.
  func handle(_ key: Key) throws -> Bool {
    scroller.settle(in: geometry)
    if ["k", "b", "N", .up, .pageUp, .control("b"), .control("p"), .control("u")].contains(key),
      scroller.top <= context.bodyHeight || key == "N"
    {
      let earlier = try source.earlier()
      rows = earlier + rows
      scroller.top += earlier.count
      scroller.selected += earlier.count
    }
    if key == "n" || key == "N" {
      try jumpToHeading(forward: key == "n")
    } else if !scroller.handle(key, in: geometry) {
      return false
    }
    try loadAhead()
    return true
  }

  func lines() throws -> [Line] {
    try loadAhead()
    scroller.settle(in: geometry)
    return try scroller.visible(in: geometry).flatMap { index, range in
      let row = try rows[index].hit.map { ListRow.hit(try refreshed($0)) } ?? rows[index]
      return layout.lines(row, isSelected: index == scroller.selected).prefix(range.upperBound).dropFirst(
        range.lowerBound)
    }
  }

  private var layout: RowLayout {
    RowLayout(
      theme: context.theme(width: context.size.columns), isCompact: context.options.isCompact,
      showsDates: showsDates)
  }

  private var geometry: Scroller.Geometry {
    let rows = rows
    let layout = layout
    return Scroller.Geometry(
      count: rows.count, height: context.bodyHeight, rowHeight: { layout.lines(rows[$0]).count },
      isSelectable: { rows[$0].hit != nil })
  }

  private func jumpToHeading(forward: Bool) throws {
    func headings() -> [Int] { rows.indices.filter { rows[$0].hit == nil } }
    if forward, !headings().contains(where: { $0 > scroller.selected }) { rows += try source.later() }
    guard
      let heading = forward
        ? headings().first(where: { $0 > scroller.selected })
        : headings().last(where: { $0 < scroller.selected - 1 })
    else { return }
    scroller.selected = heading
    try loadAhead()
    scroller.jump(to: heading, in: geometry)
  }

  private func loadAhead() throws {
    while !isExhausted, rows.count < scroller.selected + 3 * context.bodyHeight {
      let more = try source.later()
      isExhausted = more.isEmpty
      rows += more
    }
  }

  private func refreshed(_ hit: ListedItem) throws -> ListedItem {
    let item = hit.entry.item
    if let known = fresh[item.id], known.newComments == hit.newComments || hit.newComments == nil {
      return known
    }
    var hit = hit
    hit.entry = try context.services.entry(for: item)
    if hit.bookmark != nil { hit.bookmark = try context.services.bookmark(item.id) ?? hit.bookmark }
    if item.isPost, hit.entry.isRead || hit.newComments != nil {
      hit.unreadComments = try context.services.unreadCommentCount(in: item.id)
      let arrived = try hit.newComments ?? context.services.holdings(of: [item])[item.id]?.newComments
      hit.newComments = min(arrived ?? 0, hit.unreadComments)
    }
    fresh[item.id] = hit
    return hit
  }
}
