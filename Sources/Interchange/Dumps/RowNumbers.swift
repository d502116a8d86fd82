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
  private static let tellingCount = 20
  /// A comment that was moved can be older than its story, but only a little.
  private static let longestMove = 10000

  private(set) var count = 0
  private var backwardSteps = 0
  private var lastTime = 0

  /// Whether so many ids have counted the rows, without following time, that they cannot be the site's.
  var isEvident: Bool { count == Self.tellingCount && 4 * backwardSteps >= count }

  mutating func note(_ item: Item, inRow row: Int) {
    guard item.id == row, let time = item.time, time > Day.launch.advanced(by: 365).utcStart else { return }
    count += 1
    if time < lastTime - SiteTime.jitter { backwardSteps += 1 }
    lastTime = time
  }

  /// Why a reply's id cannot be the site's; nil if it may be.
  static func objection(toReply item: Item) -> String? {
    guard let above = item.story ?? item.parent, above > 2 * item.id + longestMove else { return nil }
    return
      "its id, \(item.id), is far below that of its \(item.story == nil ? "parent" : "story"), \(above), "
      + "so it is a row number and not the id on Hacker News"
  }
}
