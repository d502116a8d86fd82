/// An id that Firebase is to be asked about, and why.
package struct Debt: Equatable, Sendable {
  /// What to do with the reply besides storing it. The raw values are stored; format 1 used 8 too.
  package struct Duties: OptionSet, Sendable {
    package let rawValue: Int
    package init(rawValue: Int) { self.rawValue = rawValue }

    /// Fetch its replies and poll options, and theirs.
    package static let descend = Duties(rawValue: 1)
    /// Fetch its ancestors, and the whole thread from its root.
    package static let climb = Duties(rawValue: 2)
    /// Refresh its parent's reply order and its story's counts.
    package static let link = Duties(rawValue: 4)
    /// The user asked for it, so it is stored even if it was pruned.
    package static let restore = Duties(rawValue: 16)
  }

  /// Lower ones are fetched first. The raw values are stored.
  package enum Priority: Int, CaseIterable, Sendable {
    case requested, feed, new, thread, reread, backfill
  }

  package var id: Int
  package var priority: Priority
  package var duties: Duties
  /// If set, only a story with this many points is wanted.
  package var minPoints: Int?
  /// How many times in a row the answer was `null`, since the id was known to be given out.
  package var nulls = 0

  package init(_ id: Int, _ priority: Priority, duties: Duties = [], minPoints: Int? = nil) {
    self.id = id
    self.priority = priority
    self.duties = duties
    self.minPoints = minPoints
  }
}
