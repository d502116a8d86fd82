import Basics
import Settings

/// A rough guess at the size and duration of a ranged sync, from the site's typical proportions.
struct Forecast {
  private static let storyShare = 0.11
  /// Dead and deleted items, which only Firebase has, and which dumps often leave out.
  private static let removedShare = 0.08
  private static let bytesPerItem = 600
  private static let hitsPerRequest = 900.0
  private static let secondsPerRequest = 0.1
  private static let itemsStoredPerSecond = 15000.0

  /// Those that are new to the archive.
  let items: Int
  private let seconds: Int

  /// Of so many `ids`, the archive already has `storedIds`.
  init(ids: Int, storedIds: Int, scope: Backfill.Scope, settings: Settings) {
    let (fromAlgolia, fromFirebase): (Double, Double)
    if scope.storyPoints == nil {
      items = max(0, ids - storedIds)
      fromFirebase = min(Double(items), Double(ids) * Self.removedShare)
      fromAlgolia = Double(items) - fromFirebase + Double(storedIds) * Self.storyShare
    } else {
      // About one story in 25 reaches 100 points, and those stories draw most of the comments.
      let points = Double(scope.minPoints ?? 0)
      fromAlgolia = Double(ids) * Self.storyShare / (1 + points / 4)
      fromFirebase = scope.threadPoints == nil ? 0 : Double(ids) * (1 - Self.storyShare) / (1 + points / 150)
      items = max(0, Int(fromAlgolia + fromFirebase) - storedIds)
    }
    let algoliaSeconds = fromAlgolia / Self.hitsPerRequest * 3600 / Double(settings.number(.algoliaRate))
    let firebaseSeconds = fromFirebase * Self.secondsPerRequest / Double(settings.number(.concurrency))
    let storingSeconds = (fromAlgolia + fromFirebase) / Self.itemsStoredPerSecond
    seconds = Int(max(algoliaSeconds, firebaseSeconds, storingSeconds, 2))
  }

  func description(freeSpace: Int?) -> String {
    let size = items * Self.bytesPerItem
    let cost =
      items == 0
      ? "Expect few new items, and about \(seconds.asDuration)."
      : "Expect about \(items.grouped) items, \(size.asSize) and \(seconds.asDuration)."
    let warning = freeSpace.flatMap { $0 < size ? " Only \($0.asSize) is free." : nil } ?? ""
    return cost + warning + " Stop at any time; the same command goes on from there."
  }
}
