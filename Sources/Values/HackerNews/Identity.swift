import Basics

extension Item {
  /// Dumps have times in any zone, or only the date.
  private static let timeTolerance = 2 * Day.seconds

  /// Whether two records with one id are of different items, by their kinds, authors and times, or else their words.
  package func contradicts(_ other: Item) -> Bool {
    // A dump's type may be inferred, which does not tell a story from a job.
    if (isPost && other.isComment) || (isComment && other.isPost) { return true }
    guard !hasSameWords(as: other) else { return false }
    let gap = timeGap(to: other)
    // Members can be renamed.
    if gap == 0 { return false }
    if let gap, gap > Self.timeTolerance { return true }
    guard !Self.isBlank(by), !Self.isBlank(other.by) else {
      return gap == nil && differsThroughout(from: other)
    }
    return by?.lowercased() != other.by?.lowercased()
  }

  /// Whether the times differ by more than a time zone, or the loss of the seconds or of the time of day, explains.
  func isOfOtherMoment(than other: Item) -> Bool {
    guard let gap = timeGap(to: other), time?.isMultiple(of: 3600) == false else { return false }
    let zoneStep = 15 * 60
    return (60...(zoneStep - 60)).contains(gap % zoneStep)
  }

  /// What tells it from another item, as in "a story by ash of 2006-10-09".
  package var identity: String {
    let lastResort = by == nil && time == nil ? redacted.plainTitle : nil
    let facts = [
      type.map { "a \($0)" } ?? "an item", redacted.by.map { "by \($0)" }, utcDay.map { "of \($0)" },
      lastResort.map { "titled '\($0.prefix(40))'" },
    ]
    return facts.compactMap(\.self).joined(separator: " ")
  }

  private func hasSameWords(as other: Item) -> Bool {
    Self.isBlank(title) ? !Self.isBlank(text) && text == other.text : plainTitle == other.plainTitle
  }

  private func timeGap(to other: Item) -> Int? {
    guard let time, let otherTime = other.time, SiteTime.isPlausible(min(time, otherTime)) else { return nil }
    return abs(time - otherTime)
  }

  /// Whether both have a title, link or text, and they agree in none of them, nor in their parent.
  private func differsThroughout(from other: Item) -> Bool {
    guard parent == nil || parent != other.parent else { return false }
    let shared = [\Item.title, \.url, \.text].filter {
      !Self.isBlank(self[keyPath: $0]) && !Self.isBlank(other[keyPath: $0])
    }
    return !shared.isEmpty && shared.allSatisfy { self[keyPath: $0] != other[keyPath: $0] }
  }
}
