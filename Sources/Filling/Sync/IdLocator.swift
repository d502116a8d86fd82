import Archive
import Basics
import HackerNews

/// Finds the ids between which a moment falls. Times only roughly follow ids, so no single item is believed,
/// and an id that does not answer may lie on either side.
struct IdLocator {
  /// Twice the jitter, so that the ids beyond an edge, which may run backwards too, still prove it.
  static let margin = 2 * SiteTime.jitter
  /// With no item to be found in this many ids, it is Firebase that is at fault.
  private static let longestSilence = 50000

  /// The ids of an item before a moment and of one that is not. 0 and one past the highest stand for none.
  private struct Bracket {
    var before: Int
    var after: Int

    var between: ClosedRange<Int>? { ClosedRange(from: before + 1, through: after - 1) }

    /// Takes the middle one of the landmarks' times. Returns false if they are too few to outvote a stray.
    mutating func narrow(by landmarks: [Landmark], toward time: Int) -> Bool {
      guard landmarks.count >= 3 else { return false }
      let typical = landmarks.sorted { ($0.time, $0.id) < ($1.time, $1.id) }[landmarks.count / 2]
      if typical.time < time { before = typical.id } else { after = typical.id }
      return true
    }
  }

  private let session: SyncSession
  private let top: SiteTop

  init(session: SyncSession, top: SiteTop) {
    self.session = session
    self.top = top
  }

  /// The id from which everything must be accounted for, to prove that nothing from `time` on is missing.
  func firstId(toProve time: Int) throws -> Int {
    let edge = time - Self.margin
    guard SiteTime.isPlausible(edge) else { return 1 }
    let start = try bracket(edge, searchingFrom: \.after).before
    return try secondWitness(from: start, step: -1) { $0 < edge }
  }

  /// The id up to which everything must be accounted for, to prove that nothing up to `time` is missing.
  func lastId(toProve time: Int) throws -> Int {
    let edge = time + 1 + Self.margin
    guard edge <= top.time else { return top.highestId }
    let start = try bracket(edge, searchingFrom: \.before).after
    return try secondWitness(from: start, step: 1) { $0 >= edge }
  }

  /// About the lowest stored id from `time` on, with no request; one past the highest id if there is none.
  func firstStoredId(from time: Int) throws -> Int { try storedBracket(time).after }

  /// About the first id from `time` on, for a handful of requests.
  func estimatedId(at time: Int) throws -> Int {
    var low = Landmark(id: 1, time: Day.launch.utcStart)
    var high = Landmark(id: top.highestId + 1, time: top.time)
    guard time > low.time, time < high.time else { return time > low.time ? high.id : low.id }
    for _ in 1...8 where high.id - low.id > 1 {
      guard let middle = try session.probe.landmarks(among: [(low.id + high.id) / 2]).first else { break }
      if middle.time < time { low = middle } else { high = middle }
    }
    let share = Double(time - low.time) / Double(high.time - low.time)
    return low.id + Int(Double(high.id - low.id) * share)
  }

  private func storedBracket(_ time: Int) throws -> Bracket {
    var bracket = Bracket(before: 0, after: top.highestId + 1)
    // A refresh may be there to mend a dump whose ids were not the site's.
    while !session.isRefreshing, let ids = bracket.between,
      bracket.narrow(by: try session.writer.landmarks(in: ids, count: 3), toward: time)
    {}
    return bracket
  }

  /// Starts from what is stored, which is usually close on the `near` side. Strides grow from there until they
  /// pass the moment, and then the rest is halved.
  private func bracket(_ time: Int, searchingFrom near: KeyPath<Bracket, Int>) throws -> Bracket {
    var bracket = try storedBracket(time)
    let hasStoredSide = (1...max(1, top.highestId)).contains(bracket[keyPath: near])
    var stride = hasStoredSide ? 4 : Item.validIds.upperBound
    while let ids = bracket.between {
      let reach = min(stride, (ids.count + 1) / 2)
      let center = near == \.before ? bracket.before + reach : bracket.after - reach
      guard bracket.narrow(by: try landmarks(around: center, in: ids), toward: time) else {
        guard ids.count <= Self.longestSilence else { throw Self.silence }
        break
      }
      stride = min(8 * stride, Item.validIds.upperBound)
    }
    return bracket
  }

  /// Three landmarks or more if there are any to be had: the nearest ids are tried first, then ever farther ones.
  private func landmarks(around center: Int, in ids: ClosedRange<Int>) throws -> [Landmark] {
    var found = try session.probe.landmarks(among: ((center - 1)...(center + 1)).filter(ids.contains))
    var distance = 2
    while found.count < 3, distance <= ids.count {
      let offsets = distance..<min(2 * distance, distance + 3)
      found += try session.probe.landmarks(
        among: offsets.flatMap { [center - $0, center + $0] }.filter(ids.contains))
      distance *= 2
    }
    return found
  }

  /// Walks outwards from `start` until two items in a row have times that are `isBeyond` the edge.
  private func secondWitness(from start: Int, step: Int, isBeyond: (Int) -> Bool) throws -> Int {
    let allIds = 1...max(1, top.highestId)
    var next = start
    var count = 2
    var hasWitness = false
    while allIds.contains(next) {
      guard abs(next - start) <= Self.longestSilence else { throw Self.silence }
      let ids = (0..<count).map { next + step * $0 }.filter(allIds.contains)
      for landmark in try session.probe.landmarks(among: ids) {
        if hasWitness, isBeyond(landmark.time) { return landmark.id }
        hasWitness = isBeyond(landmark.time)
      }
      next += step * count
      count = min(2 * count, 512)
    }
    return next.clamped(to: allIds)
  }

  private static let silence = Interruption.unavailable("Firebase answers null for too many ids in a row")
}
