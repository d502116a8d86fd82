import Basics

/// Ids in ascending order.
struct IdSet {
  let ids: [Int]

  init(_ ids: [Int]) { self.ids = ids.sorted() }

  /// Nil if the set is empty.
  var bounds: ClosedRange<Int>? { ids.first.flatMap { first in ids.last.map { first...$0 } } }

  func contains(_ id: Int) -> Bool { ids[safe: ids.partitionPoint { $0 < id }] == id }
}
