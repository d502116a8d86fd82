import Archive
import Basics
import HackerNews
import Search
import SearchText

/// Counts the sites, authors or links of items.
struct TopTally {
  /// Matches come in id order, so old stories do not come back.
  private static let rememberedStories = 20000
  /// Most texts have no link, and need not be parsed.
  private static let linkMark = Array("ttp".utf8)

  let subject: TopRequest.Subject
  let reader: ArchiveReader
  /// By what all spellings of a name share.
  private var rows: [String: TopRow] = [:]
  private var sitesByStory: [Int: String?] = [:]

  init(subject: TopRequest.Subject, reader: ArchiveReader) {
    self.subject = subject
    self.reader = reader
  }

  func first(_ count: Int, by order: TopRequest.Order) -> [TopRow] {
    rows.values.first(count, by: order.precedes)
  }

  mutating func add(_ item: Item) throws {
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

extension TopRequest.Order {
  fileprivate func precedes(_ first: TopRow, _ second: TopRow) -> Bool {
    let keys = [first, second].map { self == .count ? ($0.count, $0.points) : ($0.points, $0.count) }
    return keys[0] == keys[1] ? first.name < second.name : keys[0] > keys[1]
  }
}

extension Searcher {
  /// Reads up to `limit` matches, newest first. Returns how many of those the mutes kept from `visit`.
  @discardableResult func forEachItem(
    matching search: ParsedSearch, limit: Int = .max, visit: (Item) throws -> Void
  ) throws -> Int {
    var mutedCount = 0
    try withoutMapping {
      try forEachMatch(of: search, limit: limit) { id in
        guard let item = try reader.item(id) else { return }
        let isMuted = try reader.mutes.hides(Entry(item)) && !reader.entry(for: item).isBookmarked
        if isMuted { mutedCount += 1 } else { try visit(item) }
      }
    }
    return mutedCount
  }
}
