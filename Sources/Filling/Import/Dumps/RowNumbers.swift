import Basics
import HackerNews

/// A file whose ids only count its rows.
struct RowNumbers: Error, CustomStringConvertible {
  let name: String

  var description: String {
    "\(name) was not imported, as its ids are not the site's: they run 1, 2, 3, and do not follow its dates"
  }
}

/// Watches for ids that run 1, 2, 3 at dates when the site's were far higher.
struct RowCounting {
  /// A file is judged by so many items, before any is stored.
  static let openingCount = 20
  private static let tellingCount = 10
  /// A comment that was moved can be older than its story, but only a little.
  private static let longestMove = 10000

  private var countsEveryRow = true
  private var hasOwnShape = false
  /// Those of the opening items that are too late for their ids.
  private var times: [Int] = []

  /// Whether half of the dates are out of order, which a few re-dated stories do not explain.
  var isEvident: Bool {
    countsEveryRow && times.count >= Self.tellingCount && 2 * countInOrder <= times.count
  }

  /// Whether the ids run 1, 2, 3 in a file that is not written as Firebase and `export` write.
  var isSuspected: Bool { countsEveryRow && hasOwnShape && times.count > 1 }

  /// The length of the longest subsequence of times that never falls.
  private var countInOrder: Int {
    var lengths: [Int] = []
    for time in times {
      let longestBefore = zip(times, lengths).filter { earlier, _ in earlier <= time }.map(\.1).max()
      lengths.append(1 + (longestBefore ?? 0))
    }
    return lengths.max() ?? 0
  }

  mutating func note(_ item: Item, inRow row: Int, isVerbatim: Bool) {
    // Rows may be counted from 0.
    countsEveryRow = countsEveryRow && (row - 1...row).contains(item.id)
    hasOwnShape = hasOwnShape || !isVerbatim
    guard times.count < Self.openingCount, let time = item.time else { return }
    if time > Day.launch.advanced(by: 365).utcStart {
      times.append(time)
    } else if SiteTime.isPlausible(time) {
      countsEveryRow = false
    }
  }

  /// Why a reply's id cannot be the site's; nil if it may be.
  static func objection(toReply item: Item) -> String? {
    guard let above = item.story ?? item.parent, above > 2 * item.id + longestMove else { return nil }
    return
      "its id, \(item.id), is far below that of its \(item.story == nil ? "parent" : "story"), \(above), "
      + "so it is a row number and not the id on Hacker News"
  }
}
