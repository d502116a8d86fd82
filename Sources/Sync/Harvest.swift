import Archive
import Basics
import HackerNews
import Upstream

/// Takes everything that Algolia has for a stretch of time, a page at a time, under the cap on hits.
final class Harvest {
  private unowned let session: SyncSession
  /// nil takes every item; a number takes the stories with that many points.
  private let minPoints: Int?
  private let isAskedFor: Bool
  private var openWindows = 0
  private let onFinish: (Harvest) -> Void

  private(set) var itemCount = 0
  /// Why some of the stretch may be missing.
  private(set) var shortfall: String?
  /// The few items nearest each end, as (time, id), for finding the ids at which the stretch starts and ends.
  private var earliest: [(time: Int, id: Int)] = []
  private var latest: [(time: Int, id: Int)] = []

  var isFinished: Bool { openWindows == 0 }
  var firstIdHint: Int? { earliest.map(\.id).sorted()[safe: earliest.count / 2] }
  var lastIdHint: Int? { latest.map(\.id).sorted()[safe: latest.count / 2] }

  /// Starts at once, with up to `streams` requests at a time.
  @discardableResult init(
    _ times: ClosedRange<Int>, minPoints: Int?, isAskedFor: Bool, streams: Int = 1, session: SyncSession,
    onFinish: @escaping (Harvest) -> Void = { _ in }
  ) {
    self.session = session
    self.minPoints = minPoints
    self.isAskedFor = isAskedFor
    self.onFinish = onFinish
    let length = (times.count + streams - 1) / streams
    for end in stride(from: times.upperBound, through: times.lowerBound, by: -length) {
      fetch(max(times.lowerBound, end - length + 1)...end)
    }
    if isFinished { onFinish(self) }
  }

  private func fetch(_ window: ClosedRange<Int>) {
    if let outage = session.algoliaOutage {
      shortfall = outage
      return
    }
    let selection: Algolia.Selection =
      minPoints.map { session.algoliaTakesPoints || $0 <= 1 ? .stories(minPoints: $0) : .storiesByPoints }
      ?? .everything
    openWindows += 1
    session.client.send(session.algolia.page(selection, times: window)) { [self] result in
      switch result {
      case .success(let page): take(page, of: window, selection: selection)
      case .failure(let failure)
      where failure.kind == .refused && minPoints ?? 0 > 1 && selection != .storiesByPoints:
        session.algoliaTakesPoints = false
        fetch(window)
      case .failure(let failure):
        try session.noteAlgoliaFailure(failure)
        shortfall = failure.isServiceDown ? "\(failure)" : "Algolia failed (\(failure))"
      }
      openWindows -= 1
      if isFinished { onFinish(self) }
    }
  }

  private func take(_ page: Algolia.Page, of window: ClosedRange<Int>, selection: Algolia.Selection) {
    let items = page.items.filter { item in minPoints.map { $0 <= 1 || item.score ?? 0 >= $0 } ?? true }
    session.crawler.add(hits: items, isAskedFor: isAskedFor)
    itemCount += items.count
    let moments = items.compactMap { item in item.time.map { (time: $0, id: item.id) } }
    earliest = Array((earliest + moments).sorted(by: <).prefix(5))
    latest = Array((latest + moments).sorted(by: >).prefix(5))
    if page.hasGaps { shortfall = "Algolia sent hits that cannot be read" }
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
    guard var end = moments.map(\.time).min(), window.contains(end) else {
      return shortfall = "Algolia ignored the time window"
    }
    if end == window.upperBound {
      shortfall = "Algolia has too many hits in one second"
      end -= 1
    }
    if let rest = ClosedRange(from: window.lowerBound, through: end) { fetch(rest) }
  }
}

extension SyncSession {
  /// Up to when Algolia's stories and points can be trusted; nil if it does not answer.
  ///
  /// A stalled index answers as if all were well, so its newest item is held against Firebase's. The points
  /// of its last stories are frozen too.
  func algoliaHorizon(highestId: Int) throws -> Int? {
    guard algoliaOutage == nil else { return nil }
    let result = try fetch([algolia.page(.everything, times: 0...(now + Schedule.hour), size: 1)])[0]
    switch result {
    case .failure(let failure):
      try noteAlgoliaFailure(failure)
      algoliaOutage = algoliaOutage ?? "Algolia is not answering (\(failure))"
      return nil
    case .success(let page):
      let (time, id) = (page.items.first?.time ?? 0, page.items.first?.id ?? 0)
      guard id < highestId, time < now - Schedule.hour / 2 else { return now }
      // On a quiet site the index is not behind if only a few items, which may well be dead, are missing.
      if highestId - id <= 5,
        try fetch(((id + 1)...highestId).map(firebase.item)).allSatisfy(Self.isUnindexable)
      {
        return now
      }
      report.warnings.append("Algolia's index stopped at \(Timestamp.iso(time))")
      crawler.algoliaCopyTime = time
      return max(0, time - Schedule.settlingTime)
    }
  }

  private static func isUnindexable(_ result: Result<Item?, RequestFailure>) -> Bool {
    guard case .success(let item?) = result else { return false }
    return !item.isLive || item.by == nil || item.time == nil
  }
}
