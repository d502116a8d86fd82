import Archive
import Basics
import HackerNews

/// Lists stories from Algolia, day by day: all of the last days' for their scores, and the notable ones of
/// all time, first to fill them in and then ever less often for late risers.
struct StorySweep {
  /// Real days have about 30 notable stories, so a stretch takes a few requests.
  private static let stretchLength = 120
  private static let stretchesAtATime = 4
  /// Keeps a sync short when years of history fall due together.
  private static let recheckLimit = 480

  let session: SyncSession
  let days: ClosedRange<Day>

  /// Returns false if Algolia could not give the young stories' scores.
  func run(highestId: Int) throws -> Bool {
    let due = try dueDays()
    guard !due.isEmpty else { return true }
    let horizon = try session.algoliaHorizon(highestId: highestId)
    let stretches = Dictionary(grouping: due, by: \.minPoints).flatMap { minPoints, days in
      days.map(\.day).sorted().runs.flatMap { Array($0).chunks(of: Self.stretchLength) }
        .map { (days: $0[$0.startIndex]...$0[$0.endIndex - 1], minPoints: minPoints) }
    }

    var (open, daysDone) = (0, 0)
    var shortfalls: [(days: ClosedRange<Day>, reason: String)] = []
    session.beginPhase("Notable stories", unit: "days") { (daysDone, due.count) }
    for (days, minPoints) in stretches.sorted(by: { $0.days.lowerBound > $1.days.lowerBound }) {
      try session.wait { open < Self.stretchesAtATime }
      open += 1
      let (now, writer) = (session.now, session.writer)
      Harvest(days.utcTimesFromLaunch, minPoints: minPoints, isAskedFor: false, session: session) { harvest in
        open -= 1
        daysDone += days.count
        if let reason = harvest.shortfall { return shortfalls.append((days, reason)) }
        session.crawler.atNextCommit {
          for day in days where min(day.advanced(by: 1).utcStart, now - Schedule.hour) <= horizon ?? 0 {
            try writer.updateDayRecords(day...day) { $0.noteListing(from: minPoints, of: day, now: now) }
          }
        }
      }
    }
    try session.wait { open == 0 }

    let missing = due.filter { entry in entry.isMissing && shortfalls.contains { $0.days.contains(entry.day) }
    }
    if let reason = shortfalls.first?.reason {
      if missing.isEmpty {
        session.report.warnings.append("\(reason); scores may be behind")
      } else {
        session.report.failures.append(
          "the notable stories of \(missing.count.counting("day")) are still missing: \(reason)")
      }
    }
    return session.crawler.algoliaCopyTime == nil
      && !shortfalls.contains { $0.days.upperBound == days.upperBound }
  }

  /// Newest first.
  private func dueDays() throws -> [(day: Day, minPoints: Int, isMissing: Bool)] {
    let (now, notable) = (session.now, session.settings.number(.historyMinPoints))
    let records = try session.writer.dayRecords(days)
    let followedFrom =
      try session.writer.value(of: .firstSync).map(Follower.firstDay(ofSyncAt:)) ?? days.upperBound
    var rechecks = 0
    return days.reversed().compactMap { day in
      let record = records[day] ?? DayRecord()
      let isYoung = now < day.advanced(by: 1).utcStart + Schedule.settlingTime
      let isMissing = day < followedFrom && !record.isComplete && record.storyPoints ?? .max > notable
      guard !record.isPruned, isMissing || Schedule.isListingStale(record, of: day, now: now) else {
        return nil
      }
      if !isMissing { rechecks += 1 }
      guard isMissing || rechecks <= Self.recheckLimit else { return nil }
      return (
        day, isYoung ? 0 : record.wasUnsettled(day) ? min(record.storyPoints ?? notable, notable) : notable,
        isMissing
      )
    }
  }
}

extension ClosedRange<Day> {
  /// The days' times, with any that are wrongly dated before the site began counted to its first day.
  var utcTimesFromLaunch: ClosedRange<Int> {
    (lowerBound <= .launch ? 0 : utcTimes.lowerBound)...utcTimes.upperBound
  }
}
