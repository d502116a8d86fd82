import Basics

/// A tree in depth-first order, with parts of it folded. A row is known by its index in that order.
package struct Outline {
  private let depths: [Int]
  /// For each row, the first one after its descendants.
  private let ends: [Int]
  private let parents: [Int?]
  package private(set) var folded: Set<Int> = []
  /// The rows that no fold hides, in order.
  package private(set) var shown: [Int]

  package init(depths: [Int]) {
    var ends = Array(repeating: depths.count, count: depths.count)
    var parents: [Int?] = []
    var path: [Int] = []
    for (row, depth) in depths.enumerated() {
      while let last = path.last, depths[last] >= depth { ends[path.removeLast()] = row }
      parents.append(path.last)
      path.append(row)
    }
    self.depths = depths
    self.ends = ends
    self.parents = parents
    shown = Array(depths.indices)
  }

  package func parent(of row: Int) -> Int? { parents[row] }

  package func descendants(of row: Int) -> Range<Int> { (row + 1)..<ends[row] }

  /// The row's place among those shown, or else that of the fold that hides it.
  package func position(of row: Int) -> Int { shown.lastIndex { $0 <= row } ?? 0 }

  package mutating func setFolded(_ rows: some Sequence<Int>, _ isFolded: Bool) {
    if isFolded { folded.formUnion(rows.filter { depths[$0] > 0 }) } else { folded.subtract(rows) }
    shown = []
    var row = 0
    while row < depths.count {
      shown.append(row)
      row = folded.contains(row) ? ends[row] : row + 1
    }
  }

  /// Opens the row and all above it.
  package mutating func reveal(_ row: Int) {
    setFolded(Array(sequence(first: row) { [parents] in parents[$0] }), false)
  }

  /// The nearest row after or before `row` that passes the test, hidden or not.
  package func next(from row: Int, forward: Bool, wraps: Bool = false, where test: (Int) -> Bool) -> Int? {
    let before = 0..<row
    let after = (row + 1)..<depths.count
    return forward
      ? after.first(where: test) ?? (wraps ? before.first(where: test) : nil)
      : before.last(where: test) ?? (wraps ? after.last(where: test) : nil)
  }
}
