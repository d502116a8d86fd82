import Basics
import HackerNews
import UserData

/// Everything that the user may have missed.
package struct Catchup: Sendable {
  package struct Scope: Sendable {
    /// Without a first day, every day in the archive counts.
    package var firstDay: Day?
    package var minPoints: Int
    package var username: String?
    /// The most rows, over all three parts.
    package var limit = Int.max

    package init(firstDay: Day?, minPoints: Int, username: String?) {
      self.firstDay = firstDay
      self.minPoints = minPoints
      self.username = username
    }
  }

  package static let grownHeading = "Bookmarked threads that have grown"
  package static let repliesHeading = "Replies to you"

  /// Newest day first.
  package private(set) var days: [(day: Day, stories: [Entry])] = []
  package let grown: [GrownThread]
  package let replies: [(entry: Entry, story: Item?)]

  package init(_ scope: Scope, searcher: Searcher, calendar: Calendar) throws {
    let library = searcher.library
    let period = (scope.firstDay ?? Day.all.lowerBound)...Day.all.upperBound
    let filter = DayFilter(minPoints: scope.minPoints, unreadOnly: true)
    var room = scope.limit
    var cursor = try library.lastPossibleDay(in: calendar)
    while room > 0, let day = try library.newestDay(through: cursor, calendar: calendar), period.contains(day)
    {
      let stories = try library.stories(on: day, calendar: calendar, filter: filter, top: room)
      if !stories.isEmpty { days.append((day, stories)) }
      room -= stories.count
      cursor = day.advanced(by: -1)
    }
    grown = Array(try library.grownThreads().prefix(room))
    let start = calendar.times(of: period).lowerBound
    let unread = try scope.username.map { try searcher.unreadReplies(to: $0, since: start) } ?? []
    replies = try unread.prefix(room - grown.count).map { ($0, try $0.item.story.flatMap(library.item)) }
  }

  package var count: Int { days.reduce(grown.count + replies.count) { $0 + $1.stories.count } }

  package var isEmpty: Bool { count == 0 }
}

extension UserState {
  /// Marks the stories and replies that are listed as read. Of a grown thread only the number of new comments
  /// is listed, so those stay unread, but are not counted again.
  package func markRead(_ catchup: Catchup) throws {
    try transaction {
      try mark((catchup.days.flatMap(\.stories) + catchup.replies.map(\.entry)).map(\.item.id), read: true)
      try announce(catchup.grown.flatMap(\.newComments))
    }
  }
}
