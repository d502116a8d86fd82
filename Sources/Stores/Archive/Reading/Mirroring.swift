import Basics
import HackerNews
import SQLite

/// What it takes to answer in the place of the site's APIs.
extension ArchiveReader {
  /// With its provenance. Nil for a dump's stub too, which says nothing about its item.
  package func knownItem(_ id: Int) throws -> Item? {
    guard let stored = try connection.stored(id), !stored.isStub else { return nil }
    var item = stored.item.redacted
    item.provenance = stored.provenance
    return item
  }

  /// Whether both services have denied the id.
  package func isAbsent(_ id: Int) throws -> Bool {
    try connection.integer("SELECT 1 FROM owed WHERE id = ? AND due IS NULL", id) != nil
  }

  /// The ids of the archived comments that answer an item, oldest first.
  package func replyIds(to item: Item) throws -> [Int] {
    guard let root = item.root else {
      return try connection.integers(ThreadRoots.orphansOfParent + " ORDER BY id", item.id)
    }
    return try connection.integers(
      "SELECT id FROM item WHERE story = ? AND parent = ? AND type = 'comment' ORDER BY id", root, item.id)
  }

  /// The ids of all that is in a story's thread, without its own.
  package func memberIds(ofThread story: Int) throws -> [Int] {
    try connection.memberIds(ofThread: story)
  }

  /// Highest first.
  package func newestIds(count: Int) throws -> [Int] {
    try connection.integers(
      "SELECT id FROM item WHERE NOT \(StoredItem.stubCondition) ORDER BY id DESC LIMIT ?", count)
  }

  package func lastFetchedProfiles(count: Int) throws -> [String] {
    try connection.rows("SELECT name FROM profile ORDER BY fetched DESC LIMIT ?", count) { $0.text(0) ?? "" }
  }

  package func time(of id: Int) throws -> Int? {
    try connection.integer("SELECT time FROM item WHERE id = ?", id)
  }

  /// Those of the UTC days on which an item may be missing, or with `storyPoints`, a story with so many points.
  /// The rest of the newest item's own day is not missing, just as it is not from an index that lags.
  package func lackingDays(among days: ClosedRange<Day>, storyPoints: Int?, today: Day) throws -> [Day] {
    let lastDay = try siteTime.map(Day.init(utc:)) ?? .launch
    guard let asked = ClosedRange(from: Day.launch, through: max(lastDay, today))?.intersection(days) else {
      return []
    }
    let ledger = connection.ledger
    let newestRun = try ledger.runs.run(containing: try highestId())
    let heldFrom = try newestRun.flatMap(ledger.firstDay(heldBy:)) ?? Day.all.upperBound
    return try coverage(of: asked).filter { coverage in
      if coverage.hasUnsettledPoints, storyPoints ?? 0 > 1 { return true }
      let isHeld = storyPoints.map(coverage.hasStories) ?? coverage.hasEverything
      return !isHeld && (coverage.day < heldFrom || coverage.day > lastDay)
    }.map(\.day)
  }
}

extension Connection {
  package func memberIds(ofThread story: Int) throws -> [Int] {
    try integers("SELECT id FROM item WHERE story = ? ORDER BY id", story)
  }
}
