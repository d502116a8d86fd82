import Platform

/// Lets a few through at a time, in the order they came.
final class Turnstile: Sendable {
  private struct State {
    var room: Int
    var waiting: [Channel<Bool>] = []
  }

  private static let secondsBetweenLooks = 0.05

  private let state: Locked<State>

  init(width: Int) { state = Locked(State(room: width)) }

  /// Waits for a place. Returns false, without one, once `givesUp` says so.
  func enter(unless givesUp: () -> Bool) -> Bool {
    let signal = Channel<Bool>()
    let hasPlace = state.withLock { state in
      guard state.room > 0 else {
        state.waiting.append(signal)
        return false
      }
      state.room -= 1
      return true
    }
    if hasPlace { return true }
    while !givesUp() {
      if !signal.receiveAll(waiting: Self.secondsBetweenLooks).isEmpty { return true }
    }
    state.withLock { $0.waiting.removeAll { $0 === signal } }
    return !signal.receiveAll().isEmpty
  }

  /// The place goes to whoever has waited longest.
  func leave() {
    state.withLock { state in
      if state.waiting.isEmpty { state.room += 1 } else { state.waiting.removeFirst().send(true) }
    }
  }
}
