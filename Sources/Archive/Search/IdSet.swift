/// Ids in ascending order.
struct IdSet {
  let ids: [Int]

  init(_ ids: [Int]) { self.ids = ids.sorted() }

  /// Nil if the set is empty.
  var bounds: ClosedRange<Int>? { ids.first.flatMap { first in ids.last.map { first...$0 } } }

  func contains(_ id: Int) -> Bool {
    var low = 0
    var high = ids.count
    while low < high {
      let middle = (low + high) / 2
      if ids[middle] < id { low = middle + 1 } else { high = middle }
    }
    return low < ids.count && ids[low] == id
  }
}
