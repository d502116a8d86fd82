import Platform

/// One request's place in a lane.
package final class Turn: Sendable {
  enum Verdict {
    case goesOn, isUnwanted
    /// It has turned out heavy, and that lane is full.
    case mustWait
  }

  private struct State {
    var weight: Lanes.Weight
    var verdict = Verdict.goesOn
    var nextLook: Double
  }

  /// A look takes system calls, and the work asks far more often.
  private static let secondsBetweenLooks = 0.01

  private let lanes: Lanes
  private let isUnwanted: @Sendable () -> Bool
  private let start = monotonicSeconds()
  private let processor = ThreadStopwatch()
  private let state: Locked<State>

  init(_ weight: Lanes.Weight, in lanes: Lanes, isUnwanted: @escaping @Sendable () -> Bool) {
    self.lanes = lanes
    self.isUnwanted = isUnwanted
    state = Locked(State(weight: weight, nextLook: monotonicSeconds() + Self.secondsBetweenLooks))
  }

  /// The work asks this again and again, from any of its threads.
  package var isOver: Bool {
    let now = monotonicSeconds()
    return state.withLock { state in
      if state.verdict == .goesOn, now >= state.nextLook {
        state.nextLook = now + Self.secondsBetweenLooks
        look(at: &state, afterSeconds: now - start)
      }
      return state.verdict != .goesOn
    }
  }

  func end() -> Verdict {
    state.withLock { state in
      lanes.lane(for: state.weight).leave()
      return state.verdict
    }
  }

  private func look(at state: inout State, afterSeconds seconds: Double) {
    guard !isUnwanted() else { return state.verdict = .isUnwanted }
    let allowance = lanes.allowance
    guard state.weight == .light,
      seconds > allowance.seconds || processor.seconds ?? 0 > allowance.processorSeconds
    else { return }
    guard lanes.heavy.enter(unless: { true }) else { return state.verdict = .mustWait }
    lanes.light.leave()
    state.weight = .heavy
  }
}

/// The processor time of the thread that made it.
private struct ThreadStopwatch: Sendable {
  private let thread = pthread_self().hashValue
  private let start = Self.now

  /// Nil on another thread, which cannot read it on every system.
  var seconds: Double? { thread == pthread_self().hashValue ? Self.now - start : nil }

  private static var now: Double {
    var time = timespec()
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time)
    return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9
  }
}
