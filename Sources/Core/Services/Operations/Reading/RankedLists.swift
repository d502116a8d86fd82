import Archive
import Basics
import HackerNews
import JSON

package struct RankedStory: Sendable {
  /// Its place in the site's list, from 1.
  package let rank: Int
  package let entry: Entry
}

/// One of the site's own lists, as it was stored.
package struct RankedList: Sendable {
  package enum Source: Sendable {
    case feed(Feed, storedAt: Int)
    case frontPage(Day)
  }

  package let source: Source
  package let stories: [RankedStory]
  /// Of the whole list, whatever is left out.
  package let highestId: Int
}

package struct FeedRequest: ServiceRequest {
  package static let name = Parameter<Feed>.choice("feed").asWord("a feed")
  package static let fields: [Field<Self>] = [
    Field(\.feed, name), Field(\.filter.minPoints, .minPoints),
    Field(\.filter.unreadOnly, .unread), Field(limit: \.filter.limit), Field(.noMute),
  ]

  package var feed = Feed.top
  package var filter = RankingFilter()

  package init() {}
  package init(_ feed: Feed) { self.feed = feed }
}

package struct FrontPagesRequest: ServiceRequest {
  package static let chosenBy = Parameter.flag(
    "front", "The UTC day's real front page, which 'sync --front' stores")
  package static let fields: [Field<Self>] = [
    Field(\.days, .utcDate.required), Field(\.filter.minPoints, .minPoints), Field(\.filter.top, .top),
    Field(\.filter.unreadOnly, .unread), Field(limit: \.filter.limit), Field(.noMute),
  ]

  package var days = Day.all
  package var filter = RankingFilter()

  package init() {}
}

package struct RankingFilter: Sendable {
  package var minPoints: Int?
  package var unreadOnly = false
  /// The most stories of one list.
  package var top = Int.max
  package var limit = Int.max

  package init() {}

  fileprivate func admits(_ entry: Entry) -> Bool {
    let hasPoints = minPoints.map { entry.item.points >= $0 } ?? true
    return entry.item.isLive && hasPoints && !(unreadOnly && entry.isRead)
  }
}

extension Services {
  /// A feed as it was at the last sync. The page has no row if it was never fetched.
  package func feed(_ request: FeedRequest) throws(ServiceError) -> Page<RankedList> {
    try read { reader in
      let feed = request.feed
      guard let (time, ids) = try reader.lastSnapshot(of: feed) else {
        return Page(notices: [.feedNotFetched(feed)])
      }
      return try reader.ranking(of: ids, from: .feed(feed, storedAt: time), filter: request.filter)
    }
  }

  /// The real front pages of some UTC days, newest first. A page has one day.
  package func frontPages(_ request: FrontPagesRequest) throws(ServiceError) -> Page<RankedList> {
    try frontPages(of: try frontPageDays(among: request.days), filter: request.filter, lacking: [])
  }

  /// Those of the days on which the site has had a front page.
  func frontPageDays(among days: ClosedRange<Day>) throws(ServiceError) -> ClosedRange<Day> {
    guard let real = calendar.siteDays?.intersection(days) else {
      throw .invalidRequest(
        "the site has no front page for \(days.spelled): it runs from \(Day.launch) to today")
    }
    return real
  }

  private func frontPages(of days: ClosedRange<Day>?, filter: RankingFilter, lacking lackedSoFar: [Day])
    throws(ServiceError) -> Page<RankedList>
  {
    try read { reader in
      var lacking = lackedSoFar
      if let days, filter.limit > 0 {
        for day in days.reversed() {
          guard let ids = try reader.frontPage(of: day) else {
            lacking.append(day)
            continue
          }
          var page = try reader.ranking(of: ids, from: .frontPage(day), filter: filter)
          var restFilter = filter
          restFilter.limit -= page.rows[0].stories.count
          let earlier = ClosedRange(from: days.lowerBound, through: day.advanced(by: -1))
          if restFilter.limit == 0, earlier != nil { page.noteCut() }
          page.next = { [restFilter, lacking] () throws(ServiceError) in
            try frontPages(of: earlier, filter: restFilter, lacking: lacking)
          }
          return page
        }
      }
      guard let newest = lacking.first, let oldest = lacking.last else { return Page() }
      return Page(notices: [.frontPagesNotFetched(days: oldest...newest, dayCount: lacking.count)])
    }
  }
}

extension ArchiveReader {
  fileprivate func ranking(of ids: [Int], from source: RankedList.Source, filter: RankingFilter) throws
    -> Page<RankedList>
  {
    let archived = try snapshot {
      try zip(1..., ids).compactMap { rank, id in try entry(id).map { RankedStory(rank: rank, entry: $0) } }
    }
    var page = Page<RankedList>()
    var stories: [RankedStory] = []
    let limit = min(filter.top, filter.limit)
    for story in archived where stories.count < limit && filter.admits(story.entry) {
      if mutes.hides(story.entry) { page.mutedCount += 1 } else { stories.append(story) }
    }
    page.rows = [RankedList(source: source, stories: stories, highestId: ids.max() ?? 0)]
    if archived.count < ids.count {
      page.notices = [.listedStoriesNotArchived(count: ids.count - archived.count)]
    }
    let rest = archived.drop { $0.rank <= stories.last?.rank ?? 0 }
    if rest.contains(where: { filter.admits($0.entry) && !mutes.hides($0.entry) }) {
      page.notices.append(
        filter.limit <= filter.top ? .mayHaveMore(nextOffset: nil) : .onlyTopOfEachDay(filter.top))
    }
    return page
  }
}

extension RankedStory: JSONRow {
  package func json(calendar: LocalCalendar) -> JSONObject {
    var object = entry.json(calendar: calendar)
    object.add("rank", rank)
    return object
  }
}
