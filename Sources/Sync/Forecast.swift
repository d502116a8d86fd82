import Basics
import Settings

/// A rough guess at the size and duration of a ranged sync, from the site's typical proportions.
struct Forecast {
  private static let storyShare = 0.11
  /// Dead and deleted items, which only Firebase has.
  private static let removedShare = 0.08
  private static let bytesPerItem = 600
  private static let secondsPerRequest = 0.1
  private static let itemsStoredPerSecond = 15000.0

  let items: Int
  let seconds: Int

  init(ids: Int, scope: Backfill.Scope, settings: Settings) {
    // About one story in 25 reaches 100 points, and those stories draw most of the comments.
    let notableShare = 1 / (1 + Double(scope.minPoints ?? 0) / 4)
    let stories = Double(ids) * Self.storyShare * notableShare
    let comments =
      scope.threadPoints != nil
      ? Double(ids) * (1 - Self.storyShare) / (1 + Double(scope.minPoints ?? 0) / 150) : 0
    let fromFirebase = scope.storyPoints == nil ? Double(ids) * Self.removedShare : comments
    let fromAlgolia = scope.storyPoints == nil ? Double(ids) - fromFirebase : stories
    items = Int(fromAlgolia + fromFirebase)
    seconds = Int(
      max(
        fromAlgolia / 900 * 3600 / Double(settings.number(.algoliaRate)),
        fromFirebase * Self.secondsPerRequest / Double(settings.number(.concurrency)),
        Double(items) / Self.itemsStoredPerSecond, 2))
  }

  /// For a run that has the items, and only reads their stories' points again.
  var descriptionOfScores: String {
    "The items are there; reading about \(items.grouped) stories' scores takes \(seconds.asDuration). "
      + "Stop at any time; the same command goes on from there."
  }

  func description(freeSpace: Int?) -> String {
    let size = items * Self.bytesPerItem
    let warning = freeSpace.flatMap { $0 < size ? " Only \($0.asSize) is free." : nil } ?? ""
    return "Expect about \(items.grouped) items, \(size.asSize) and \(seconds.asDuration).\(warning) "
      + "Stop at any time; the same command goes on from there."
  }
}
