import HackerNews
import Support

/// What goes wrong during one step.
struct Weather: CustomStringConvertible {
  /// How far the local clock is ahead.
  var clockError = 0
  var maxItemError = 0
  var nullIds: ClosedRange<Int>?
  var nullPercent = 0
  var errorPercent = 0
  /// Seconds into the step during which both services fail.
  var outage: Range<Double>?
  var isAlgoliaDown = false
  /// The site time at which Algolia's index stopped.
  var algoliaStall: Int?
  var refusesPointsFilters = false
  /// After so many requests, a service turns us away.
  var throttle: (service: String, requests: Int, retryAfter: Int?)?
  /// Another archive answers in the services' place.
  var mirror: ModelMirror?
  /// The process dies at this commit.
  var kill: Int?
  var maxSeconds: Double?

  /// Calm.
  init() {}

  /// A stall lasts over several steps, so `last` may hand one on.
  init(after last: Weather, siteTime: Int, highestId: Int, using random: inout Seeded) {
    if random.chance(25) {
      clockError = random.pick([-24 * day, 30 * day, 400 * day, -siteTime, 3 * hour, -9 * hour])
    }
    if random.chance(15) { maxItemError = random.pick([1, 30, 300, 40_000_000, -10, 2 - highestId]) }
    if random.chance(20) {
      let start = random.number(max(1, highestId - 120)...max(1, highestId))
      nullIds = start...(start + random.pick([0, 3, 60]))
    }
    if random.chance(15) { nullPercent = random.pick([10, 50, 100]) }
    if random.chance(15) { errorPercent = random.pick([10, 60]) }
    if random.chance(15) {
      let start = Double(random.number(0...10)) / 10
      outage = start..<(start + random.pick([0.3, 10, 200, 1000]))
    }
    isAlgoliaDown = random.chance(10)
    if let stall = last.algoliaStall, random.chance(60) {
      algoliaStall = stall
    } else if random.chance(15) {
      algoliaStall = siteTime - random.number(0...(3 * day))
    }
    refusesPointsFilters = random.chance(10)
    if random.chance(8) {
      throttle = (random.pick(["Firebase", "Algolia"]), random.number(0...30), random.pick([nil, 2, 600]))
    }
    if random.chance(12) { mirror = ModelMirror(siteTime: siteTime, using: &random) }
    if random.chance(25) { kill = random.number(1...12) }
    if random.chance(10) { maxSeconds = Double(random.number(1...15)) / 10 }
  }

  /// The fields that are not calm.
  var description: String {
    zip(Mirror(reflecting: self).children, Mirror(reflecting: Weather()).children)
      .filter { "\($0.value)" != "\($1.value)" }.map { "\($0.0.label ?? ""): \($0.0.value)" }.joined(
        separator: ", ")
  }
}
