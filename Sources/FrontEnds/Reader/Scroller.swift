import Basics

/// A window on rows of any height, with one of them selected. It asks only for the heights of rows near it.
package struct Scroller: Equatable {
  package struct Geometry {
    let count: Int
    let height: Int
    let rowHeight: (Int) -> Int
    let isSelectable: (Int) -> Bool

    package init(
      count: Int, height: Int, rowHeight: @escaping (Int) -> Int,
      isSelectable: @escaping (Int) -> Bool = { _ in true }
    ) {
      self.count = count
      self.height = max(1, height)
      self.rowHeight = { max(1, rowHeight($0)) }
      self.isSelectable = isSelectable
    }
  }

  package var selected = 0
  package var top = 0
  /// How many lines of the top row are scrolled off.
  package var topLine = 0

  package init() {}

  /// The rows on screen, each with those of its lines that are.
  package func visible(in geometry: Geometry) -> [(row: Int, lines: Range<Int>)] {
    var result: [(row: Int, lines: Range<Int>)] = []
    var room = geometry.height
    for row in top..<max(top, geometry.count) {
      guard room > 0 else { break }
      let height = geometry.rowHeight(row)
      let start = row == top ? min(topLine, height - 1) : 0
      result.append((row, start..<min(height, start + room)))
      room -= height - start
    }
    return result
  }

  /// Handles the keys that every scrolling screen has. Returns false for any other.
  package mutating func handle(_ key: Key, in geometry: Geometry) -> Bool {
    let page = max(1, geometry.height - 1)
    switch key {
    case "j", .down, .control("n"): step(1, in: geometry)
    case "k", .up, .control("p"): step(-1, in: geometry)
    case " ", .pageDown, .control("f"): scroll(by: page, in: geometry)
    case "b", .pageUp, .control("b"): scroll(by: -page, in: geometry)
    case .control("d"): scroll(by: max(1, page / 2), in: geometry)
    case .control("u"): scroll(by: -max(1, page / 2), in: geometry)
    case .control("e"): scroll(by: 1, in: geometry)
    case .control("y"): scroll(by: -1, in: geometry)
    case "g", .home:
      top = 0
      topLine = 0
      selected = (0..<geometry.count).first(where: geometry.isSelectable) ?? 0
    case "G", .end:
      (top, topLine) = lastPosition(in: geometry)
      selected = (0..<geometry.count).last(where: geometry.isSelectable) ?? 0
    default: return false
    }
    return true
  }

  /// Selects a row, and scrolls as little as shows it whole, or else from its start.
  package mutating func select(_ row: Int, in geometry: Geometry) {
    guard (0..<geometry.count).contains(row) else { return }
    selected = row
    // A heading comes along with the first row under it.
    let bringsHeading =
      row > 0 && !geometry.isSelectable(row - 1)
      && geometry.rowHeight(row - 1) + geometry.rowHeight(row) <= geometry.height
    let start = (bringsHeading ? row - 1 : row, 0)
    if (top, topLine) > start { (top, topLine) = start }
    let lowest = position(showingEndOf: row, in: geometry)
    if (top, topLine) < lowest { (top, topLine) = lowest < (row, 0) ? lowest : (row, 0) }
  }

  /// Selects a row and puts it at the top, as far as the end allows.
  package mutating func jump(to row: Int, in geometry: Geometry) {
    top = row
    topLine = 0
    selected = row
    settle(in: geometry)
  }

  /// Mends the position after the rows or the screen have changed.
  package mutating func settle(in geometry: Geometry) {
    guard geometry.count > 0 else { return self = Scroller() }
    top = top.clamped(to: 0...(geometry.count - 1))
    topLine = topLine.clamped(to: 0...(geometry.rowHeight(top) - 1))
    selected = selected.clamped(to: 0...(geometry.count - 1))
    if !geometry.isSelectable(selected) {
      selected =
        (selected..<geometry.count).first(where: geometry.isSelectable) ?? (0..<selected).last(
          where: geometry.isSelectable) ?? selected
    }
    if visible(in: geometry).reduce(0, { $0 + $1.lines.count }) < geometry.height {
      (top, topLine) = lastPosition(in: geometry)
    }
    if geometry.isSelectable(selected), !visible(in: geometry).contains(where: { $0.row == selected }) {
      select(selected, in: geometry)
    }
  }

  /// Moves to the next or previous row, but first through the rest of a selected one that is cut off.
  private mutating func step(_ direction: Int, in geometry: Geometry) {
    let shown = visible(in: geometry).first { $0.row == selected }?.lines ?? 0..<0
    let hidden =
      direction > 0 && !shown.isEmpty ? geometry.rowHeight(selected) - shown.upperBound : shown.lowerBound
    let rows = stride(from: selected + direction, to: direction > 0 ? geometry.count : -1, by: direction)
    if hidden > 0 {
      move(by: direction * min(hidden, max(1, geometry.height / 2)), in: geometry)
    } else if let next = rows.first(where: geometry.isSelectable) {
      select(next, in: geometry)
    } else {
      scroll(by: direction, in: geometry)
    }
  }

  /// Scrolls, and takes the selection along if it would leave the screen.
  private mutating func scroll(by lines: Int, in geometry: Geometry) {
    let before = (top, topLine)
    move(by: lines, in: geometry)
    let shown = visible(in: geometry).filter { geometry.isSelectable($0.row) }
    let starting = shown.filter { $0.lines.lowerBound == 0 }.map(\.row)
    let candidates = starting.isEmpty ? shown.map(\.row) : starting
    guard let first = candidates.first, let last = candidates.last else { return }
    selected = (top, topLine) == before ? (lines > 0 ? last : first) : selected.clamped(to: first...last)
  }

  private mutating func move(by lines: Int, in geometry: Geometry) {
    guard geometry.count > 0 else { return }
    topLine += lines
    while topLine < 0, top > 0 {
      top -= 1
      topLine += geometry.rowHeight(top)
    }
    while top < geometry.count - 1, topLine >= geometry.rowHeight(top) {
      topLine -= geometry.rowHeight(top)
      top += 1
    }
    topLine = topLine.clamped(to: 0...(geometry.rowHeight(top) - 1))
    if visible(in: geometry).reduce(0, { $0 + $1.lines.count }) < geometry.height {
      (top, topLine) = lastPosition(in: geometry)
    }
  }

  private func lastPosition(in geometry: Geometry) -> (Int, Int) {
    geometry.count == 0 ? (0, 0) : position(showingEndOf: geometry.count - 1, in: geometry)
  }

  /// The position at which a row's last line is the screen's.
  private func position(showingEndOf row: Int, in geometry: Geometry) -> (Int, Int) {
    var first = row
    var lines = geometry.rowHeight(row)
    while lines < geometry.height, first > 0 {
      first -= 1
      lines += geometry.rowHeight(first)
    }
    return (first, max(0, lines - geometry.height))
  }
}
