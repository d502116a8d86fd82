import Basics
import HackerNews
import Import
import Settings

/// A rough guess at the size and duration of a ranged sync, from the site's typical proportions.
package struct Forecast: Sendable {
  static let bytesPerItem = 680
  /// From a dump, on two slow cores.
  static let itemsLoadedPerSecond = 20000
  static let reassurance = "Stop at any time; the same command goes on from there."
  private static let storyShare = 0.11
  /// Dead and deleted items, which only Firebase has, and which dumps often leave out.
  private static let removedShare = 0.08
  /// What the public dump leaves to the APIs, mostly the months since it was last added to.
  private static let undumpedShare = 0.04
  private static let hitsPerRequest = 900.0
  private static let secondsPerRequest = 0.1
  private static let itemsStoredPerSecond = 15000.0

  /// Those that are new to the archive.
  package let items: Int
  package private(set) var seconds: Int

  package var bytes: Int { items * Self.bytesPerItem }

  /// Of so many `ids`, the archive already has `storedIds`, of which `unlistedIds` are on days that need no listing.
  init(ids: Int, storedIds: Int, unlistedIds: Int = 0, scope: Backfill.Scope, settings: Settings) {
    let (fromAlgolia, fromFirebase): (Double, Double)
    if scope.storyPoints == nil {
      items = max(0, ids - storedIds)
      fromFirebase = min(Double(items), Double(ids) * Self.removedShare)
      fromAlgolia = Double(items) - fromFirebase + Double(max(0, storedIds - unlistedIds)) * Self.storyShare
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

  /// Of `sync --all`, which takes most of the ids from the dump if there is one.
  package init(missingIds: Int, settings: Settings) {
    func byAPIs(ids: Int) -> Forecast {
      Forecast(
        ids: ids, storedIds: 0, scope: Backfill.Scope(storiesOnly: false, minPoints: nil), settings: settings)
    }
    self = byAPIs(ids: missingIds)
    guard settings.dumpURL != nil, (try? DuckDB()) != nil else { return }
    let undumpedIds = Int(Double(missingIds) * Self.undumpedShare)
    seconds = (missingIds - undumpedIds) / Self.itemsLoadedPerSecond + byAPIs(ids: undumpedIds).seconds
  }

  /// The site's highest id has grown with the square of its age.
  package static func idCount(after day: Day, until later: Day) -> Int {
    func highestId(on day: Day) -> Double {
      let age = Double(max(0, Day.launch.distance(to: day)))
      return 0.94 * age * age
    }
    return max(0, Int(highestId(on: later) - highestId(on: day)))
  }

  func description(freeSpace: Int?) -> String {
    let cost =
      items == 0
      ? "Expect few new items, and about \(seconds.asDuration)."
      : "Expect about \(items.grouped) items, \(bytes.asSize) and \(seconds.asDuration)."
    let warning = freeSpace.flatMap { $0 < bytes ? " Only \($0.asSize) is free." : nil } ?? ""
    return cost + warning
  }
}
