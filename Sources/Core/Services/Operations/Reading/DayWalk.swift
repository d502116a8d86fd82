import Archive
import Basics
import HackerNews

/// One day's stories, as they are listed.
package struct DayOfStories: Sendable {
  package let day: Day
  package var stories: [Entry] = []
  /// Whether the day has more stories than its `top` lets through.
  package var isCut = false
}

/// Goes through the days that have live stories, newest first.
struct DayWalk: Sendable {
  /// Which of a day's stories are listed.
  struct Filter: Sendable {
    var minPoints: Int
    var unreadOnly = false
    /// The most that one day gives.
    var top = Int.max
    /// How many of a day's highest stories are looked at, read ones included.
    var lowestRank = Int.max
  }

  var filter: Filter
  private let calendar: LocalCalendar
  private let oldest: Day
  private var cursor: Day

  init(from newest: Day, backTo oldest: Day, filter: Filter, calendar: LocalCalendar) {
    self.filter = filter
    self.calendar = calendar
    self.oldest = oldest
    cursor = newest
  }

  /// The next day, even if the filter leaves none of its stories; nil at the end.
  mutating func next(in reader: ArchiveReader) throws -> (listed: DayOfStories, mutedCount: Int)? {
    guard let day = try reader.newestDay(through: cursor, calendar: calendar), day >= oldest else {
      return nil
    }
    cursor = day.advanced(by: -1)
    return try reader.stories(on: day, filter: filter, calendar: calendar)
  }
}

extension ArchiveReader {
  /// Most points first.
  func stories(on day: Day, filter: DayWalk.Filter, calendar: LocalCalendar) throws -> (
    listed: DayOfStories, mutedCount: Int
  ) {
    var listed = DayOfStories(day: day)
    var mutedCount = 0
    var rank = 0
    try forEachStory(on: day, calendar: calendar, minPoints: filter.minPoints) { entry in
      let isMuted = mutes.hides(entry)
      if !isMuted { rank += 1 }
      let isWanted = !(filter.unreadOnly && entry.isRead)
      if listed.stories.count == filter.top {
        listed.isCut = isWanted && !isMuted
      } else if isWanted {
        if isMuted { mutedCount += 1 } else { listed.stories.append(entry) }
      }
      return !listed.isCut && rank < filter.lowestRank
    }
    return (listed, mutedCount)
  }
}
