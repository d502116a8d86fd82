import Platform

/// Lets a few requests work at a time, so that memory does not grow with the clients. Heavy requests have a lane
/// of their own, so that they hold up no light one.
package final class Lanes: Sendable {
  package enum Weight: Sendable {
    /// As far as is known before the work starts.
    case light
    case heavy
  }

  /// The time of a light request, after which it counts as heavy.
  package struct Allowance: Sendable {
    /// Unlike the clock, this does not run while other requests have the processors.
    package var processorSeconds = 0.1
    package var seconds = 1.0

    package init() {}
  }

  let light: Turnstile
  let heavy: Turnstile
  let allowance: Allowance

  package init(lightWidth: Int, heavyWidth: Int, allowance: Allowance = Allowance()) {
    light = Turnstile(width: lightWidth)
    heavy = Turnstile(width: heavyWidth)
    self.allowance = allowance
  }

  /// Nil if the work was no longer wanted. `work` must change nothing: if it turns out heavy while that lane is
  /// full, it is stopped, so that it holds no memory while it waits, and starts over.
  package func pass<Result>(
    as weight: Weight, unless isUnwanted: @escaping @Sendable () -> Bool, doing work: (Turn) throws -> Result
  ) throws -> Result? {
    guard lane(for: weight).enter(unless: isUnwanted) else { return nil }
    let turn = Turn(weight, in: self, isUnwanted: isUnwanted)
    var outcome: Swift.Result<Result, any Error>? = Swift.Result { try work(turn) }
    switch turn.end() {
    case .goesOn: return try outcome?.get()
    case .isUnwanted: return nil
    case .mustWait:
      outcome = nil
      return try pass(as: .heavy, unless: isUnwanted, doing: work)
    }
  }

  func lane(for weight: Weight) -> Turnstile { weight == .light ? light : heavy }
}
