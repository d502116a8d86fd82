import Archive
import Basics
import HackerNews
import SearchText

/// Where a list's rows come from, a stretch at a time.
protocol ListSource: AnyObject {
  /// The rows after those given so far; none at the end.
  func later() throws -> [ListRow]
  /// The rows before them, for a list that started in the middle.
  func earlier() throws -> [ListRow]
}

extension ListSource {
  func earlier() throws -> [ListRow] { [] }
}

/// Days, newest first, from any one of them.
final class DaySource: ListSource {
  private let desk: Desk
  private let filter: DayFilter
  private var newest: Day
  private var next: Day

  init(from day: Day, minPoints: Int, desk: Desk) {
    self.desk = desk
    filter = DayFilter(minPoints: minPoints)
    (newest, next) = (day, day)
  }

  func later() throws -> [ListRow] {
    while let day = try desk.library.newestDay(through: next, calendar: desk.theme.calendar) {
      next = day.advanced(by: -1)
      if case let rows = try rows(of: day), !rows.isEmpty { return rows }
    }
    return []
  }

  func earlier() throws -> [ListRow] {
    let last = try desk.library.lastPossibleDay(in: desk.theme.calendar)
    while newest < last, let day = try desk.library.oldestDay(after: newest, calendar: desk.theme.calendar),
      day <= last
    {
      newest = day
      if case let rows = try rows(of: day), !rows.isEmpty { return rows }
    }
    return []
  }

  private func rows(of day: Day) throws -> [ListRow] {
    let stories = try desk.library.stories(on: day, calendar: desk.theme.calendar, filter: filter)
    return stories.isEmpty ? [] : [.day(day)] + stories.map { .hit(Hit(entry: $0)) }
  }
}

/// A member's profile, then what they posted, newest first.
final class MemberSource: ListSource {
  private let name: String
  private let desk: Desk
  private var request: SearchRequest

  init(_ name: String, desk: Desk) {
    self.name = name
    self.desk = desk
    var query = Query()
    query.require(.author(name))
    request = SearchRequest(query, scope: .all, order: .recent)
    request.limit = 200
  }

  func later() throws -> [ListRow] {
    var rows: [ListRow] = []
    if request.offset == 0 {
      rows = [
        try desk.library.profile(name).map(ListRow.profile)
          ?? .note("For the profile and all items, run: hnarchive sync --user \(name)")
      ]
    }
    rows += try desk.library.entries(desk.searcher.search(request).ids).map {
      .hit(try desk.library.hit(for: $0))
    }
    request.offset += request.limit
    return rows
  }
}

/// Rows that are all known at once.
final class FixedSource: ListSource {
  private var rows: [ListRow]

  init(_ rows: [ListRow]) { self.rows = rows }

  convenience init(feed ids: [Int], library: Library) throws {
    self.init(
      try zip(1..., ids).compactMap { rank, id in
        try library.entry(id).flatMap {
          $0.item.isLive && library.mutes.allows($0) ? .hit(Hit(entry: $0, rank: rank)) : nil
        }
      })
  }

  convenience init(bookmarks: [SavedEntry]) {
    self.init(
      bookmarks.map { saved in
        var hit = Hit(entry: saved.entry, story: saved.story, bookmark: saved.bookmark)
        if !saved.isArchived { hit.entry.item.title = "Item \(saved.bookmark.id), which the next sync gets" }
        return .hit(hit)
      })
  }

  convenience init(_ catchup: Catchup) {
    let days = catchup.days.flatMap { day, stories in
      [ListRow.day(day)] + stories.map { .hit(Hit(entry: $0)) }
    }
    let grown = catchup.grown.map {
      ListRow.hit(Hit(entry: $0.saved.entry, story: $0.saved.story, newComments: $0.newComments.count))
    }
    let replies = catchup.replies.map { ListRow.hit(Hit(entry: $0.entry, story: $0.story)) }
    self.init(
      days
        + [(Catchup.grownHeading, grown), (Catchup.repliesHeading, replies)].flatMap {
          $1.isEmpty ? [] : [.heading($0)] + $1
        })
  }

  func later() -> [ListRow] {
    defer { rows = [] }
    return rows
  }
}
