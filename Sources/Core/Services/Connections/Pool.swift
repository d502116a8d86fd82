import Platform

/// Keeps connections between requests. Each is with one thread at a time, and a request never waits for one:
/// if none is idle, it opens another.
final class Pool<Resource: AnyObject>: Sendable {
  /// It is `@unchecked Sendable` because a resource is in the pool only while no thread uses it.
  private struct Idle: @unchecked Sendable {
    let resource: Resource
  }

  /// More than this are closed when they come back.
  private static var idleLimit: Int { 8 }

  private let idle = Locked<[Idle]>([])

  /// The usable resource that was last put back. Others that it comes across are closed.
  func take(where isUsable: (Resource) -> Bool) -> Resource? {
    while let last = idle.withLock({ $0.popLast() }) {
      if isUsable(last.resource) { return last.resource }
    }
    return nil
  }

  func putBack(_ resource: Resource) {
    let returned = Idle(resource: resource)
    idle.withLock { if $0.count < Self.idleLimit { $0.append(returned) } }
  }
}
