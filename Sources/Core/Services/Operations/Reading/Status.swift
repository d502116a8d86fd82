import Archive
import Basics
import HackerNews
import JSON
import Sync

package typealias CoverageLevel = DayCoverage.Level

package struct StatusRequest: ServiceRequest {
  package static let fields: [Field<Self>] = [
    Field(\.days, .utcDate.forTools("Give the coverage of each UTC day of this date or range instead")),
    Field(limit: \.limit),
  ]

  /// Without days, it asks for the summary.
  package var days: ClosedRange<Day>?
  package var limit = Int.max

  package init() {}

  package static func check(_ arguments: Arguments) throws {
    if arguments.has(.limit), !arguments.has(.utcDate) {
      throw Mistake.needs(Parameter.limit.signature, oneOf: [Parameter.utcDate.signature])
    }
  }
}

/// What the archive holds.
package struct Status: Sendable {
  package let counts: ArchiveStatus
  package let path: String
  package let bytes: Int
  /// False until `reindex`, or enough syncs, have upgraded an older release's search index.
  package let isIndexCurrent: Bool
  /// The threshold from which stories count as notable.
  package let notablePoints: Int
  /// The site's UTC days, oldest first.
  package let days: [CoverageLevel: [Day]]
  /// The stretches of UTC days that have all of their comments, or all so far. Newest first.
  package let commentPeriods: [ClosedRange<Day>]
  /// The comments of the other days.
  package let strayComments: Int
  /// What `sync --all` would add; nil if no id is missing.
  package let rest: Forecast?
}

/// What the archive holds of one UTC day.
package struct DayStatus: Sendable {
  package let day: Day
  package let stories: Int
  package let comments: Int
  package let level: CoverageLevel
}

extension Services {
  private static let daysPerStatusPage = 10000

  package func status() throws(ServiceError) -> Status {
    let settings = settings
    let notablePoints = settings.number(.historyMinPoints)
    return try withoutMutes.read { reader in
      let present = Day(utc: max(settings.now, try reader.siteTime ?? 0))
      let coverage = try reader.coverage(of: Day.launch...max(.launch, present))
      let byLevel = Dictionary(grouping: coverage) { $0.level(notablePoints: notablePoints) }
      let counts = try reader.status()
      let siteTime = try reader.siteTime ?? 0
      let whole = coverage.filter { $0.hasEverything && $0.day.utcStart <= siteTime }
      // Only a sync learns the site's highest id.
      let unknownIds =
        try reader.value(of: .newestId) == nil
        ? Forecast.idCount(after: Day(utc: siteTime), until: present) : 0
      let missingIds = counts.missing + unknownIds
      return Status(
        counts: counts, path: location.path, bytes: location.size,
        isIndexCurrent: try reader.isIndexCurrent, notablePoints: notablePoints,
        days: byLevel.mapValues { $0.map(\.day) }, commentPeriods: whole.map(\.day).runs.reversed(),
        strayComments: counts.comments - whole.reduce(0) { $0 + $1.comments },
        rest: missingIds > 0 ? Forecast(missingIds: missingIds, settings: settings) : nil)
    }
  }

  /// The newest `limit` of these UTC days, newest first.
  package func status(of days: ClosedRange<Day>, limit: Int = .max) throws(ServiceError) -> Page<DayStatus> {
    let notablePoints = settings.number(.historyMinPoints)
    let count = min(days.count, limit, Self.daysPerStatusPage)
    let oldest = days.upperBound.advanced(by: 1 - count)
    let coverage = try withoutMutes.read { try $0.coverage(of: oldest...days.upperBound) }
    var page = Page(
      rows: coverage.reversed().map {
        DayStatus(
          day: $0.day, stories: $0.stories, comments: $0.comments,
          level: $0.level(notablePoints: notablePoints))
      })
    guard let earlier = ClosedRange(from: days.lowerBound, through: oldest.advanced(by: -1)) else {
      return page
    }
    if count < limit {
      page.next = { () throws(ServiceError) in try status(of: earlier, limit: limit - count) }
    } else {
      page.noteCut()
    }
    return page
  }

  /// 0 in an empty archive.
  package func highestId() throws(ServiceError) -> Int { try withoutMutes.read { try $0.highestId() } }

  /// By the local clock.
  package func lastSync() throws(ServiceError) -> Int? {
    try withoutMutes.read { try $0.value(of: .lastSync) }
  }
}

extension DayStatus {
  package var json: JSONObject {
    ["day": day.description, "stories": stories, "comments": comments, "coverage": level.rawValue]
  }
}

extension Status {
  package var json: JSONObject {
    var levels = JSONObject()
    for level in CoverageLevel.allCases { levels.add(level.rawValue, days[level]?.count ?? 0) }
    let periods = commentPeriods.map { days -> JSONObject in
      ["from": days.lowerBound.description, "to": days.upperBound.description]
    }
    let cost = rest.map { rest -> JSONObject in ["bytes": rest.bytes, "seconds": rest.seconds] }
    return [
      "items": counts.items, "stories": counts.stories, "comments": counts.comments,
      "bookmarks": counts.bookmarks, "last_sync": (counts.lastSync as (any JSONWritable)?) ?? JSONNull(),
      "pending": counts.pending, "absent": counts.absent, "missing": counts.missing, "path": path,
      "bytes": bytes, "days": levels, "comment_periods": periods, "rest": cost,
    ]
  }
}
