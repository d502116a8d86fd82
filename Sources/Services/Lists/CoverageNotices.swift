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
    return try coverage.pointsNotices + gapNotices(in: coverage, minPoints: minPoints, calendar: calendar)
  }

  private func gapNotices(in coverage: [DayCoverage], minPoints: Int, calendar: Calendar) throws -> [Notice] {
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

  /// Says so if too little of the period is archived for a list or a count to be whole.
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
    let goesByPoints = minPoints > 0 || request.order == .popular
    let frozen = goesByPoints ? all.pointsNotices : []
    func isCovered(_ day: DayCoverage) -> Bool {
      storiesOnly ? day.hasStories(from: minPoints) : day.hasEverything
    }
    let covered = all.count(where: isCovered)
    // Today is never whole, which is no news unless it is much of the period.
    let excused =
      days.count > 7 && all.last.map { $0.day == Day(utc: calendar.now) && !isCovered($0) } == true ? 1 : 0
    guard Double(covered + excused) < Self.ampleShare * Double(days.count) else { return frozen }
    return frozen + [
      .thinCoverage(
        days: period == Day.all ? nil : days, covered: covered, of: days.count, storiesOnly: storiesOnly)
    ]
  }
}

extension [DayCoverage] {
  fileprivate var pointsNotices: [Notice] {
    let dayCount = count(where: \.hasUnsettledPoints)
    return dayCount > 0 ? [.unsettledPoints(dayCount: dayCount)] : []
  }
}

extension Services {
  /// What to say to someone who goes to these days in a list.
  package func notices(about days: ClosedRange<Day>, minPoints: Int) throws(ServiceError) -> [Notice] {
    let calendar = calendar
    return try read { try $0.storyNotices(on: days, minPoints: minPoints, calendar: calendar) }
  }
}
