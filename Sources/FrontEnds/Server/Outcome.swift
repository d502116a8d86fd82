import Basics
import Documents
import HTTP
import Platform

/// What a form has just done, which the page that it leads back to says once.
struct Outcome: Sendable {
  var text: String
  /// The step that the page offers to take back.
  var stepId: Int?
}

/// Keeps an outcome from the redirect until its page is asked for, so that no address has to carry it.
final class PendingOutcome: Sendable {
  private let pending = Locked<(address: String, outcome: Outcome)?>(nil)

  func leave(_ outcome: Outcome, for address: String) { pending.withLock { $0 = (address, outcome) } }

  func take(at address: Address) -> Outcome? {
    pending.withLock { pending in
      guard let (expected, outcome) = pending, expected == address.description else { return nil }
      pending = nil
      return outcome
    }
  }
}

extension Visit {
  /// Floats over the page, as the form may have been far down.
  func toast(for outcome: Outcome) -> HTML {
    "\(outcome.text)\(outcome.stepId.map { button("Undo", to: "/undo", ["step": String($0)]) })"
  }
}

extension Response {
  /// A script shows the outcome itself.
  init(forScript outcome: Outcome?) {
    self.init(.noContent)
    headers["Outcome"] = outcome?.text.percentEncoded()
    headers["Undo-Step"] = outcome?.stepId.map(String.init)
  }
}
