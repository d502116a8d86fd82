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
  func storyNotices(on localDays: ClosedRange<Day>, minPoints: Int, calendar: LocalCalendar) throws
    -> [Notice]
  {
    guard let days = calendar.siteDays(touching: localDays) else { return [] }
    let coverage = try coverage(of: days)
    let lacking = coverage.filter { !$0.hasStories(from: minPoints) }
    let affected = lacking.flatMap { [$0.day.utcStart, $0.day.utcEnd - 1].map(calendar.day) }
      .filter(localDays.contains).uniqued
    guard let first = affected.first, let last = affected.last else {
      let age = coverage.contains(where: \.isOpen) ? try syncAge(calendar: calendar) : nil
      return coverage.pointsNotices + (age.map { [.lastSyncIsOld(seconds: $0)] } ?? [])
    }
    let thresholds = lacking.compactMap(\.storyPoints)
    let heldPoints = thresholds.count == lacking.count ? thresholds.max() : nil
    return coverage.pointsNotices
      + [.missingStories(days: first...last, dayCount: affected.count, heldPoints: heldPoints)]
  }

  /// For a list that speaks for no days in particular: says so if what is archived is out of date.
  func ageNotices(calendar: LocalCalendar) throws -> [Notice] {
    let frozen = try calendar.siteDays.map(coverage(of:))?.pointsNotices ?? []
    return frozen + (try syncAge(calendar: calendar).map { [.lastSyncIsOld(seconds: $0)] } ?? [])
  }

  /// Says so if too little of the period is archived for a list or a count to be whole.
  func searchNotices(for request: ParsedSearch, calendar: LocalCalendar) throws -> [Notice] {
    guard request.scope != .articles else { return [.onlySavedArticlesSearched] }
    for condition in request.query.requirements {
      switch condition {
      case .story(let id):
        let isPartial = try discussion(around: id)?.lacksItems ?? true
        return isPartial ? [.searchedThreadIsPartial(id: id)] : []
      // No sync of other days adds to the user's own items.
      case .bookmarked, .tag, .read: return []
      default: break
      }
    }
    guard let period = request.query.requiredDays(in: calendar),
      let localDays = ClosedRange(from: .launch, through: calendar.today)?.intersection(period),
      let days = calendar.siteDays(touching: localDays)
    else { return [] }
    let minPoints = request.query.requiredPoints
    let storiesOnly = request.scope == .stories
    let all = try coverage(of: days)
    let frozen = minPoints > 0 || request.order == .popular ? all.pointsNotices : []
    var isCovered = all.map { storiesOnly ? $0.hasStories(from: minPoints) : $0.hasEverything }
    // Away from UTC, each of the user's days needs two of the archive's.
    if all.count > localDays.count { isCovered = zip(isCovered, isCovered.dropFirst()).map { $0 && $1 } }
    let covered = isCovered.count { $0 }
    let dayCount = isCovered.count
    // Today is never whole, which is no news unless it is much of the period.
    let excused = dayCount > 7 && localDays.upperBound == calendar.today && isCovered.last == false ? 1 : 0
    guard Double(covered + excused) >= Self.ampleShare * Double(dayCount) else {
      if request.matching == .answers, period == Day.all { return [.fewComments(count: try commentCount)] }
      let named = period == Day.all ? nil : localDays
      return frozen + [.thinCoverage(days: named, covered: covered, of: dayCount, storiesOnly: storiesOnly)]
    }
    guard let age = try syncAge(calendar: calendar) else { return frozen }
    let times = calendar.times(of: localDays)
    let unsynced = min(times.upperBound, calendar.now) - (calendar.now - age)
    let isMuch = Double(unsynced) > (1 - Self.ampleShare) * Double(times.count)
    return frozen + (isMuch ? [.lastSyncIsOld(seconds: age)] : [])
  }

  /// How long ago a sync last looked for new items; nil if that is not worth a mention.
  private func syncAge(calendar: LocalCalendar) throws -> Int? {
    guard let lastLook = try value(of: .newestChecked), calendar.now - lastLook > Self.staleAge else {
      return nil
    }
    return calendar.now - lastLook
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
