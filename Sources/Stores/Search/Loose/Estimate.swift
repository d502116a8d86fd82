/// An item's fit, as far as the index's lists show it.
struct Estimate {
  let rowid: Int
  let fit: Double
}

extension WeighedWords {
  /// Takes a list of rowids for each sense. They and the result are in ascending order.
  func estimates(from lists: [[Int]]) -> [Estimate] {
    var estimates: [Estimate] = []
    for place in query.words.indices {
      var ofWord: [Estimate] = []
      for (position, sense) in query.senses.enumerated() where sense.places.contains(place) {
        let weight = weights[position][place - sense.places.lowerBound]
        ofWord = ofWord.merging(lists[position].map { Estimate(rowid: $0, fit: weight) }, combining: max)
      }
      estimates = estimates.merging(ofWord, combining: +)
    }
    return estimates
  }
}

extension [Estimate] {
  /// Both must be in the order of their rowids.
  fileprivate func merging(_ others: [Estimate], combining combine: (Double, Double) -> Double) -> [Estimate]
  {
    guard !isEmpty, !others.isEmpty else { return isEmpty ? others : self }
    var merged: [Estimate] = []
    merged.reserveCapacity(count + others.count)
    var (own, other) = (0, 0)
    while own < count, other < others.count {
      let (left, right) = (self[own], others[other])
      if left.rowid == right.rowid {
        merged.append(Estimate(rowid: left.rowid, fit: combine(left.fit, right.fit)))
      } else {
        merged.append(left.rowid < right.rowid ? left : right)
      }
      if left.rowid <= right.rowid { own += 1 }
      if right.rowid <= left.rowid { other += 1 }
    }
    merged += self[own...]
    merged += others[other...]
    return merged
  }
}
