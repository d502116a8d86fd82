extension Comparable {
  @inlinable package func clamped(to range: ClosedRange<Self>) -> Self {
    min(max(self, range.lowerBound), range.upperBound)
  }
}

extension ClosedRange {
  /// The range, or nil when the bounds are the wrong way round.
  @inlinable package init?(from lower: Bound, through upper: Bound) {
    guard lower <= upper else { return nil }
    self = lower...upper
  }

  @inlinable package func intersection(_ other: Self) -> Self? {
    Self(from: Swift.max(lowerBound, other.lowerBound), through: Swift.min(upperBound, other.upperBound))
  }
}

extension Sequence {
  /// Like `sorted(by:).prefix(count)`, without sorting what cannot be among those.
  @inlinable package func first(_ count: Int, by precedes: (Element, Element) -> Bool) -> [Element] {
    var kept: [Element] = []
    var bar: Element?
    for element in self where bar.map({ precedes(element, $0) }) ?? true {
      kept.append(element)
      guard kept.count / 2 > count else { continue }
      kept = Array(kept.sorted(by: precedes).prefix(count))
      bar = kept.last
    }
    return Array(kept.sorted(by: precedes).prefix(count))
  }
}

extension Sequence where Element: Hashable {
  /// The first occurrence of each element, in order.
  @inlinable package var uniqued: [Element] {
    var seen: Set<Element> = []
    return filter { seen.insert($0).inserted }
  }
}

extension Sequence where Element: Strideable, Element.Stride == Int {
  /// Ascending elements as runs of neighbours: 1, 2, 3, 7 gives `1...3, 7...7`.
  @inlinable package var runs: [ClosedRange<Element>] {
    var result: [ClosedRange<Element>] = []
    for element in self {
      if let last = result.last, last.upperBound.distance(to: element) <= 1 {
        result[result.count - 1] = last.lowerBound...element
      } else {
        result.append(element...element)
      }
    }
    return result
  }
}

extension Array {
  @inlinable package subscript(safe index: Int) -> Element? { indices.contains(index) ? self[index] : nil }

  /// How many elements at the start pass a test that no later one passes, found by halving.
  @inlinable package func partitionPoint(_ passes: (Element) -> Bool) -> Int {
    var low = 0
    var high = count
    while low < high {
      let middle = (low + high) / 2
      if passes(self[middle]) { low = middle + 1 } else { high = middle }
    }
    return low
  }

  @inlinable package func chunks(of size: Int) -> [ArraySlice<Element>] {
    stride(from: 0, to: count, by: size).map { self[$0..<Swift.min(count, $0 + size)] }
  }
}
