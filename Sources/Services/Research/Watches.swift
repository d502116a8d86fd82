import Archive
import Basics
import HackerNews
import Platform
import SearchText
import UserData

package typealias Watch = UserData.Watch

/// Matches that a watch has not reported. A long list comes in several parts.
package struct WatchNews: Sendable {
  package let watch: Watch
  /// Newest first.
  package let hits: [Hit]
  package let highlighter: Highlighter
  /// The matches that mutes hide, which count as reported with the others.
  let mutedIds: [Int]

  var reportedIds: [Int] { hits.map(\.entry.item.id) + mutedIds }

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
  /// By name.
  package func watches() throws(ServiceError) -> [Watch] {
    try readState { try $0.watches() }.map(fixingDates)
  }

  /// What matches now counts as reported. A watch of the same name is replaced, unless it is the same search.
  package func addWatch(
    named name: String, query: String, scope: SearchRequest.Scope?, mayReplace: Bool = true
  ) throws(ServiceError)
    -> (
      watch: Watch, matchCount: Int?, notices: [Notice]
    )
  {
    guard Watch.isValid(name: name) else {
      throw .invalidRequest("'\(name)' cannot name a watch; use up to 64 letters, digits and - _ . + #")
    }
    guard scope != .articles else { throw .invalidRequest("a watch follows stories, comments or all") }
    let calendar = calendar
    let fixed = Query.fixingStartDates(in: query, calendar: calendar)
    let request = SearchRequest(
      try typingErrors { try Query(parsing: fixed, calendar: calendar) }, scope: scope)
    let old = try withState { try $0.watches() }.first { $0.name == name }
    // Starting afresh would swallow what it has yet to report.
    if let old, old.scope == request.scope, old.query == query || fixingDates(of: old).query == fixed {
      return (fixingDates(of: old), nil, [])
    }
    if let old, !mayReplace {
      throw .invalidRequest(
        "'\(name)' watches \(old.scope.rawValue) for '\(old.query)' already; remove that, or choose another name"
      )
    }
    upgradeSmallIndex(to: request.query.termsNeeded)
    let (matches, notices) = try withSearcher { searcher in
      var matches = ReportedIds()
      try searcher.withoutMapping { try searcher.forEachMatch(of: request) { matches.insert($0) } }
      return (matches, try searcher.reader.notices(about: request))
    }
    try change {
      try $0.add(WatchedSearch(name: name, query: query, scope: request.scope), matches: matches)
    } as: {
      "\(old == nil ? "added" : "replaced") watch \(name)"
    }
    return (try watch(named: name), matches.count, notices)
  }

  package func watch(named name: String) throws(ServiceError) -> Watch {
    try Self.choose(name, among: try watches())
  }

  package func removeWatch(named name: String) throws(ServiceError) {
    _ = try watch(named: name)
    try change {
      try $0.removeWatch(named: name)
    } as: {
      "removed watch \(name)"
    }
  }

  /// What one watch, or each, has not reported: `limit` hits in all. It records nothing.
  package func watchNews(named name: String? = nil, limit: Int = .max) throws(ServiceError) -> Page<WatchNews>
  {
    let all = try read { try $0.watches() }.map(fixingDates)
    let chosen = try name.map { (name) throws(ServiceError) in [try Self.choose(name, among: all)] } ?? all
    // A missing index is built here, so that the two threads do not both try.
    if !chosen.isEmpty { try withSearcher { _ in } }
    let backlogs = try typingErrors { try chosen.map(onThreads: 2) { try backlog(of: $0) } }
    return try news(of: backlogs[...], room: limit)
  }

  /// The matches that mutes hide and that the watch has not reported.
  package func mutedNews(of watch: Watch) throws(ServiceError) -> [Int] {
    guard try !mutes().isEmpty else { return [] }
    let ids = try backlog(of: watch).ids
    return try read { reader in try ids.filter { try reader.entry($0).map(reader.mutes.hides) == true } }
  }

  /// A date such as `today..` counts from when the watch was added, or matches would slip out between checks.
  private func fixingDates(of watch: Watch) -> Watch {
    var fixed = watch
    fixed.query = Query.fixingStartDates(in: watch.query, calendar: calendar.at(watch.added))
    return fixed
  }

  private func backlog(of watch: Watch) throws(ServiceError) -> Backlog {
    guard let query = try? Query(parsing: watch.query, calendar: calendar) else {
      return Backlog(watch: watch, query: nil)
    }
    let request = SearchRequest(query, scope: watch.scope)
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
          () throws(ServiceError) in
          try news(of: rest[...], room: room - part.hits.count)
        }
      }
    }
  }

  private static func choose(_ name: String, among watches: [Watch]) throws(ServiceError) -> Watch {
    if let watch = watches.first(where: { $0.name == name }) { return watch }
    let advice =
      Spelling.nearest(to: name, among: watches.map(\.name)).map { "did you mean '\($0)'?" }
      ?? "'hnarchive watch list' names them"
    throw .invalidRequest("unknown watch '\(name)'; \(advice)")
  }
}
