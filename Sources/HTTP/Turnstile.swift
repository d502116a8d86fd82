import Platform

/// Lets a few requests work at a time, in the order they came, so that memory does not grow with the clients.
///
/// A request that has worked for longer than its turn goes on, but no longer keeps the next one waiting.
package final class Turnstile: Sendable {
  private struct State {
    /// When each turn began.
    var turns: [ObjectIdentifier: Double] = [:]
    var waiting: [Channel<Bool>] = []
  }

  private let width: Int
  private let turnSeconds: Double
  private let state = Locked(State())

  package init(width: Int, turnSeconds: Double) {
    self.width = width
    self.turnSeconds = turnSeconds
  }

  package func pass<Result>(_ work: () throws -> Result) rethrows -> Result {
    let signal = Channel<Bool>()
    admitWaiting { $0.waiting.append(signal) }
    // Nothing tells of a turn that has run out, so those who wait look for themselves.
    while signal.receiveAll(waiting: turnSeconds / 2).isEmpty { admitWaiting { _ in } }
    defer { admitWaiting { $0.turns[ObjectIdentifier(signal)] = nil } }
    return try work()
  }

  private func admitWaiting(after change: (inout State) -> Void) {
    state.withLock { state in
      change(&state)
      let now = monotonicSeconds()
      while !state.waiting.isEmpty, state.turns.values.count(where: { now - $0 < turnSeconds }) < width {
        let next = state.waiting.removeFirst()
        state.turns[ObjectIdentifier(next)] = now
        next.send(true)
      }
    }
  }
}
