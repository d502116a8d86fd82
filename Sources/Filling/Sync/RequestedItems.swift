import Archive
import Basics
import HackerNews

/// Syncs of what the user names.
extension SyncSession {
  /// Stores the whole thread around each item, fresh from Firebase.
  package func fetchThreads(around ids: [Int]) throws {
    try requireWelcome(at: firebase.service)
    beginItemPhase("Threads")
    try crawler.owe(ids.map { Debt($0, .requested, duties: [.climb, .descend, .restore]) })
    try finishFetching()
    for id in ids where try writer.stored(id) == nil && crawler.wasNull(id) {
      report.warnings.append("the site has no item \(id), or none yet; later syncs will ask again")
    }
  }

  /// Stores those of the items that are not archived, without their threads.
  package func fetchMissing(_ ids: [Int]) throws {
    let missing = try ids.filter { try isRefreshing || writer.stored($0)?.isStub ?? true }
    guard !missing.isEmpty else { return }
    try requireWelcome(at: firebase.service)
    beginItemPhase("Items", expecting: missing.count)
    try crawler.owe(missing.map { Debt($0, .requested, duties: .restore) })
    try finishFetching()
  }

  /// Stores a profile and everything that the member has posted.
  package func fetchUser(_ name: String) throws {
    guard let profile = try require(firebase.profile(name)) else {
      throw Failure("the site has no user '\(name)'; names are case-sensitive")
    }
    try writer.store(profile, at: now)
    try fetchMissing(profile.submitted)
  }

  func beginItemPhase(_ name: String, expecting count: Int = 0) {
    let before = crawler.answeredCount
    beginPhase(name, unit: "items") { [crawler] in
      let done = crawler.answeredCount - before
      return (done, max(count, done + crawler.outstandingCount))
    }
  }
}
