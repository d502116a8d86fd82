import Archive
import Basics
import HackerNews
import JSON
import SearchText

package struct TopRequest: ServiceRequest {
  package enum Subject: String, CaseIterable, Sendable {
    case sites, authors, links
  }

  package enum Order: String, CaseIterable, Sendable {
    case count, points
  }

  package static let fields: [Field<Self>] = [
    Field(\.subject, .choice("list", "What to count").asWord("'sites', 'authors' or 'links'").required),
    Field(\.matches.text, .query.forTools("As for search; without one, everything counts")),
    Field(\.matches.scope, .countedScope), Field(\.order, .choice("sort", "The order (default: count)")),
    Field(\.matches.minPoints, .matchPoints), Field(\.matches.period.since, .since),
    Field(\.matches.period.until, .until),
    Field(limit: \.limit), Field(.noMute),
  ]

  package var subject = Subject.sites
  /// What is counted. Its order and its limit do not apply.
  package var matches = SearchRequest()
  package var order = Order.count
  package var limit = 30

  package init() {}
}

/// A site, an author or a page, with the matches that have it.
package struct TopRow: Equatable, Sendable {
  package fileprivate(set) var name: String
  package fileprivate(set) var count = 0
  /// The sum of the matches' own points. Comments have none.
  package fileprivate(set) var points = 0
}

extension Services {
  /// `scope` is what was counted.
  package func top(_ request: TopRequest) throws(ServiceError) -> (page: Page<TopRow>, scope: SearchScope) {
    let calendar = calendar
    let search = try typingErrors { try request.matches.parsed(in: calendar) }
    guard request.order == .count || search.scope != .comments else {
      throw .invalidRequest("comments have no points to sort by")
    }
    return try withSearcher { searcher in
      var tally = TopTally(subject: request.subject, reader: searcher.reader)
      try searcher.withoutMapping {
        try searcher.forEachMatch(of: search) { id in
          try tally.add(id)
          if tally.matchCount.isMultiple(of: 50000) {
            options.onProgress(WorkProgress("Counting", done: tally.matchCount, of: nil, unit: "matches"))
          }
        }
      }
      let rows = tally.rows.values.first(request.limit.andOneMore, by: request.order.precedes)
      let doubts = try searcher.reader.searchNotices(for: search, calendar: calendar)
      var page = Page(
        rows: rows, mutedCount: tally.mutedCount,
        notices: try searcher.reader.notices(about: search) + (rows.isEmpty ? [.noMatches] : []) + doubts)
      page.cut(at: request.limit)
      return (page, search.scope)
    }
  }
}

extension TopRequest.Order {
  fileprivate func precedes(_ first: TopRow, _ second: TopRow) -> Bool {
    let keys = [first, second].map { self == .count ? ($0.count, $0.points) : ($0.points, $0.count) }
    return keys[0] == keys[1] ? first.name < second.name : keys[0] > keys[1]
  }
}

private struct TopTally {
  /// Matches come in id order, so old stories do not come back.
  private static let rememberedStories = 20000
  /// Most texts have no link, and need not be parsed.
  private static let linkMark = Array("ttp".utf8)

  let subject: TopRequest.Subject
  let reader: ArchiveReader
  /// By what all spellings of a name share.
  private(set) var rows: [String: TopRow] = [:]
  private(set) var matchCount = 0
  private(set) var mutedCount = 0
  private var sitesByStory: [Int: String?] = [:]

  init(subject: TopRequest.Subject, reader: ArchiveReader) {
    self.subject = subject
    self.reader = reader
  }

  mutating func add(_ id: Int) throws {
    matchCount += 1
    guard let item = try reader.item(id) else { return }
    if reader.mutes.hides(Entry(item, isRead: false, isBookmarked: false)),
      try !reader.entry(for: item).isBookmarked
    {
      return mutedCount += 1
    }
    for (key, name) in try names(in: item) {
      var row = rows[key] ?? TopRow(name: name)
      row.count += 1
      row.points += item.isPost ? item.points : 0
      // The shortest spelling of a link is the one without trackers.
      if (name.utf8.count, name) < (row.name.utf8.count, row.name) { row.name = name }
      rows[key] = row
    }
  }

  private mutating func names(in item: Item) throws -> [String: String] {
    switch subject {
    case .authors: return item.by.map { [$0: $0] } ?? [:]
    case .sites: return try site(of: item).map { [$0: $0] } ?? [:]
    case .links:
      let text = item.text ?? ""
      let cited = Array(text.utf8).contains(bytes: Self.linkMark) ? Markup.links(in: Markup.blocks(text)) : []
      let pages = (cited + [item.url ?? ""]).compactMap(WebAddress.init)
      return Dictionary(pages.map { ($0.pageKey, $0.text) }) { first, _ in first }
    }
  }

  /// A comment has its story's.
  private mutating func site(of item: Item) throws -> String? {
    guard item.isComment else { return item.site }
    guard let story = item.story else { return nil }
    if let known = sitesByStory[story] { return known }
    if sitesByStory.count >= Self.rememberedStories { sitesByStory = [:] }
    let site = try reader.item(story)?.site
    sitesByStory[story] = .some(site)
    return site
  }
}

extension TopRow {
  package var json: JSONObject { ["name": name, "count": count, "points": points] }
}
