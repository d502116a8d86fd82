import Basics
import HackerNews
import SQLite

/// The UTC days whose points cannot be gone by, as a dump seems to have them from just after posting.
package struct UnsettledDays {
  /// So many stories that nearly all have few points are no chance.
  private static let tellingStoryCount = 10
  /// On the site, about one story in five has more than a few points.
  private static let tellingRarity = 20
  /// A dump with only a few stories a day is judged by so many days on either side.
  private static let neighbouringDays = 14
  private static let tellingCommentSurplus = 10
  private static let tellingFrozenCount = 3
  /// How many stories an upgrade looks at, over all days.
  private static let upgradeSample = 100_000

  private let connection: Connection

  init(_ connection: Connection) { self.connection = connection }

  package func days(among days: ClosedRange<Day>) throws -> Set<Day> {
    let numbers = try connection.integers(
      "SELECT day FROM unsettled_day WHERE day BETWEEN ? AND ?", days.lowerBound.number,
      days.upperBound.number)
    return Set(numbers.map(Day.init(number:)))
  }

  /// The day counts as unsettled until it has been judged.
  package func doubt(_ day: Day) throws {
    try connection.run("REPLACE INTO unsettled_day VALUES (?, 0)", day.number)
  }

  func settle(_ day: Day) throws {
    try connection.run("DELETE FROM unsettled_day WHERE day = ?", day.number)
  }

  /// Looks at up to `storyLimit` of the best stories of each doubted day. Returns how many days look frozen.
  @discardableResult func judge(storyLimit: Int = .max) throws -> Int {
    for number in try connection.integers("SELECT day FROM unsettled_day WHERE NOT is_judged") {
      let day = Day(number: number)
      if try !looksFrozen(day, storyLimit: storyLimit) { try settle(day) }
    }
    try connection.run("UPDATE unsettled_day SET is_judged = 1 WHERE NOT is_judged")
    return connection.changes
  }

  /// Reading every story would take as long as reading the file.
  func judgeEveryDayBySample() throws {
    try connection.run(
      """
      INSERT INTO unsettled_day (day)
      SELECT day FROM tally WHERE day >= 0 AND stories > 0 AND day NOT IN (SELECT day FROM listing WHERE points <= 1)
      """)
    try judge(storyLimit: max(Self.tellingStoryCount, Self.upgradeSample / max(1, connection.changes)))
  }

  private func looksFrozen(_ day: Day, storyLimit: Int) throws -> Bool {
    // Stories above the bar of a listing are no longer the dump's, and the index can pass over them.
    let bar = try connection.listings(of: day...day)[day]?.points
    let listedPoints = bar.flatMap { $0 > 1 ? $0 : nil } ?? .max
    let stories = try connection.rows(
      """
      SELECT score, descendants, (SELECT count(*) FROM item AS reply WHERE reply.story = post.id)
      FROM item AS post WHERE \(ArchiveReader.isLivePost) AND day = ? AND score < ? AND source = 0
      ORDER BY score DESC LIMIT ?
      """, day.number, listedPoints, storyLimit
    ) { DumpedStory(points: $0[0], counted: $0.integer(1), archived: $0[2]) }
    if Self.lacksSuccesses(stories.map(\.points)) { return true }
    if listedPoints == .max, !stories.isEmpty, stories.allSatisfy(\.hasFewPoints),
      Self.lacksSuccesses(try dumpedPoints(around: day))
    {
      return true
    }
    // A day at the edge of a frozen period has healthy stories too, which must not hide the others.
    let frozenCount = stories.count { $0.hasFewPoints && $0.commentSurplus >= Self.tellingCommentSurplus }
    return frozenCount >= Self.tellingFrozenCount
      || stories.reduce(0) { $0 + $1.commentSurplus } >= Self.tellingCommentSurplus
  }

  private static func lacksSuccesses(_ points: [Int]) -> Bool {
    points.count >= tellingStoryCount
      && tellingRarity * points.count { $0 > DumpedStory.fewPoints } < points.count
  }

  private func dumpedPoints(around day: Day) throws -> [Int] {
    try connection.integers(
      """
      SELECT score FROM item
      WHERE \(ArchiveReader.isLivePost) AND day BETWEEN ? AND ? AND score NOT NULL AND source = 0
      """, day.number - Self.neighbouringDays, day.number + Self.neighbouringDays)
  }
}

private struct DumpedStory {
  /// A day of the site has stories far above this.
  static let fewPoints = 5

  let points: Int
  /// Its comments, as the dump counts them and as the archive has them.
  let counted: Int?
  let archived: Int

  var hasFewPoints: Bool { points <= Self.fewPoints }

  /// The archived comments that its counts do not explain. A count leaves out dead comments, so it is doubled.
  /// Many points show that the story had time to grow, even if its count is wrong.
  var commentSurplus: Int {
    counted.map { archived - 2 * max(0, $0) - (hasFewPoints ? 0 : points) } ?? 0
  }
}

extension ArchiveWriter {
  package var unsettledDays: UnsettledDays { UnsettledDays(connection) }

  /// To be called after a dump's items have been stored, by an import or from another archive.
  /// Returns how many of their days look frozen.
  @discardableResult package func judgeDumpedPoints() throws -> Int {
    guard try connection.integer("SELECT 1 FROM unsettled_day WHERE NOT is_judged") != nil else { return 0 }
    var frozenCount = 0
    try transaction { frozenCount = try unsettledDays.judge() }
    return frozenCount
  }
}
