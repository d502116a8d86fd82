import Archive
import HackerNews
import SearchText

/// An entry of a feed.
package struct LatestMatch: Sendable {
  package let item: Item
  /// A comment's story.
  package let story: Item?
  /// When it was posted, or when it or its story rose past a threshold.
  package let time: Int
}

/// What came to match last. By the time of posting, a story that rises late would be too old for a feed.
extension Services {
  /// The request's order chooses among the matches. Only that of the newest has late risers added.
  package func latestMatches(of request: ParsedSearch) throws(ServiceError) -> [LatestMatch] {
    let hits = try search(request).page.whole().rows
    return try withSearcher { searcher in
      let reader = searcher.reader
      let risers = try Risers(past: request.query.clauses.flatMap(\.thresholds), in: reader)
      let newest = hits.map { risers.match($0.entry.item, story: $0.story) }
      guard request.matching == .exact, request.order == .recent else { return newest.latest(request.limit) }
      var times = risers.contenders(against: newest, limit: request.limit)
      for (story, time) in times where request.scope == .comments || request.scope == .all {
        for comment in try reader.memberIds(ofThread: story) { times[comment] = time }
      }
      guard !times.isEmpty else { return newest.latest(request.limit) }
      var amongRisers = request
      amongRisers.query.require(.among(Set(times.keys)))
      amongRisers.limit = .max
      let ids = try searcher.search(amongRisers).ids.sorted { (times[$0] ?? 0, $0) > (times[$1] ?? 0, $1) }
      let late = try reader.entries(ids.prefix(request.limit)).map {
        risers.match($0.item, story: try reader.story(of: $0.item))
      }
      return (newest + late).latest(request.limit)
    }
  }

  /// The request lists days from the newest, each by time.
  package func latestStories(of request: DayRequest) throws(ServiceError) -> [LatestMatch] {
    let listed = try days(request).whole().rows.flatMap(\.stories)
    let filter = request.filter(settings: settings)
    let calendar = calendar
    return try read { reader in
      let risers = try Risers(past: [Threshold(points: filter.minPoints)], in: reader)
      let newest = listed.map { risers.match($0.item, story: nil) }
      let times = risers.contenders(against: newest, limit: request.limit)
      let days = Set(try reader.entries(times.keys).compactMap(\.item.time).map(calendar.day))
      let stories = try days.flatMap {
        try reader.stories(on: $0, filter: filter, calendar: calendar).listed.stories
      }
      let late = stories.filter { times[$0.item.id] != nil }.map { risers.match($0.item, story: nil) }
      return (newest + late).latest(request.limit)
    }
  }
}

private struct Threshold: Hashable {
  var points = 0
  var comments = 0
}

/// When each story last rose past one of some thresholds.
private struct Risers {
  private var times: [Int: Int] = [:]

  init(past thresholds: [Threshold], in reader: ArchiveReader) throws {
    for threshold in Set(thresholds) where threshold != Threshold() {
      let risen = try reader.lateMatches(minPoints: threshold.points, minComments: threshold.comments)
      times.merge(risen.map { ($0.id, $0.time) }, uniquingKeysWith: max)
    }
  }

  func match(_ item: Item, story: Item?) -> LatestMatch {
    let rise = times[(story ?? item).id, default: 0]
    return LatestMatch(item: item, story: story, time: max(item.time ?? 0, rise))
  }

  /// Those that rose late enough to displace one of the newest matches. If these are all there are, none can.
  func contenders(against newest: [LatestMatch], limit: Int) -> [Int: Int] {
    guard newest.count == limit, let earliest = newest.map(\.time).min() else { return [:] }
    return times.filter { $0.value >= earliest }
  }
}

extension [LatestMatch] {
  fileprivate func latest(_ limit: Int) -> [LatestMatch] {
    let distinct = Dictionary(map { ($0.item.id, $0) }) { first, _ in first }.values
    return Array(distinct.sorted { ($0.time, $0.item.id) > ($1.time, $1.item.id) }.prefix(limit))
  }
}

extension Query.Clause {
  /// The counts at which a rising story can come to match.
  fileprivate var thresholds: [Threshold] {
    terms.flatMap { term -> [Threshold] in
      switch term.condition {
      case .points(let range): range.edges.map { Threshold(points: $0) }
      case .comments(let range): range.edges.map { Threshold(comments: $0) }
      case .group(let clauses): clauses.flatMap(\.thresholds)
      default: []
      }
    }
  }
}

extension ClosedRange<Int> {
  /// The first number inside, and the first above, which counts for a negated range.
  fileprivate var edges: [Int] { [lowerBound, upperBound == .max ? 0 : upperBound + 1].filter { $0 > 0 } }
}
