import Basics
import HackerNews
import SQLite

/// What is known of one UTC day's stories from listing them.
///
/// Ids cannot prove this, as an id that was never fetched may be a story or a comment. It rests on Algolia's
/// word, as of a moment in the site's time.
package struct Listing: Equatable, Sendable {
  package let day: Day
  /// Every story that had this many points at `asOf` is stored.
  package fileprivate(set) var points: Int?
  package fileprivate(set) var asOf = 0
  /// When the day was last listed, by the local clock.
  package fileprivate(set) var checked: Int?
  /// Every story is stored, whatever its points.
  package fileprivate(set) var hasAll = false
  /// Stories with fewer points were pruned, and a plain sync leaves them out. It is `.max` if all were.
  package fileprivate(set) var prunedBelow: Int?

  package init(of day: Day) { self.day = day }

  /// Whether the day was over at `asOf`.
  package var spansDay: Bool { asOf >= day.utcEnd + SiteTime.jitter }

  /// Whether its stories' points had stopped moving at `asOf`.
  package var isSettled: Bool { asOf >= day.utcEnd + SiteTime.settling }

  /// Whether the listing took in stories with so many points. Every story has one point at least.
  package func reaches(_ wanted: Int) -> Bool { points.map { $0 <= max(1, wanted) } ?? false }

  /// Notes that every story that had `listedPoints` at `time` has just been stored. Unless the user asked
  /// for them, that is without those that were pruned.
  package mutating func note(from listedPoints: Int, asOf time: Int, isAskedFor: Bool, now: Int) {
    if isAskedFor { prunedBelow = listedPoints <= 1 ? nil : prunedBelow.map { min($0, listedPoints) } }
    var new = Listing(of: day)
    new.asOf = time
    let heldPoints = max(listedPoints, prunedBelow ?? 0)
    if isSettled {
      if new.isSettled { points = min(points ?? heldPoints, heldPoints) }
    } else if time >= asOf {
      points = heldPoints
    }
    hasAll = hasAll || (new.spansDay && listedPoints <= 1 && prunedBelow == nil)
    asOf = max(asOf, time)
    checked = now
  }

  /// Notes that stories with fewer than `bar` points have gone, or without a bar, any story. Unless the points can
  /// be trusted, a story above the bar may have gone too, and the day has to be listed again.
  mutating func notePruned(below bar: Int?, trustsPoints: Bool) {
    hasAll = false
    prunedBelow = max(prunedBelow ?? 0, bar ?? .max)
    guard let bar, let listedPoints = points, trustsPoints else { return points = nil }
    points = max(listedPoints, bar)
  }

  /// Keeps what the ids proved of the stories, for when comments are about to go.
  mutating func noteWholeDay() { hasAll = true }
}

extension Connection {
  /// Only the days that have a listing.
  func listings(of days: ClosedRange<Day>) throws -> [Day: Listing] {
    let found = try rows(
      "SELECT day, points, as_of, checked, has_all, pruned_below FROM listing WHERE day BETWEEN ? AND ?",
      days.lowerBound.number, days.upperBound.number
    ) { row in
      var listing = Listing(of: Day(number: row[0]))
      listing.points = row.integer(1)
      listing.asOf = row[2]
      listing.checked = row.integer(3)
      listing.hasAll = row[4] != 0
      listing.prunedBelow = row.integer(5)
      return (listing.day, listing)
    }
    return Dictionary(uniqueKeysWithValues: found)
  }
}

extension ArchiveWriter {
  package func listing(of day: Day) throws -> Listing {
    try connection.listings(of: day...day)[day] ?? Listing(of: day)
  }

  package func updateListings(of days: ClosedRange<Day>, _ update: (inout Listing) -> Void) throws {
    let old = try connection.listings(of: days)
    for day in days {
      var listing = old[day] ?? Listing(of: day)
      update(&listing)
      guard listing != old[day] else { continue }
      try connection.run(
        "REPLACE INTO listing VALUES (?, ?, ?, ?, ?, ?)", day.number, listing.points, listing.asOf,
        listing.checked, listing.hasAll, listing.prunedBelow)
    }
  }
}
