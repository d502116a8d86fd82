import Basics
import HTTP
import Platform
import Services

/// The fetches that pages have asked for. Each has a thread of its own, so it outlasts its request.
final class Fetches: Sendable {
  enum State: Sendable {
    case running(WorkProgress?)
    case ended(Result<Void, any Error>, at: Double)
  }

  private static let mostAtOnce = 8
  private static let secondsRemembered = 3600.0
  private static let secondsBetweenLooks = 0.02

  private let services: Services
  /// By their commands.
  private let states = Locked<[String: State]>([:])

  init(services: Services) { self.services = services }

  /// Nil if it has not been tried lately.
  func state(of remedy: Remedy) -> State? { states.withLock { Self.recent(among: $0)[remedy.command] } }

  /// Does nothing if the same is under way.
  func start(_ remedy: Remedy) throws {
    guard let request = remedy.fetchRequest else {
      let limit = "a page fetches up to \(Remedy.mostDaysToFetch) days"
      throw Refusal(.badRequest, "\(limit); '\(remedy.command)' gets these")
    }
    let name = remedy.command
    guard try claim(name) else { return }
    let reporting = services.with { [states] options in
      options.onProgress = { progress in states.withLock { $0[name] = .running(progress) } }
    }
    do {
      _ = try Worker { [self] in end(name, as: Result { try Self.run(request, with: reporting) }) }
    } catch {
      end(name, as: .failure(error))
    }
  }

  /// Returns how it has ended, or nil if it is still running after so long.
  func wait(for remedy: Remedy, seconds: Double) -> Result<Void, any Error>? {
    let deadline = monotonicSeconds() + seconds
    while monotonicSeconds() < deadline {
      if case .ended(let outcome, _) = state(of: remedy) { return outcome }
      pause(seconds: Self.secondsBetweenLooks)
    }
    return nil
  }

  /// A stop signal makes them wind up.
  func waitForAll() {
    while states.withLock({ $0.values.contains(where: \.isRunning) }) {
      pause(seconds: Self.secondsBetweenLooks)
    }
  }

  private func claim(_ name: String) throws(Refusal) -> Bool {
    try states.withLock { states -> Result<Bool, Refusal> in
      guard states[name]?.isRunning != true else { return .success(false) }
      guard states.values.count(where: \.isRunning) < Self.mostAtOnce else {
        return .failure(
          Refusal(.unavailable, "\(Self.mostAtOnce) fetches are running already; try again soon"))
      }
      states = Self.recent(among: states)
      states[name] = .running(nil)
      return .success(true)
    }.get()
  }

  private func end(_ name: String, as outcome: Result<Void, any Error>) {
    states.withLock { $0[name] = .ended(outcome, at: monotonicSeconds()) }
  }

  private static func recent(among states: [String: State]) -> [String: State] {
    let oldest = monotonicSeconds() - secondsRemembered
    return states.filter { if case .ended(_, let time) = $0.value { time > oldest } else { true } }
  }

  private static func run(_ request: FetchRequest, with services: Services) throws {
    try services.fetch(request)
    guard case .threads(let ids) = request, let id = try services.unarchived(among: ids).first else { return }
    throw Refusal(.notFound, "the site has no item \(id), or none yet")
  }
}

extension Fetches.State {
  fileprivate var isRunning: Bool { if case .running = self { true } else { false } }
}
