import Basics
import HackerNews

/// The days of a ranged sync, as far as the site has come.
struct Period {
  let top: SiteTop
  let days: ClosedRange<Day>
  private let asked: ClosedRange<Day>

  init(_ asked: ClosedRange<Day>, top: SiteTop) {
    self.asked = asked
    self.top = top
    days = asked.lowerBound...Day(utc: top.time).clamped(to: asked)
  }

  /// The times of some of the days. The site's time is a little behind its newest item, so the last day
  /// stands for the rest of those that were asked for.
  func times(of chunk: ClosedRange<Day>) -> ClosedRange<Int> {
    (chunk.upperBound == days.upperBound ? chunk.lowerBound...asked.upperBound : chunk).utcTimesFromLaunch
  }
}

/// Cuts days into chunks of about the same number of items, learning how full the days are as it goes.
/// A chunk is what a kill can make a run repeat.
struct Chunker {
  private static let chunkItems = 30000
  private static let longestChunk = 512
  private static let itemsPerStream = 3000

  private var length = 1
  private var hitsPerDay = 0

  /// The newest chunk of the days.
  func chunk(endOf days: ClosedRange<Day>) -> ClosedRange<Day> {
    max(days.lowerBound, days.upperBound.advanced(by: 1 - length))...days.upperBound
  }

  /// How many requests at a time a chunk is worth.
  func streams(for chunk: ClosedRange<Day>) -> Int {
    (hitsPerDay * chunk.count / Self.itemsPerStream).clamped(to: 1...8)
  }

  mutating func learn(from chunk: ClosedRange<Day>, hits: Int, ids: Int) {
    hitsPerDay = hits / chunk.count
    let fittingDays = Self.chunkItems * chunk.count / max(1, hits, ids)
    length = fittingDays.clamped(to: 1...min(Self.longestChunk, 8 * max(length, chunk.count)))
  }
}

extension ClosedRange<Day> {
  /// The days' times, with any that are wrongly dated before the site began counted to its first day.
  var utcTimesFromLaunch: ClosedRange<Int> {
    (lowerBound <= .launch ? 0 : utcTimes.lowerBound)...utcTimes.upperBound
  }

  /// The days that come before `chunk`; nil if there are none.
  func before(_ chunk: ClosedRange<Day>) -> ClosedRange<Day>? {
    ClosedRange(from: lowerBound, through: chunk.lowerBound.advanced(by: -1))
  }
}
