/// What items' times say about the site's own clock.
///
/// Times follow ids, with two exceptions: they run backwards a little now and then, and a stray item can be
/// years off. So there is a margin on every conclusion, and none rests on one item.
package enum SiteTime {
  /// The most that a time runs backwards, strays apart.
  package static let jitter = 5 * 60
  /// After this, a story's points barely move.
  package static let settling = 36 * 3600
  /// How many neighbouring items are consulted at an end of a stretch of ids.
  package static let witnessCount = 5

  /// Whether a time can be an item's at all. Some dumps write 0 for one that they do not know.
  package static func isPlausible(_ time: Int) -> Bool { time >= Day.launch.utcStart }

  /// The latest moment that two of the times have reached.
  package static func latest(among times: [Int]) -> Int? { times.sorted(by: >).dropFirst().first }

  /// The earliest moment that two of the times go back to.
  package static func earliest(among times: [Int]) -> Int? { times.sorted().dropFirst().first }
}
