import Archive
import Basics
import HackerNews
import Search
import SearchText
import Settings
import Sync

package struct CatchupRequest: ServiceRequest {
  private static let standardMinPoints = 100

  package static let fields: [Field<Self>] = [
    Field(
      \.minPoints,
      .minPoints.explained(
        "Only stories with N points (default: the min_points setting, else \(standardMinPoints))")),
    Field(\.since, .since), Field(\.top, .top), Field(limit: \.limit), Field(.noMute),
  ]

  /// Without it, the first sync's first day; in an archive that was only imported, every day.
  package var since: Day?
  package var minPoints: Int?
  /// Only this many of each day's highest stories count, so reading them does not bring up the next.
  package var top = Int.max
  /// The most items, over all sections.
  package var limit = Int.max

  package init() {}
  package init(minPoints: Int?) { self.minPoints = minPoints }

  /// The bar: the request's own, else the setting's, else the standard one.
  package func minPoints(under settings: Settings) -> Int {
    let setting = settings.number(.minPoints)
    return minPoints ?? (setting > 0 ? setting : Self.standardMinPoints)
  }
}

/// A bookmarked story or comment that has gained replies.
package struct GrownThread: Sendable {
  package let saved: SavedEntry
  package let newComments: [Int]
}

/// A part of what the user may have missed. Only a watch's can be empty: if mutes hide all its matches.
package enum CatchupSection: Sendable {
  case stories(DayOfStories)
  case grownThreads([GrownThread])
  case replies([Hit])
  case watch(WatchNews)

  package var heading: String {
    switch self {
    case .stories(let listed): "\(listed.day.weekday) \(listed.day)"
    case .grownThreads: "Bookmarked threads that have grown"
    case .replies: "Replies to you"
    case .watch(let news): news.heading
    }
  }

  package var entries: [Entry] {
    switch self {
    case .stories(let listed): listed.stories
    case .grownThreads(let threads): threads.map(\.saved.entry)
    case .replies(let hits): hits.map(\.entry)
    case .watch(let news): news.hits.map(\.entry)
    }
  }

  package var count: Int { entries.count }
}

/// What a catch-up has listed, kept in order to mark just that as read.
package struct CatchupReceipt: Sendable {
  package private(set) var count = 0
  package var readIds: [Int] = []
  package var countedIds: [Int] = []
  package var reports: [(watch: Watch, ids: [Int])] = []

  package init() {}

  package mutating func add(_ section: CatchupSection) {
    count += section.count
    switch section {
    case .stories(let listed): readIds += listed.stories.map(\.item.id)
    case .grownThreads(let threads): countedIds += threads.flatMap(\.newComments)
    case .replies(let hits): readIds += hits.map(\.entry.item.id)
    case .watch(let news): reports.append((news.watch, news.reportedIds))
    }
  }

  fileprivate var summary: String {
    let reportedCount = reports.reduce(0) { $0 + $1.ids.count }
    let parts = [
      readIds.isEmpty ? nil : "\(readIds.count.counting("item")) as read",
      countedIds.isEmpty ? nil : "\(countedIds.count.counting("new comment")) as announced",
      reportedCount == 0 ? nil : "\(reportedCount.counting("match", "matches")) as reported",
    ]
    return "marked " + parts.compactMap(\.self).joined(separator: " and ")
  }
}

extension Services {
  /// The replies to the user, then unread stories above the bar, a day a page, then the grown threads and the watches.
  package func catchup(_ request: CatchupRequest) throws(ServiceError) -> Page<CatchupSection> {
    let settings = settings
    let (listing, replies) = try withSearcher { searcher in
      var listing = try CatchupListing(request, settings: settings, reader: searcher.reader)
      let replies = try listing.replies(in: searcher)
      return (listing, replies)
    }
    var first = try page(of: listing)
    if !replies.hits.isEmpty { first.rows.insert(.replies(replies.hits), at: 0) }
    first.mutedCount += replies.mutedCount
    return first
  }

  /// The newest replies to the username setting, read or not.
  package func replies(limit: Int) throws(ServiceError) -> [Item] {
    guard let username = settings[.username].nonEmpty else {
      throw .invalidRequest(
        "replies need your name on the site; 'hnarchive config set username NAME' gives it")
    }
    return try withSearcher { searcher in
      let shown = try searcher.replies(to: username, since: 0).filter { !searcher.reader.mutes.hides($0) }
      return shown.prefix(limit).map(\.item)
    }
  }

  package func grownThreads() throws(ServiceError) -> [GrownThread] {
    let now = settings.now
    return try read { try $0.grownThreads(now: now).map(GrownThread.init) }
  }

  /// Only the watches' part of a catch-up.
  package func catchupOnWatches() throws(ServiceError) -> Page<CatchupSection> {
    try page(of: watchNews(WatchNewsRequest()), ending: nil)
  }

  /// Marks the stories and replies as read. Of a grown thread only the number of new comments was listed, so
  /// those stay unread, but are not counted again. Watches' matches stay unread too, and count as reported.
  package func markRead(_ receipt: CatchupReceipt) throws(ServiceError) {
    try change { state in
      try state.mark(receipt.readIds, read: true)
      try state.announce(receipt.countedIds)
      for parts in Dictionary(grouping: receipt.reports, by: \.watch.token).values {
        try state.report(parts.flatMap(\.ids), for: parts[0].watch)
      }
    } as: {
      receipt.summary
    }
  }

  private func page(of start: CatchupListing) throws(ServiceError) -> Page<CatchupSection> {
    try withSearcher { searcher in
      var listing = start
      var page = Page<CatchupSection>()
      while let (listed, mutedCount) = try listing.nextDay(in: searcher.reader) {
        page.mutedCount += mutedCount
        guard !listed.stories.isEmpty else { continue }
        page.rows = [.stories(listed)]
        page.next = { [listing] () throws(ServiceError) in try self.page(of: listing) }
        return page
      }
      let grown = try listing.grownThreads(in: searcher.reader)
      page.rows = grown.isEmpty ? [] : [.grownThreads(grown)]
      page.next = { [listing] () throws(ServiceError) in
        try self.page(
          of: listing.room > 0 ? try watchNews(WatchNewsRequest(limit: listing.room)) : .empty,
          ending: listing)
      }
      return page
    }
  }

  private func page(of news: Page<WatchNews>, ending start: CatchupListing?) throws(ServiceError) -> Page<
    CatchupSection
  > {
    var listing = start
    listing?.count += news.rows.reduce(0) { $0 + $1.hits.count }
    var page = Page(
      rows: news.rows.map { CatchupSection.watch($0.groupedByThread) }, mutedCount: news.mutedCount)
    page.notices = news.notices.filter { $0 != .mayHaveMore(nextOffset: nil) }
    if let next = news.next {
      page.next = { [listing] () throws(ServiceError) in try self.page(of: try next(), ending: listing) }
    } else if let listing {
      page.notices += try read(listing.notices)
    }
    return page
  }
}

/// How far the answer to a `CatchupRequest` has come.
private struct CatchupListing: Sendable {
  private let calendar: LocalCalendar
  private let firstDay: Day?
  private let username: String?
  private let limit: Int
  private var walk: DayWalk
  var count = 0

  init(_ request: CatchupRequest, settings: Settings, reader: ArchiveReader) throws {
    let calendar = settings.calendar
    self.calendar = calendar
    let firstSyncedDay = try reader.value(of: .firstSync).map(PlainSync.firstDay(ofSyncAt:))
    firstDay = request.since ?? firstSyncedDay.map { calendar.day(of: $0.utcStart) }
    username = settings[.username].nonEmpty
    limit = request.limit
    walk = DayWalk(
      from: try reader.lastPossibleDay(in: calendar), backTo: firstDay ?? Day.all.lowerBound,
      filter: DayWalk.Filter(
        minPoints: request.minPoints(under: settings), unreadOnly: true, lowestRank: request.top),
      calendar: calendar)
  }

  var room: Int { limit - count }

  mutating func nextDay(in reader: ArchiveReader) throws -> (listed: DayOfStories, mutedCount: Int)? {
    walk.filter.top = room
    guard room > 0, let next = try walk.next(in: reader) else { return nil }
    count += next.listed.stories.count
    return next
  }

  mutating func grownThreads(in reader: ArchiveReader) throws -> [GrownThread] {
    let threads = try reader.grownThreads(now: calendar.now).prefix(room).map(GrownThread.init)
    count += threads.count
    return threads
  }

  mutating func replies(in searcher: Searcher) throws -> (hits: [Hit], mutedCount: Int) {
    guard let username else { return ([], 0) }
    let reader = searcher.reader
    let day = firstDay ?? Day.all.lowerBound
    let unread = try searcher.replies(to: username, since: calendar.times(of: day...day).lowerBound)
      .filter { !$0.isRead }
    let shown = unread.filter { !reader.mutes.hides($0) }
    let hits = try shown.prefix(room).map { try reader.hit(for: $0, in: .comments, Highlighter(Query())) }
    count += hits.count
    return (hits, unread.count - shown.count)
  }

  func notices(in reader: ArchiveReader) throws -> [Notice] {
    let minPoints = walk.filter.minPoints
    var notices: [Notice] = count == 0 ? [.caughtUp(minPoints: minPoints)] : []
    if let firstDay, let days = ClosedRange(from: firstDay, through: calendar.today) {
      notices += try reader.storyNotices(on: days, minPoints: minPoints, calendar: calendar)
    } else if firstDay == nil {
      notices += try reader.ageNotices(calendar: calendar)
    }
    if room == 0 { notices.append(.mayHaveMore(nextOffset: nil)) }
    return notices
  }
}
