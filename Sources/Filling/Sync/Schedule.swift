import Archive
import Basics
import HackerNews

/// When things are read again. An age is measured in the site's time, and a wait on the local clock.
package enum Schedule {
  static let minute = 60
  static let hour = 3600
  static let day = Day.seconds

  /// Authors can edit and delete for two hours.
  static let editWindow = 2 * hour + minute
  /// Threads close after 14 days.
  static let threadLife = 15 * day

  /// The first six gaps are under an hour: most nulls are items that are only late.
  private static let nullGaps =
    [1, 5, 15, 30, 45, 55].map { $0 * minute } + [3 * hour, 12 * hour, 2 * day, 7 * day]
  /// From this many nulls on, Algolia is asked too.
  static let nullsBeforeAlgolia = 4

  /// Whether Firebase has said `null` as often as it is to be asked.
  package static func isDenied(afterNulls nulls: Int) -> Bool { nulls > nullGaps.count }

  /// How long to leave an id that has answered `null` so many times. Once it is denied, it stays owed until
  /// Algolia has denied it too.
  package static func wait(afterNulls nulls: Int) -> Int { nullGaps[safe: nulls - 1] ?? 7 * day }

  /// Whether so long has passed since a time that the local clock gave. One in the future was wrong, or this
  /// one is, so nothing waits for it.
  package static func hasPassed(_ interval: Int, since time: Int, now: Int) -> Bool {
    time > now || now - time >= interval
  }

  /// How long to wait before reading again an item that Firebase has just served; nil if it has settled.
  package static func rereadDelay(for item: Item, age: Int) -> Int? {
    if item.text == "[delayed]", age + 10 * minute < editWindow { return 10 * minute }
    var ages = [editWindow]
    // A dead item can be vouched for, and a story goes on gaining points and being retitled.
    if item.dead { ages.append(day) }
    if item.isPost, item.isLive { ages += [12 * hour, 2 * day, threadLife] }
    return ages.first { $0 > age }.map { $0 - age }
  }

  /// Whether a day's stories are due to be listed again, for their scores and for late risers.
  package static func isStale(_ listing: Listing, now: Int) -> Bool {
    guard let checked = listing.checked else { return true }
    let interval =
      switch listing.asOf - listing.day.utcEnd {
      case ..<SiteTime.settling: 5 * minute
      case ..<(30 * day): day
      case ..<(365 * day): 7 * day
      default: 30 * day
      }
    return hasPassed(interval, since: checked, now: now)
  }

  /// Whether a bookmarked thread is due to be fetched whole again: at ever longer gaps, until it has closed.
  package static func isStale(_ fetch: ThreadFetch, posted: Int, now: Int) -> Bool {
    let age = fetch.asOf - posted
    return age < threadLife && hasPassed(max(6 * hour, age), since: fetch.fetched, now: now)
  }
}
