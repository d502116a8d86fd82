import Basics
import HackerNews
import Upstream

/// Finds the id at which a moment falls. Times only roughly follow ids, so no single item is believed.
final class IdLocator {
  private unowned let session: SyncSession
  private let highestId: Int
  private var knownTimes: [Int: Int?] = [:]

  init(session: SyncSession, highestId: Int) {
    self.session = session
    self.highestId = highestId
  }

  /// The first id from `time` on; one past the highest if there is none. A good `hint` saves requests.
  func firstId(from time: Int, near hint: Int?) throws -> Int {
    var (before, after) = (0, highestId + 1)
    var step = 2
    var probe = (hint ?? highestId / 2).clamped(to: 1...max(1, highestId))
    while after - before > 1 {
      if try typicalTime(around: probe) ?? .min >= time { after = probe } else { before = probe }
      // Gallop away from the hint until the moment is passed, then bisect.
      let galloped = probe == after ? probe - step : probe + step
      let isGalloping =
        hint != nil && (before == 0 || after > highestId) && before < galloped && galloped < after
      probe = isGalloping ? galloped : (before + after) / 2
      step *= 4
    }
    return after
  }

  /// Moves one end of a range of ids outwards, over any stragglers whose times are within `times`.
  func widened(_ edge: Int, direction: Int, toHold times: ClosedRange<Int>) throws -> Int {
    var edge = edge
    while true {
      let ids = (1...8).map { edge + direction * $0 }
      let found = try zip(ids, self.times(of: ids)).filter { $1.map(times.contains) ?? false }
      guard let furthest = found.last?.0 else { break }
      edge = furthest
    }
    // An id that did not answer may be within too, up to the first one that is known not to be.
    for reach in [8, 32] {
      let beyond = try self.times(of: (1...reach).map { edge + direction * $0 })
      if let silent = beyond.firstIndex(where: { $0 != nil }) {
        guard beyond[silent].map(times.contains) == true else { return edge + direction * silent }
        return try widened(edge + direction * (silent + 1), direction: direction, toHold: times)
      }
    }
    return edge
  }

  /// Whether anything near the id has a time. If not, no moment can be located.
  func isAnswering(around id: Int) throws -> Bool { try typicalTime(around: id) != nil }

  /// About the first id from `time` on, for a handful of requests.
  func estimatedId(at time: Int) throws -> Int {
    var low = (id: 1, time: Day.launch.utcStart)
    var high = (id: highestId + 1, time: session.now)
    guard time > low.time, time < high.time else { return time > low.time ? high.id : low.id }
    for _ in 1...8 where high.id - low.id > 1 {
      let middle = (low.id + high.id) / 2
      guard let found = try times(of: [middle])[0] else { break }
      if found < time { low = (middle, found) } else { high = (middle, found) }
    }
    return low.id + Int(Double(high.id - low.id) * Double(time - low.time) / Double(high.time - low.time))
  }

  /// The middle one of the times around an id; nil if nothing near it has a time.
  private func typicalTime(around id: Int) throws -> Int? {
    for reach in [1, 3, 12] {
      let ids = ((id - reach)...(id + reach)).filter { (1...highestId).contains($0) }
      let found = try times(of: ids).compactMap(\.self).sorted()
      // Of two middle times the later is taken: that can only start a range early, and lose nothing.
      if found.count >= min(3, ids.count) || reach == 12 { return found[safe: found.count / 2] }
    }
    return nil
  }

  private func times(of ids: [Int]) throws -> [Int?] {
    var missing: [Int] = []
    for id in ids where id >= 1 && id <= highestId && knownTimes[id] == nil {
      if let time = try session.writer.stored(id)?.item.time {
        knownTimes[id] = time
      } else {
        missing.append(id)
      }
    }
    var failures: [RequestFailure] = []
    for (id, result) in zip(missing, try session.fetch(missing.map(session.firebase.item))) {
      switch result {
      case .success(let item): knownTimes[id] = .some(item?.time)
      case .failure(let failure): failures.append(failure)
      }
    }
    if let failure = failures.first, failure.isServiceDown || failures.count > max(2, ids.count / 2) {
      throw Interruption.unavailable(
        failure.isServiceDown ? "\(failure)" : "Firebase keeps failing (\(failure))")
    }
    return ids.map { knownTimes[$0] ?? nil }
  }
}
