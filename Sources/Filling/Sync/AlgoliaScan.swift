import Archive
import Basics
import HackerNews
import Upstream

/// Takes everything that Algolia has for a stretch of time, a page at a time, under the cap on hits.
final class AlgoliaScan {
  private unowned let session: SyncSession
  private let wanted: Algolia.Selection
  private let purpose: Intake.Purpose
  private var openWindows = 0
  private let onFinish: (AlgoliaScan) -> Void

  /// Why some of the stretch may be missing.
  private(set) var shortfall: String?
  /// The ids of the items that came.
  private(set) var ids: Set<Int> = []
  /// Whether another archive has passed on a dump's copy, which may be as the item was when it was posted.
  private(set) var hasDumpedCopies = false

  /// The days that the server has said it cannot speak for. Only another archive says so.
  private var lackingDays: Set<ClosedRange<Day>> = []

  var isFinished: Bool { openWindows == 0 }
  var itemCount: Int { ids.count }

  private var minPoints: Int {
    if case .stories(let points) = wanted { points } else { 0 }
  }

  /// Starts at once, with up to `streams` requests at a time.
  @discardableResult init(
    _ times: ClosedRange<Int>, of wanted: Algolia.Selection, for purpose: Intake.Purpose, streams: Int = 1,
    session: SyncSession, onFinish: @escaping (AlgoliaScan) -> Void = { _ in }
  ) {
    self.session = session
    self.wanted = wanted
    self.purpose = purpose
    self.onFinish = onFinish
    let length = (times.count + streams - 1) / streams
    for end in stride(from: times.upperBound, through: times.lowerBound, by: -length) {
      fetch(max(times.lowerBound, end - length + 1)...end)
    }
    if isFinished { onFinish(self) }
  }

  func lacks(_ day: Day) -> Bool { lackingDays.contains { $0.contains(day) } }

  /// Algolia leaves out what is dead or deleted, so Firebase is asked about those of the ids that did not come.
  func debts(forMissing storedIds: [Int]) -> [Debt] {
    storedIds.filter { !ids.contains($0) }.map { Debt($0, .backfill) }
  }

  /// Notes the days as listed, except those that the server lacks, which the run then reports. Returns the debts
  /// for the stories whose frozen points it could not settle.
  func recordListings(of days: ClosedRange<Day>, asOf time: Int) throws -> [Debt] {
    for stretch in days.filter({ !lacks($0) }).runs {
      try session.writer.updateListings(of: stretch) {
        $0.note(from: minPoints, asOf: time, isAskedFor: purpose == .askedFor, now: session.now)
      }
    }
    session.daysThatServerLacks.formUnion(days.filter(lacks))
    let writer = session.writer
    return try writer.unsettledDays.days(among: days).sorted().flatMap { day -> [Debt] in
      guard !lacks(day), try minPoints <= max(1, writer.listing(of: day).prunedBelow ?? 0) else { return [] }
      try writer.unsettledDays.doubt(day)
      return debts(forMissing: try writer.dumpedStoryIds(on: day))
    }
  }

  private func fetch(_ window: ClosedRange<Int>) {
    if let outage = session.algoliaOutage {
      shortfall = outage
      return
    }
    let filtersOnPoints = minPoints > 1 && session.algoliaTakesPoints
    let selection = minPoints > 1 && !filtersOnPoints ? .storiesByPoints : wanted
    openWindows += 1
    session.client.send(session.algolia.page(selection, times: window)) { [self] result in
      switch result {
      case .success(let page): take(page, of: window, selection: selection)
      case .failure(let failure) where failure.kind == .refused && filtersOnPoints:
        session.algoliaTakesPoints = false
        fetch(window)
      case .failure(let failure):
        if failure.isServiceDown { session.algoliaOutage = failure.description }
        shortfall = failure.isServiceDown ? "\(failure)" : "Algolia failed (\(failure))"
      }
      openWindows -= 1
      if isFinished { onFinish(self) }
    }
  }

  private func take(_ page: Algolia.Page, of window: ClosedRange<Int>, selection: Algolia.Selection) {
    let items = page.items.filter { minPoints <= 1 || $0.points >= minPoints }
    session.crawler.add(hits: items, for: purpose)
    ids.formUnion(items.map(\.id))
    if items.contains(where: { $0.provenance?.source == .dump }) { hasDumpedCopies = true }
    lackingDays.formUnion(page.lackingDays)
    if page.hasGaps { shortfall = "Algolia sent hits that cannot be read" + RequestFailure.doctorsNote }
    guard page.isFull else { return }

    if selection == .storiesByPoints {
      // Ranked by points, a page is whole once it reaches below the threshold.
      guard items.count == page.items.count else { return }
      guard window.count > 1 else { return shortfall = "Algolia has too many hits in one second" }
      let middle = window.lowerBound + window.count / 2
      fetch(middle...window.upperBound)
      fetch(window.lowerBound...(middle - 1))
      return
    }
    // The next page takes in the oldest second again, as this one may have ended inside it.
    guard var end = items.compactMap(\.time).min(), window.contains(end) else {
      return shortfall = "Algolia ignored the time window" + RequestFailure.doctorsNote
    }
    if end == window.upperBound {
      shortfall = "Algolia has too many hits in one second"
      end -= 1
    }
    if let rest = ClosedRange(from: window.lowerBound, through: end) { fetch(rest) }
  }
}
