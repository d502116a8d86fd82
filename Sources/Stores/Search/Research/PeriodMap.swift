import Basics
import HackerNews

/// Says in which of some periods each item lies. Ids follow time, so for most the id alone tells.
struct PeriodMap {
  /// Where the items of a stretch of ids lie.
  private enum Place: Hashable {
    case period(Int)
    case outside
    /// Each item has to be asked.
    case mixed
  }

  /// Period N runs from `starts[N]` up to `starts[N + 1]`.
  private let starts: [Int]
  private let cache: SearchCache
  /// Each stretch reaches up to the next one's first id.
  private var stretches: [(firstId: Int, place: Place)] = [(.min, .outside)]
  private var position = 0

  init(starts: [Int], cache: SearchCache) throws {
    self.starts = starts
    self.cache = cache
    let days = try cache.connection.rows("SELECT day, first_id, last_id FROM tally WHERE items > 0") {
      (place: place(ofDay: $0[0]), ids: $0[1]...max($0[1], $0[2]))
    }
    let edges = days.flatMap {
      [
        (id: $0.ids.lowerBound, place: $0.place, step: 1),
        (id: $0.ids.upperBound + 1, place: $0.place, step: -1),
      ]
    }
    var openDays: [Place: Int] = [:]
    for edge in edges.sorted(by: { $0.id < $1.id }) {
      let count = (openDays[edge.place] ?? 0) + edge.step
      openDays[edge.place] = count == 0 ? nil : count
      let place = openDays.count > 1 ? .mixed : openDays.first?.key ?? .outside
      if stretches.last?.firstId == edge.id { stretches.removeLast() }
      if stretches.last?.place != place { stretches.append((edge.id, place)) }
    }
  }

  /// Bounds on the ids of all items in the periods; nil if there are none.
  var ids: ClosedRange<Int>? {
    guard let last = stretches.lastIndex(where: { $0.place != .outside }) else { return nil }
    return stretches[1].firstId...(stretches[last + 1].firstId - 1)
  }

  /// Nil for an item outside the periods. It is quickest for ids in order.
  mutating func period(ofId id: Int) throws -> Int? {
    while stretches[position].firstId > id { position -= 1 }
    while position + 1 < stretches.count, stretches[position + 1].firstId <= id { position += 1 }
    switch stretches[position].place {
    case .period(let period): return period
    case .outside: return nil
    case .mixed:
      guard let times = try cache.facts.facts(of: id)?.times else { return nil }
      let first = startCount(through: times.lowerBound)
      let isSettled = first == startCount(through: times.upperBound)
      let count = try isSettled ? first : startCount(through: cache.connection.stored(id)?.item.time ?? .min)
      return (1..<starts.count).contains(count) ? count - 1 : nil
    }
  }

  /// Day -1 has the items without a time.
  private func place(ofDay number: Int) -> Place {
    guard number >= 0 else { return .outside }
    let day = Day(number: number)
    let count = startCount(through: day.utcStart)
    guard count == startCount(through: day.utcEnd - 1) else { return .mixed }
    return (1..<starts.count).contains(count) ? .period(count - 1) : .outside
  }

  private func startCount(through time: Int) -> Int { starts.partitionPoint { $0 <= time } }
}
