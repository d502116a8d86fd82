import SearchText

package struct WatchNewsRequest: ServiceRequest {
  package static let fields: [Field<Self>] = [
    Field(\.name, .watchName), Field(.full), Field(limit: \.limit), Field(.noMute),
  ]

  /// Without a name, it is every watch.
  package var name: String?
  /// The most hits in all.
  package var limit = Int.max

  package init() {}

  package init(name: String? = nil, limit: Int) {
    self.name = name
    self.limit = limit
  }
}

/// Matches that a watch has not reported. A long list comes in several parts.
package struct WatchNews: Sendable {
  package let watch: Watch
  /// Newest first.
  package private(set) var hits: [Hit]
  package let highlighter: Highlighter
  /// The matches that mutes hide, which count as reported with the others.
  let mutedIds: [Int]

  var reportedIds: [Int] { hits.map(\.entry.item.id) + mutedIds }

  /// With the comments on one story together, where the newest of them was.
  var groupedByThread: WatchNews {
    var grouped = self
    grouped.hits = hits.byThread.flatMap(\.hits)
    return grouped
  }

  package var heading: String { "Watch \(watch.name): \(watch.query)" }
}

/// The matches of a watch that are neither reported nor on a page yet.
private struct Backlog: Sendable {
  let watch: Watch
  /// Nil if the watch's query cannot be read.
  let query: Query?
  var ids: ArraySlice<Int> = []
}

extension Services {
  /// What one watch, or each, has not reported. It records nothing.
  package func watchNews(_ request: WatchNewsRequest) throws(ServiceError) -> Page<WatchNews> {
    let all = try read { try $0.watches() }.map(fixingDates)
    let chosen =
      try request.name.map { (name) throws(ServiceError) in [try Self.choose(name, among: all)] } ?? all
    // A missing index is built here, so that the two threads do not both try.
    if !chosen.isEmpty { try withSearcher { _ in } }
    let backlogs = try typingErrors { try chosen.map(onThreads: 2) { try backlog(of: $0) } }
    return try news(of: backlogs[...], room: request.limit)
  }

  /// The matches that mutes hide and that the watch has not reported.
  package func mutedNews(of watch: Watch) throws(ServiceError) -> [Int] {
    guard try !mutes().isEmpty else { return [] }
    let ids = try backlog(of: watch).ids
    return try read { reader in try ids.filter { try reader.entry($0).map(reader.mutes.hides) == true } }
  }

  private func backlog(of watch: Watch) throws(ServiceError) -> Backlog {
    guard let query = try? Query(parsing: watch.query, calendar: calendar) else {
      return Backlog(watch: watch, query: nil)
    }
    let request = ParsedSearch(query, scope: watch.scope)
    let ids = try withSearcher { searcher in
      try searcher.withoutMapping { try searcher.unreportedMatches(of: watch, request: request) }
    }
    return Backlog(watch: watch, query: query, ids: ids[...])
  }

  private func news(of backlogs: ArraySlice<Backlog>, room: Int) throws(ServiceError) -> Page<WatchNews> {
    guard let first = backlogs.first else { return .empty }
    let watch = first.watch
    guard room > 0 else {
      return Page(notices: backlogs.allSatisfy(\.ids.isEmpty) ? [] : [.mayHaveMore(nextOffset: nil)])
    }
    guard let query = first.query else {
      var page = try news(of: backlogs.dropFirst(), room: room)
      page.notices.append(.watchIsUnreadable(name: watch.name))
      return page
    }
    return try withSearcher { searcher in
      try searcher.withoutMapping {
        var ids = first.ids
        let highlighter = Highlighter(query)
        var hits: [Hit] = []
        var mutedIds: [Int] = []
        while hits.count < min(room, Self.hitsPerPage), let id = ids.popFirst() {
          guard let entry = try searcher.reader.entry(id) else { continue }
          if searcher.reader.mutes.hides(entry) {
            mutedIds.append(id)
          } else {
            hits.append(try searcher.reader.hit(for: entry, in: watch.scope, highlighter))
          }
        }
        let part = WatchNews(watch: watch, hits: hits, highlighter: highlighter, mutedIds: mutedIds)
        let unfinished = ids.isEmpty ? [] : [Backlog(watch: watch, query: query, ids: ids)]
        let rest = unfinished + backlogs.dropFirst()
        return Page(rows: hits.isEmpty && mutedIds.isEmpty ? [] : [part], mutedCount: mutedIds.count) {
          () throws(ServiceError) in try news(of: rest[...], room: room - part.hits.count)
        }
      }
    }
  }
}
