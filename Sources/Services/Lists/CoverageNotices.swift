import Archive
import Basics
import HackerNews
import SearchText

/// Tells "nothing happened" from "not fetched".
extension ArchiveReader {
  /// A last sync that is older than this is worth a mention.
  private static let staleAge = 3 * 3600
  /// A long period needs only this share of its days.
  private static let ampleShare = 0.99

  /// Says so if the archive may lack stories of these local days with `minPoints` or more.
  func storyNotices(on localDays: ClosedRange<Day>, minPoints: Int, calendar: Calendar) throws -> [Notice] {
    guard let days = calendar.siteDays(touching: localDays) else { return [] }
    let coverage = try coverage(of: days)
    let lacking = coverage.filter { !$0.hasStories(from: minPoints) }
    if let first = lacking.first?.day, let last = lacking.last?.day {
      let thresholds = lacking.compactMap(\.storyPoints)
      let heldPoints = thresholds.count == lacking.count ? thresholds.max() : nil
      return [.missingStories(days: first...last, dayCount: lacking.count, heldPoints: heldPoints)]
    }
    guard coverage.contains(where: \.isOpen), let lastLook = try value(of: .newestChecked) else { return [] }
    let age = calendar.now - lastLook
    return age > Self.staleAge ? [.lastSyncIsOld(seconds: age)] : []
  }

  /// Says so if too little of the period is archived for an empty list or a count to mean much.
  func searchNotices(for request: SearchRequest, calendar: Calendar) throws -> [Notice] {
    guard request.scope != .articles else { return [.onlySavedArticlesSearched] }
    for case .story(let id) in request.query.requirements {
      let isPartial = try discussion(around: id)?.lacksItems ?? true
      return isPartial ? [.searchedThreadIsPartial(id: id)] : []
    }
    let period = request.query.requiredDays
    let minPoints = request.query.requiredPoints
    guard let days = period.flatMap({ calendar.siteDays?.intersection($0) }) else { return [] }
    let storiesOnly = request.scope == .stories
    let all = try coverage(of: days)
    let lacking = all.filter { !(storiesOnly ? $0.hasStories(from: minPoints) : $0.hasEverything) }
    let covered = days.count - lacking.count
    // Today is never whole, which is no news unless it is much of the period.
    let excused = days.count > 7 && lacking.last?.day == Day(utc: calendar.now) ? 1 : 0
    guard Double(covered + excused) < Self.ampleShare * Double(days.count) else { return [] }
    return [
      .thinCoverage(
        days: period == Day.all ? nil : days, covered: covered, of: days.count, storiesOnly: storiesOnly)
    ]
  }
}

extension Services {
  /// What to say to someone who goes to these days in a list.
  package func notices(about days: ClosedRange<Day>, minPoints: Int) throws(ServiceError) -> [Notice] {
    let calendar = calendar
    return try read { try $0.storyNotices(on: days, minPoints: minPoints, calendar: calendar) }
  }
}
