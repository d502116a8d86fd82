import Archive
import Basics
import HackerNews
import Settings

package struct DayRequest: ServiceRequest {
  package enum Span: Sendable {
    /// The three newest days that have stories.
    case newest
    case days(ClosedRange<Day>)
    /// Every day back from this one, or from the newest.
    case endless(from: Day?)
  }

  package enum Order: String, CaseIterable, Sendable {
    case points, time
  }

  static let newestDayCount = 3
  package static let standardTop = 30
  /// The thresholds that lists offer.
  package static let thresholds = [0, 100, 300, 500]

  package static let fields: [Field<Self>] = [
    Field(
      \.namedDays,
      .date.forTools(
        "2024-05-01, 2024-05, 2024, today, yesterday, 3d or A..B (default: the three newest days)")),
    Field(\.minPoints, .minPoints), Field(\.top, .top),
    Field(\.order, .choice("sort", "The order within a day")),
    Field(\.unreadOnly, .unread), Field(limit: \.limit), Field(.noMute),
  ]

  package var span = Span.newest
  /// Without it, the setting decides.
  package var minPoints: Int?
  /// The most stories of one day. Without it, only the newest days with no threshold are cut short.
  package var top: Int?
  package var unreadOnly = false
  package var order = Order.points
  package var limit = Int.max

  package init() {}

  package init(_ span: Span, minPoints: Int? = nil) {
    self.span = span
    self.minPoints = minPoints
  }

  package var namedDays: ClosedRange<Day>? {
    get { if case .days(let days) = span { days } else { nil } }
    set { span = newValue.map(Span.days) ?? .newest }
  }

  /// Settles what is listed if the user has not said. The newest days go by the threshold that was last chosen, else by
  /// the setting's, and without either have the top 30 of each.
  package mutating func applyDefaults(of settings: Settings, lastChosenPoints: Int? = nil) {
    guard minPoints == nil, top == nil else { return }
    let setting = settings.number(.minPoints)
    guard namedDays == nil else { return minPoints = setting }
    if lastChosenPoints == nil, setting == 0 {
      top = Self.standardTop
    } else {
      minPoints = lastChosenPoints ?? setting
    }
  }

  func filter(settings: Settings) -> DayWalk.Filter {
    var settled = self
    if case .newest = span { settled.applyDefaults(of: settings) }
    let points = settled.minPoints ?? settings.number(.minPoints)
    return DayWalk.Filter(minPoints: points, unreadOnly: unreadOnly, top: settled.top ?? .max)
  }
}

extension Parameter<ClosedRange<Day>> {
  package static let date = days("date").asWord("a date")
  package static let utcDate = days("date", inUTC: true).asWord("a date")
}

extension Services {
  /// Stories by day, newest day first. A page has one day.
  package func days(_ request: DayRequest) throws(ServiceError) -> Page<DayOfStories> {
    let settings = settings
    return try page(of: try read { try DayListing(request, settings: settings, reader: $0) })
  }

  /// The oldest day after `day` that has stories with so many points, for going back up a list.
  package func day(after day: Day, minPoints: Int) throws(ServiceError) -> Page<DayOfStories> {
    let calendar = calendar
    return try read { reader in
      let last = try reader.lastPossibleDay(in: calendar)
      var page = Page<DayOfStories>()
      var cursor = day
      while page.rows.isEmpty, let next = try reader.oldestDay(after: cursor, calendar: calendar),
        next <= last
      {
        let (listed, mutedCount) = try reader.stories(
          on: next, filter: DayWalk.Filter(minPoints: minPoints), calendar: calendar)
        page.mutedCount += mutedCount
        if !listed.stories.isEmpty { page.rows = [listed] }
        cursor = next
      }
      return page
    }
  }

  /// The nearest days on either side that have stories.
  package func neighbours(of days: ClosedRange<Day>) throws(ServiceError) -> (earlier: Day?, later: Day?) {
    let calendar = calendar
    return try withoutMutes.read { reader in
      let last = try reader.lastPossibleDay(in: calendar)
      let earlier = try reader.newestDay(
        through: min(days.lowerBound.advanced(by: -1), last), calendar: calendar)
      let later = try reader.oldestDay(after: days.upperBound, calendar: calendar)
      return (earlier, later.flatMap { $0 <= last ? $0 : nil })
    }
  }

  private func page(of start: DayListing) throws(ServiceError) -> Page<DayOfStories> {
    try read { reader in
      var listing = start
      var page = Page<DayOfStories>()
      while let (listed, mutedCount) = try listing.next(in: reader) {
        page.mutedCount += mutedCount
        guard !listed.stories.isEmpty else { continue }
        page.rows = [listed]
        page.next = { [listing] () throws(ServiceError) in try self.page(of: listing) }
        return page
      }
      page.notices = try listing.notices(in: reader)
      return page
    }
  }
}

/// How far the answer to a `DayRequest` has come.
private struct DayListing: Sendable {
  private let request: DayRequest
  private let calendar: LocalCalendar
  private var walk: DayWalk
  private var daysLeft = Int.max
  private var storyCount = 0
  private var isCutByLimit = false
  private var isCutByTop = false
  private var walked: ClosedRange<Day>?
  /// The fewest points that a story which the archive lacks would need in order to be listed.
  private var pointsToBeListed: Int?

  init(_ request: DayRequest, settings: Settings, reader: ArchiveReader) throws {
    self.request = request
    calendar = settings.calendar
    let newest =
      switch request.span {
      case .days(let days): days.upperBound
      case .endless(from: let day?): day
      case .newest, .endless(from: nil): try reader.lastPossibleDay(in: calendar)
      }
    walk = DayWalk(
      from: newest, backTo: request.namedDays?.lowerBound ?? Day.all.lowerBound,
      filter: request.filter(settings: settings), calendar: calendar)
    if case .newest = request.span { daysLeft = DayRequest.newestDayCount }
  }

  mutating func next(in reader: ArchiveReader) throws -> (listed: DayOfStories, mutedCount: Int)? {
    guard !isCutByLimit, daysLeft > 0, case (var listed, let mutedCount)? = try walk.next(in: reader) else {
      return nil
    }
    daysLeft -= 1
    isCutByLimit = listed.stories.count > request.limit - storyCount
    // Past the limit, days are read only to see whether the list goes on.
    guard storyCount < request.limit else { return (DayOfStories(day: listed.day), 0) }
    isCutByTop = isCutByTop || listed.isCut
    walked = listed.day...(walked?.upperBound ?? listed.day)
    let isCutShort = listed.stories.count == walk.filter.top
    let lowestPoints = isCutShort ? listed.stories[walk.filter.top - 1].item.points : 0
    pointsToBeListed = min(pointsToBeListed ?? lowestPoints, lowestPoints)
    if request.order == .time {
      listed.stories.sort { ($0.item.time ?? 0, $0.item.id) > ($1.item.time ?? 0, $1.item.id) }
    }
    listed.stories = Array(listed.stories.prefix(request.limit - storyCount))
    storyCount += listed.stories.count
    return (listed, mutedCount)
  }

  func notices(in reader: ArchiveReader) throws -> [Notice] {
    let filter = walk.filter
    var notices: [Notice] = []
    if storyCount == 0 {
      notices.append(
        .noStories(days: request.namedDays, minPoints: filter.minPoints, unreadOnly: filter.unreadOnly))
    }
    let minPoints = max(filter.minPoints, pointsToBeListed ?? 0)
    notices += try reader.storyNotices(on: daysSpokenFor, minPoints: minPoints, calendar: calendar)
    if isCutByLimit {
      notices.append(.mayHaveMore(nextOffset: nil))
    } else if isCutByTop {
      notices.append(.onlyTopOfEachDay(filter.top))
    }
    return notices
  }

  /// The days that the answer seems to be whole for.
  private var daysSpokenFor: ClosedRange<Day> {
    guard let named = request.namedDays else { return walked ?? calendar.today...calendar.today }
    guard storyCount == request.limit, let walked else { return named }
    return walked.lowerBound...named.upperBound
  }
}
