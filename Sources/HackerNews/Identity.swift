import Basics

extension Item {
  /// Dumps have times in any zone, or only the date.
  private static let timeTolerance = 2 * Day.seconds

  /// Whether two records with one id are of different items, by their kinds, authors and times.
  package func contradicts(_ other: Item) -> Bool {
    // A dump's type may be inferred, which does not tell a story from a job.
    if (isPost && other.isComment) || (isComment && other.isPost) { return true }
    guard !hasSameWords(as: other) else { return false }
    if let time, let otherTime = other.time, SiteTime.isPlausible(min(time, otherTime)) {
      // Members can be renamed.
      if time == otherTime { return false }
      if abs(time - otherTime) > Self.timeTolerance { return true }
    }
    guard !Self.isBlank(by), !Self.isBlank(other.by) else { return false }
    return by?.lowercased() != other.by?.lowercased()
  }

  /// What tells it from another item, as in "a story by ash of 2006-10-09".
  package var identity: String {
    let facts = [
      type.map { "a \($0)" } ?? "an item", redacted.by.map { "by \($0)" }, utcDay.map { "of \($0)" },
    ]
    return facts.compactMap(\.self).joined(separator: " ")
  }

  private func hasSameWords(as other: Item) -> Bool {
    Self.isBlank(title) ? !Self.isBlank(text) && text == other.text : plainTitle == other.plainTitle
  }
}
