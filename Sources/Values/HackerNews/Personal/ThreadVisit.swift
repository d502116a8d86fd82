/// When a thread was last open, and how far it had grown. Times are in milliseconds.
package struct ThreadVisit: Equatable, Sendable {
  /// Visits closer together are one sitting, so that a reload or a detour does not lose what was new.
  private static let longestPause = 30 * 60_000

  /// The highest id that the thread had.
  package let newest: Int
  /// The same at the sitting before.
  package let newestBefore: Int
  package let time: Int

  package init(newest: Int, newestBefore: Int, time: Int) {
    self.newest = newest
    self.newestBefore = newestBefore
    self.time = time
  }

  package init(newest: Int, at time: Int, after earlier: ThreadVisit?) {
    self.newest = max(newest, earlier?.newest ?? 0)
    newestBefore = earlier?.lastKnownId(at: time) ?? newest
    self.time = max(time, earlier?.time ?? 0)
  }

  /// An unread comment with a higher id is new.
  package func lastKnownId(at now: Int) -> Int { now - time < Self.longestPause ? newestBefore : newest }
}
